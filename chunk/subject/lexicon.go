package subject

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// class is the set of word lists that a word is in.
type class uint32

// The lists are in sharedWords and in words.txt, which describes them and names them as classNames does.
const (
	function class = 1 << iota
	common
	calendar
	demonym
	label
	honorific
	rank
	feminine
	corporate
	abbreviation
	particle
	head
	determiner
	preposition
	pronoun
	copula
	auxiliary
	speech
	doubt
	classNoun
	german
	backward
	facility
	paperwork
	legal
	verb
	trait
	naming
	office
	initialism
	imperative
	change
)

var classNames = strings.Fields(`function common calendar demonym label honorific rank feminine corporate abbreviation
	particle head determiner preposition pronoun copula auxiliary speech doubt classNoun german backward facility paperwork legal verb trait naming office initialism imperative change`)

// sharedWords are the words that a class has from the lexicon, beside those in words.txt.
var sharedWords = map[class][]string{
	function: {
		lex.Articles, lex.Demonstratives, lex.Quantifiers, lex.Subjects, lex.Possessives, lex.Objects,
		lex.QuestionWords, lex.Prepositions, lex.Conjunctions, lex.Auxiliaries,
	},
	calendar:     {lex.Months, lex.AbbreviatedMonths, lex.Weekdays, strings.ReplaceAll(lex.Weekdays, "day", "days")},
	label:        {lex.Labels},
	abbreviation: {lex.AbbreviatedTitles, lex.AbbreviatedSuffixes},
	determiner:   {lex.Articles, lex.Demonstratives, lex.Quantifiers, lex.Possessives},
	preposition:  {lex.Prepositions},
	pronoun:      {lex.ThirdPersons, lex.ThirdPossessives},
	copula:       {lex.Copulas},
	auxiliary:    {lex.Auxiliaries},
	speech:       {lex.SpeechVerbs},
	backward:     {lex.ThirdPersons, lex.ThirdPossessives, lex.Demonstratives, lex.Conjunctions},
}

//go:embed words.txt
var wordsFile string

var lexicon = sync.OnceValue(func() map[string]class {
	words := make(map[string]class, 4096)
	lists := readLists(wordsFile)
	for bit, name := range classNames {
		for _, w := range slices.Concat(lists[name], strings.Fields(strings.Join(sharedWords[1<<bit], " "))) {
			words[w] |= 1 << bit
		}
	}
	return words
})

// readLists parses "[name]" lines, each followed by its words. "#" starts a comment line.
func readLists(file string) map[string][]string {
	lists := map[string][]string{}
	name := ""
	for line := range strings.Lines(file) {
		switch line[0] {
		case '#':
		case '[':
			name = strings.Trim(line, "[]\r\n")
		default:
			lists[name] = append(lists[name], strings.Fields(line)...)
		}
	}
	return lists
}
