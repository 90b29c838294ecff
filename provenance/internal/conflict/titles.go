package conflict

import (
	"slices"
	"strings"
)

// Articles on like things are written to a pattern, so their sentences differ in
// a figure and in little else. What tells them apart is each source's title.

// formulaic is the number of ordinary words below which a sentence about "it" may be such a pattern.
const formulaic = 7

// ofOwnTitles reports whether each sentence opens with its source's whole title, and one has a word of it that the other lacks.
func ofOwnTitles(a, b *reading) bool {
	return a.opensWithTitle() && b.opensWithTitle() && (a.hasTitleWordOver(b) || b.hasTitleWordOver(a))
}

func (r *reading) opensWithTitle() bool {
	title, _, _ := strings.Cut(r.Title, " (")
	return title != "" && strings.HasPrefix(strings.TrimPrefix(r.Statement.Text, "The "), strings.TrimPrefix(title, "The "))
}

// speakOfThemselves reports whether two sentences under unlike titles are each about their own source's subject.
func speakOfThemselves(a, b *reading) bool {
	ours, theirs := titleWords(a.Title), titleWords(b.Title)
	if len(without(ours, theirs)) == 0 || len(without(theirs, ours)) == 0 {
		return false
	}
	// "The creek" in an article on a creek.
	if a.callsItselfBy(ours) && b.callsItselfBy(theirs) {
		return true
	}
	if !a.leans() && !b.leans() {
		return false
	}
	// Whoever repeats a sentence about "it" keeps its words, or names what "it" is.
	onlyA, onlyB := without(a.words, b.words), without(b.words, a.words)
	if len(onlyA) > 0 && len(onlyB) > 0 || a.namesBeyond(b, theirs) || b.namesBeyond(a, ours) {
		return true
	}
	return a.personal && b.personal && min(len(a.words)-len(a.names), len(b.words)-len(b.names)) < formulaic
}

// leans reports whether r needs its source to tell whom or what it is about.
func (r *reading) leans() bool { return r.refers || r.personal }

// callsItselfBy reports whether r has "the" before a common noun of its title.
func (r *reading) callsItselfBy(title []string) bool {
	for i, t := range r.Tokens {
		if !t.Capital && r.Tokens.Is(i-1, "the", "this") && slices.Contains(title, t.Stem) {
			return true
		}
	}
	return false
}

// namesBeyond reports whether r has a name that is neither in other nor in other's title.
func (r *reading) namesBeyond(other *reading, title []string) bool {
	return slices.ContainsFunc(without(r.names, other.words), func(sense string) bool { return !slices.Contains(title, r.term(sense).Key) })
}
