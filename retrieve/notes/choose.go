package notes

import (
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/provenance/gate"
)

const (
	// The least score of a sentence that may answer, and of one that takes a quote's place.
	addedFrom, wordingFrom = -7, -3
	// A question or a clause adds so many sentences, within this much of its best.
	mostAdded, spread = 2, 3
)

// Answer returns the search's quotes, as sentences with no Text, and the written sentences that answer too.
// No quote is lost: one gives way only to a sentence that cites it.
func (m *Match) Answer() (answer []*Sentence) {
	best := math.Inf(-1)
	for _, quote := range m.quotes {
		answer, best = append(answer, m.wording(quote)), max(best, quote.score)
	}
	add := func(found []rated) {
		for _, s := range found {
			if adds(s.Sentence, answer) {
				answer = append(answer, s.Sentence)
			}
		}
	}
	if found := m.whole.best(); len(found) > 0 && (len(m.parts) > 0 || found[0].score >= best) {
		add(found)
	}
	for _, part := range m.parts {
		add(part.best())
	}
	return answer
}

// best returns the first sentences, if the best may answer and the others are about as good.
func (a *ask) best() []rated {
	if len(a.found) == 0 || a.found[0].score < addedFrom {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(a.found[:min(len(a.found), mostAdded)]), func(s rated) bool { return s.score < a.found[0].score-spread })
}

// wording returns the written sentence that cites a quote and probably answers, or else the quote.
func (m *Match) wording(quote rated) *Sentence {
	for _, s := range m.whole.found {
		if s.Text != "" && gate.Has(s.Claims, quote.Claims[0]) && s.score >= wordingFrom {
			return s.Sentence
		}
	}
	return quote.Sentence
}

// adds reports whether a sentence cites anything that an answer does not.
func adds(s *Sentence, answer []*Sentence) bool {
	for _, claim := range s.Claims {
		if !slices.ContainsFunc(answer, func(given *Sentence) bool { return gate.Has(given.Claims, claim) }) {
			return true
		}
	}
	return false
}

// Sections returns those with the best sentence for each clause of the question, and with the best few for all of it.
func (m *Match) Sections() (notes []*Note) {
	const forWhole = 3
	take := func(found []rated, most int) {
		for _, s := range found {
			if !slices.Contains(notes, s.note) {
				notes = append(notes, s.note)
			}
			if most--; most == 0 {
				return
			}
		}
	}
	take(m.whole.found, 1)
	for _, part := range m.parts {
		take(part.found, 1)
	}
	take(m.whole.found, forWhole)
	return m.fresh(notes)
}
