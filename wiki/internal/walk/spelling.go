package walk

import (
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// respell returns the indexed term that an unknown one of a question is a slip
// for, or the term itself. A real word that the sources lack is often one letter
// from a word that they have ("reset", "resent"), so the question's other terms must bear the guess out,
// unless it takes a name for a name.
func respell(c *catalog.Catalog, index Index, term string, named bool, all []retrieve.Term) string {
	const tried, beyondChance = 6, 4
	others := slices.DeleteFunc(slices.Clone(all), func(t retrieve.Term) bool { return t.Text == term })
	alike := slices.DeleteFunc(index.Alike(term), func(t retrieve.Term) bool { return !likelySlip(term, t.Text) })
	if len(alike) > 0 && len(others) == 0 {
		return alike[0].Text
	}
	meant, best := term, math.Inf(-1)
	for _, guess := range alike[:min(len(alike), tried)] {
		held, rarity := company(index, guess.Text, others)
		// This is the logarithm of the odds against some chunk with the guess having those terms by chance.
		odds := rarity - math.Log(float64(guess.Chunks))
		if odds > best && (odds >= beyondChance || 2*held > len(others) || named && isName(c, index, guess.Text)) {
			meant, best = guess.Text, odds
		}
	}
	return meant
}

// isName reports whether a term is part of a name in the passage that uses it most.
func isName(c *catalog.Catalog, index Index, term string) bool {
	return slices.ContainsFunc(index.Top([]string{term}, nil, 1), func(hit retrieve.Hit) bool {
		p := c.Passage(hit.Chunk)
		return p != nil && slices.ContainsFunc(p.Claims(), func(claim catalog.Claim) bool { return slices.Contains(nameTerms(claim.Quote()), term) })
	})
}

// nameTerms returns the terms of a text's capitalised names.
func nameTerms(text string) (terms []string) {
	for _, name := range subject.Names(text) {
		terms = append(terms, lex.Terms(text[name.Start:name.End])...)
	}
	return terms
}

// company finds the chunk with a term that has most of some others, and returns how many, and their summed rarity.
func company(index Index, term string, others []retrieve.Term) (held int, rarity float64) {
	const looked = 30
	terms := []string{term}
	for _, other := range others {
		terms = append(terms, other.Text)
	}
	for _, hit := range index.Top(terms, nil, looked) {
		weights, n, sum := index.Weights(terms, hit.Chunk), 0, 0.0
		for i, other := range others {
			if weights[0] > 0 && weights[1+i] > 0 {
				n, sum = n+1, sum+other.Rarity
			}
		}
		if sum > rarity {
			held, rarity = n, sum
		}
	}
	return held, rarity
}

// likelySlip reports whether two terms that are one slip apart are seldom two words. Short ones often are: "summar" and "summer".
func likelySlip(typed, meant string) bool {
	const long, middling = 7, 5
	letters := func(term string) []byte { return slices.Sorted(slices.Values([]byte(term))) }
	return len(typed) >= long || len(typed) != len(meant) && min(len(typed), len(meant)) >= middling || slices.Equal(letters(typed), letters(meant))
}
