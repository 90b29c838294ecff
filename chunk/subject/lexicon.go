package subject

import (
	_ "embed"
	"strings"
	"sync"
)

// class is the set of word lists that a word is in.
type class uint32

// The lists are described in words.txt, and named there as in classNames.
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

//go:embed words.txt
var wordsFile string

var lexicon = sync.OnceValue(func() map[string]class {
	words := make(map[string]class, 4096)
	lists := readLists(wordsFile)
	for bit, name := range classNames {
		for _, w := range lists[name] {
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
