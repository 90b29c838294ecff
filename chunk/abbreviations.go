package chunk

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

var (
	// alwaysContinue holds abbreviations that stand before what they qualify.
	// Most are abbreviations only when capitalised.
	alwaysContinue = lex.Set(lex.AbbreviatedTitles, `mx messrs drs revd fr ste hon rt maj lieut cpt cmdr adm brig cpl pvt
		gov sen rep pres supt insp sra srta vs cf viz approx incl excl`)
	lowerCaseContinue = lex.Set(`mr mrs dr vs cf viz approx incl excl`)
	// beforeNumber holds abbreviations that are recognised by the number after them.
	beforeNumber = lex.Set(`no nos nr art arts sec secs sect para paras cl ch chap fig figs eq eqs tab vol vols pp
		op ref refs ver ex ext tel apt rm ca est min max avg pop fl rs pt stat reg mon tue tues wed thu thur thurs fri sat sun`,
		lex.AbbreviatedMonths)
	// mayEndSentence holds abbreviations that also come last in a sentence.
	mayEndSentence = lex.Set(lex.AbbreviatedSuffixes, `cos plc llc esq etc al dept univ assn ave blvd rd
		hwy sq ed eds trans lit var sp spp subsp resp misc govt intl mfg ft lb lbs oz hr hrs yr yrs mo mos wk qty
		calif mass fla ph pron abbr esp ibid`)
	sentenceOpeners = lex.Set(lex.Articles, lex.Demonstratives, lex.Quantifiers, lex.Subjects, lex.Possessives, lex.QuestionWords,
		lex.ShortPrepositions, lex.Conjunctions, lex.Copulas, `do does did there here as after before during since until if while
		although though because however yet so then thus also all many most both neither either not nothing such upon under unless
		despite today later please other according additionally furthermore moreover nevertheless meanwhile therefore now`)
	speechVerbs = lex.Set(lex.SpeechVerbs, "called")
	// labelWords take a letter or number: "Exhibit A", "Section 2".
	labelWords = lex.Set(lex.Labels, "attachment class type series group plan phase grade vitamin war option model tier level")
)

// isAbbreviation reports whether the word between lead and a period is an
// initial, the end of "U.S" or "Ph.D", or a known short form.
func isAbbreviation(lead, word string) bool {
	if r, size := utf8.DecodeRuneInString(word); size > 0 && size == len(word) {
		return (unicode.IsUpper(r) || unicode.IsLower(r)) && !strings.HasSuffix(lead, "°")
	}
	dotted := len(word) == 2 && strings.HasSuffix(lead, ".") && len(trailingWord(lead[:len(lead)-1])) == 1
	isWord := word == "mass" || word == "lit" && !strings.HasSuffix(lead, "(")
	return dotted || mayEndSentence.Has(word) && !isWord
}

// isLetterLabel tells "Exhibit A" and "said I" from an initial.
func isLetterLabel(lead, word string) bool {
	previous := trailingWord(strings.TrimRightFunc(lead, isBlankRune))
	return len(word) == 1 && (labelWords.Has(previous) || word == "I" && unicode.IsLower(firstRune(previous)))
}

// isEnumerator recognises all of "7", "7.1", "b", "iv" and "Section 2".
func isEnumerator(s string) bool {
	s = strings.TrimLeft(s, "*_(§ ")
	if word := leadingWord(headOf(s, 12)); labelWords.Has(word) {
		s = s[skipBlanks(s, len(word), len(s)):]
	}
	if s == "" || len(s) > 10 {
		return false
	}
	number, _, _ := strings.Cut(s, ".")
	return len(number) <= 3 && strings.Trim(s, "0123456789.") == "" || len(s) == 1 || lex.Roman(s) > 0
}
