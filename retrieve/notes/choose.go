package notes

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/gate"
)

// The least score of a sentence that answers alone, that joins the search's quotes, that answers a clause, and that words a quote.
const aloneFrom, addedFrom, partFrom, wordingFrom = -6.0, -6.0, -5.0, -3.0

// How far above the best quote a sentence must score to come first, and how far below it may be to follow, or below its own quote to word it.
const leadMargin, addedMargin, wordingMargin = 2, 1, 1

const (
	mostAdded = 2
	// leastPromise keeps out what only has the form of an answer, which the reranker scores well.
	leastPromise = 0.35
)

// Answer returns the search's quotes, as sentences with no Text, and the written sentences that answer too.
// No quote is lost: one gives way only to a sentence that cites it.
func (m *Match) Answer() (answer []*Sentence) {
	best := aloneFrom
	for i, quote := range m.quotes {
		if answer = append(answer, m.wording(quote)); i == 0 || quote.score > best {
			best = quote.score
		}
	}
	for _, s := range m.whole.found[:min(len(m.whole.found), mostAdded)] {
		switch {
		case !adds(s.Sentence, answer) || s.promise < leastPromise:
		case len(m.quotes) == 0 && s.score >= best:
			answer = append(answer, s.Sentence)
		case len(m.quotes) == 0 || s.score < addedFrom:
		case s.score >= best+leadMargin:
			answer, best = slices.Insert(answer, 0, s.Sentence), s.score
		case s.score >= best-addedMargin:
			answer = append(answer, s.Sentence)
		}
	}
	for _, part := range m.parts {
		if len(part.found) > 0 && part.found[0].promise >= leastPromise && part.found[0].score >= partFrom && adds(part.found[0].Sentence, answer) {
			answer = append(answer, part.found[0].Sentence)
		}
	}
	return answer
}

// wording returns the written sentence that cites a quote and answers as well as it does, or else the quote.
func (m *Match) wording(quote rated) *Sentence {
	for _, s := range m.whole.found {
		if s.Text != "" && gate.Has(s.Claims, quote.Claims[0]) && s.score >= max(quote.score-wordingMargin, wordingFrom) {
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
