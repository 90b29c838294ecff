package chunk

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// wordSet holds lower-case words and matches them whatever the case of their ASCII letters.
type wordSet map[string]bool

func newWordSet(words string) wordSet {
	set := wordSet{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

func (set wordSet) has(word string) bool {
	var lower [20]byte
	if len(word) > len(lower) {
		return false
	}
	for i := range len(word) {
		if lower[i] = word[i]; 'A' <= word[i] && word[i] <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return set[string(lower[:len(word)])]
}

// occursIn reports whether any word of s is in the set.
func (set wordSet) occursIn(s string) bool {
	for w := range strings.FieldsFuncSeq(s, notLetter) {
		if set.has(w) {
			return true
		}
	}
	return false
}

// linkingWords cannot end a sentence, and stay lower case in a title.
var linkingWords = newWordSet(`a an the and or nor but of to in on at by for from with without within into upon
	as than that between under over per via its their his our your de du la le von van`)

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func hasWord(s string) bool { return strings.ContainsFunc(s, isWordRune) }

func hasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

// isIdeograph covers Chinese characters and Japanese kana.
func isIdeograph(r rune) bool { return 0x3040 <= r && r <= 0x9FFF || 0x20000 <= r && r <= 0x323AF }

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// leadingWord and trailingWord return the letters at one end of s.
func leadingWord(s string) string { return s[:len(s)-len(strings.TrimLeftFunc(s, unicode.IsLetter))] }

func trailingWord(s string) string { return s[len(strings.TrimRightFunc(s, unicode.IsLetter)):] }

func isAllCaps(s string) bool {
	return !strings.ContainsFunc(s, unicode.IsLower) && strings.ContainsFunc(s, unicode.IsUpper)
}

func isRoman(s string) bool {
	return s != "" && len(s) <= 8 && (strings.Trim(s, "IVXLC") == "" || strings.Trim(s, "ivxlc") == "")
}
