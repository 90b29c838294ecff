package lex

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/text/fold"
)

// The word lists that more than one rule needs, in lower case. A rule makes a Set of
// those that it wants and of any words of its own. Number words are in numbers.go.
const (
	Months            = "january february march april may june july august september october november december"
	AbbreviatedMonths = "jan feb mar apr jun jul aug sep sept oct nov dec"
	Weekdays          = "monday tuesday wednesday thursday friday saturday sunday"

	Articles       = "a an the"
	Demonstratives = "this that these those"
	Quantifiers    = "each every some any no another"

	ThirdPersons     = "he she it they"
	ThirdPossessives = "his her its their"
	Subjects         = "i we you " + ThirdPersons
	Possessives      = "my our your " + ThirdPossessives
	Objects          = "me him them" // not "us", which may be the US

	QuestionWords = "what which who whom whose when where why how"

	// ShortPrepositions say next to nothing by themselves.
	ShortPrepositions = "of in on at by to from for with"
	// Prepositions leaves out those that state a fact, such as "without", "above" and "behind".
	Prepositions = ShortPrepositions + ` into onto upon within over under between among through throughout during
		about around across against toward towards off per via than`
	Conjunctions = "and or but"

	Copulas            = "is are was were"
	PresentAuxiliaries = "is are has have does do"
	PastAuxiliaries    = "was were had did"
	Modals             = "can could shall should will would"
	// Auxiliaries is every finite one. "May", "might" and "must" are not among the Modals, as they are nouns too.
	Auxiliaries = PresentAuxiliaries + " " + PastAuxiliaries + " " + Modals + " may might must cannot"
	// PresentNegated and PastNegated are what the scanner finds before the "'t" of a contraction.
	PresentNegated = "isn aren hasn doesn"
	PastNegated    = "wasn weren hadn didn"

	SpeechVerbs = `said says asked asks cried replied answered shouted exclaimed whispered muttered murmured remarked
		added continued repeated began thought interrupted inquired demanded yelled screamed`

	// Labels are followed by the number or letter of a part of a document.
	Labels = "book volume part chapter section article clause figure table step item exhibit schedule annex appendix"
	// AbbreviatedTitles stand before a name, with or without a full stop.
	AbbreviatedTitles = "mr mrs ms mme mlle dr prof rev capt gen col lt sgt st mt ft"
	// AbbreviatedSuffixes stand after the name of a person or a company.
	AbbreviatedSuffixes = "jr sr ltd inc corp co bros pte pty"
)

// WordSet holds lower-case words. Index it with a folded word, or call Has with one as it is written.
type WordSet map[string]bool

// Set returns the words of some lists, which are parted by spaces or slashes.
func Set(lists ...string) WordSet {
	set := WordSet{}
	for word := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(lists, " "), "/", " ")) {
		set[word] = true
	}
	return set
}

// Has reports whether a word is in the set, whatever the case of its ASCII letters.
func (set WordSet) Has(word string) bool {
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

// OccursIn reports whether any word of text is in the set.
func (set WordSet) OccursIn(text string) bool {
	for start, end := range Words(text) {
		if set.Has(text[start:end]) {
			return true
		}
	}
	return false
}

// backReferences leaves out "this" and "both", which open a section as often as any word does.
var backReferences = Set(ThirdPersons, ThirdPossessives, "these those such er sie es")

// OpensWithPronoun reports whether the first word of a sentence points back to the
// sentence before, as "She", "Its", "These" and 他 do. It reads English, German and Chinese.
func OpensWithPronoun(sentence string) bool {
	kind, end := Scan(sentence, 0, func(_ string, mark rune, _ string) bool { return mark == '-' || mark == '_' || mark == '.' })
	first, size := utf8.DecodeRuneInString(sentence)
	if kind == Han {
		return slices.Contains([]rune("他她它其该此这遂"), fold.Han(first))
	}
	// The capital leaves out names in code, and the lower case after it "IT".
	return 'A' <= first && first <= 'Z' && end > size && sentence[size] >= 'a' && backReferences.Has(sentence[:end])
}
