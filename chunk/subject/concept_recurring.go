package subject

import (
	"cmp"
	"slices"
)

const maxKeyPhrases = 8

// findHeadingTerms finds the short headings that recur in lower case in their own sections.
func (f *finder) findHeadingTerms() {
	for id := 1; id < len(f.doc.Sections); id++ {
		section := f.doc.Sections[id]
		words := f.headingWords(section.Title)
		if section.Apparatus || len(words) == 0 || len(words) > 3 || f.words[words[0]].class&function != 0 {
			continue
		}
		first, last := overlapping(f.doc.Sentences, section.Span)
		if first == last {
			continue
		}
		p, count, found := phrase{words: words, anyCase: true}, 0, 0
		for i, end := f.bounds[first].from, f.bounds[last-1].to; i+len(words) <= end; i++ {
			if f.matches(p, i) && (f.wordAt(i+len(words)-1).shape == lower || f.isGerman) {
				count, found = count+1, i
			}
		}
		rarest := f.words[f.words[words[0]].base].uses
		for _, w := range words {
			rarest = min(rarest, f.words[f.words[w].base].uses)
		}
		r := run{found, found + len(words)}
		if count >= 2 && rarest >= 3 && (!f.isLong() || count*4 >= int(rarest) || !f.isNarrative && len(words) > 1) &&
			f.isDistinctive(r) && f.contentEnd(r.from, r.to) == r.to {
			f.addTerm(r, -1, Concept)
		}
	}
}

// headingWords returns a heading's words without its number and article.
func (f *finder) headingWords(title string) []int32 {
	words := f.wordsOf(title)
	for len(words) > 0 {
		if w := &f.words[words[0]]; w.class&(label|determiner) == 0 && w.shape != number && !isNumeral(w.text) {
			break
		}
		words = words[1:]
	}
	return words
}

// findKeyPhrases finds the few two-word noun phrases that a book keeps returning to.
func (f *finder) findKeyPhrases() {
	type tally struct{ count, complete, at int }
	least := 10 + f.length/15000
	pairs := map[[2]int32]tally{}
	for i := 1; i+2 < len(f.tokens); i++ {
		if !f.is(i-1, determiner) || f.tokens[i].before != 0 || f.tokens[i+1].before != 0 ||
			f.is(i, function|common|demonym|trait|rank) || f.is(i+1, function|verb|speech) || f.wordAt(i).shape != lower || f.wordAt(i+1).shape != lower {
			continue
		}
		pair := [2]int32{f.wordAt(i).base, f.wordAt(i + 1).base}
		t := pairs[pair]
		t.count++
		t.at = cmp.Or(t.at, i)
		if f.tokens[i+2].before != 0 || f.is(i+2, function) && f.lowerAt(i+2) != "of" || f.isVerb(i+2) {
			t.complete++
		}
		pairs[pair] = t
	}
	var best []tally
	for pair, t := range pairs {
		// A term's first word is seldom found without its second.
		if t.count >= least && t.complete*2 > t.count && t.count*5 >= int(f.words[pair[0]].uses) && !f.isVerb(t.at+1) {
			best = append(best, t)
		}
	}
	slices.SortFunc(best, func(a, b tally) int { return cmp.Or(b.count-a.count, a.at-b.at) })
	for _, t := range best[:min(len(best), maxKeyPhrases)] {
		f.addTerm(run{t.at, t.at + 2}, -1, Concept)
	}
}
