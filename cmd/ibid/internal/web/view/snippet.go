package view

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"github.com/ibid-wiki/ibid/internal/text/fold"
)

// Run is a piece of a snippet.
type Run struct {
	Text  string
	Match bool
}

// Snippet returns about width columns of a text, from where the words of a
// query are densest, with those words marked.
func Snippet(text, query string, width int) (runs []Run) {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	length := width * len(runes) / max(1, runewidth.StringWidth(string(runes)))
	matched := matchedIn(runes, query)
	start, most := 0, 0
	for at := range runes {
		if !matched[at] || at > 0 && matched[at-1] {
			continue
		}
		if count := countTrue(matched[at:min(len(runes), at+length*3/4)]); count > most {
			start, most = max(0, min(at-length/4, len(runes)-length)), count
		}
	}
	end := min(len(runes), start+length)
	for start > 0 && midWord(runes, start) {
		start--
	}
	for end < len(runes) && midWord(runes, end) {
		end++
	}
	if start > 0 {
		runs = append(runs, Run{Text: "…"})
	}
	for from, to := start, start; from < end; from = to {
		for to < end && matched[to] == matched[from] {
			to++
		}
		runs = append(runs, Run{string(runes[from:to]), matched[from]})
	}
	if end < len(runes) {
		runs = append(runs, Run{Text: "…"})
	}
	return runs
}

// midWord reports whether a cut before runes[at] would split a word or a figure.
func midWord(runes []rune, at int) bool {
	return at > 0 && !slices.ContainsFunc(runes[at-1:at+1], func(r rune) bool { return r == ' ' || runewidth.RuneWidth(r) == 2 })
}

func countTrue(flags []bool) (count int) {
	for _, flag := range flags {
		if flag {
			count++
		}
	}
	return count
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// matchedIn marks the words that start with a word of the query, and in Chinese
// each pair of characters that the query has. Beside longer words, short ones are ignored.
func matchedIn(runes []rune, query string) []bool {
	const short = 3
	matched, lower := make([]bool, len(runes)), []rune(strings.ToLower(string(runes)))
	var terms [][]rune
	for word := range strings.FieldsFuncSeq(strings.ToLower(query), func(r rune) bool { return !isWordRune(r) }) {
		if term := []rune(word); len(term) > 2 && slices.ContainsFunc(term, fold.IsCJK) {
			for i := range len(term) - 1 {
				terms = append(terms, term[i:i+2])
			}
		} else {
			terms = append(terms, term)
		}
	}
	if slices.ContainsFunc(terms, func(term []rune) bool { return len(term) > short }) && len(terms) > 2 {
		terms = slices.DeleteFunc(terms, func(term []rune) bool { return len(term) <= short && unicode.IsLower(term[0]) })
	}
	for at, r := range lower {
		if at > 0 && isWordRune(lower[at-1]) && !fold.IsCJK(r) && !fold.IsCJK(lower[at-1]) {
			continue
		}
		for _, term := range terms {
			if end := at + len(term); end <= len(lower) && slices.Equal(lower[at:end], term) {
				for i := at; i < end; i++ {
					matched[i] = true
				}
			}
		}
	}
	return matched
}
