package walk

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
)

// respellAll returns, for the first few terms of a question that no chunk has, those that they are slips for.
func respellAll(ctx context.Context, r reader, text string, all []retrieve.Term) (meant map[string]string, err error) {
	const most = 3
	meant = map[string]string{}
	unknown := slices.DeleteFunc(slices.Clone(all), func(t retrieve.Term) bool { return t.Chunks > 0 })
	for _, term := range unknown[:min(len(unknown), most)] {
		guess, err := respell(ctx, r, term.Text, slices.Contains(nameTerms(text), term.Text), all)
		if err != nil {
			return nil, err
		}
		if guess != "" {
			meant[term.Text] = guess
		}
	}
	return meant, nil
}

// respell returns the indexed term that an unknown one of a question is a slip for, or "".
// A real word that the sources lack is often one letter from a word that they have ("reset", "resent"),
// so the question's other terms must bear the guess out, unless it takes a name for a name.
func respell(ctx context.Context, r reader, term string, named bool, all []retrieve.Term) (meant string, err error) {
	const tried, looked, beyondChance = 6, 30, 4
	guesses, err := r.lookUp(ctx, slips(term))
	guesses = slices.DeleteFunc(guesses, func(t retrieve.Term) bool { return t.Chunks == 0 })
	slices.SortStableFunc(guesses, func(a, b retrieve.Term) int { return b.Chunks - a.Chunks })
	if guesses = guesses[:min(len(guesses), tried)]; err != nil || len(guesses) == 0 {
		return "", err
	}
	others := slices.DeleteFunc(slices.Clone(all), func(t retrieve.Term) bool { return t.Text == term })
	if len(others) == 0 {
		return guesses[0].Text, nil
	}
	var queries []retrieve.Query
	for _, guess := range guesses {
		queries = append(queries,
			retrieve.Query{Terms: append([]string{guess.Text}, texts(others)...), K: looked},
			retrieve.Query{Terms: []string{guess.Text}, K: 1})
	}
	found, err := r.search(ctx, queries...)
	if err != nil {
		return "", err
	}
	matches, err := r.index.Score(ctx, texts(slices.Concat(others, guesses)), nil, retrieve.Chunks(slices.Concat(found...)))
	if err != nil {
		return "", err
	}
	best := math.Inf(-1)
	for i, guess := range guesses {
		withOthers, usesMost := found[2*i], found[2*i+1]
		held, rarity := company(matches[:len(withOthers)], len(others)+i, others)
		matches = matches[len(withOthers)+len(usesMost):]
		// This is the logarithm of the odds against some chunk with the guess having those terms by chance.
		odds := rarity - math.Log(float64(guess.Chunks))
		if odds > best && (odds >= beyondChance || 2*held > len(others) || named && isName(r.c, guess.Text, usesMost)) {
			meant, best = guess.Text, odds
		}
	}
	return meant, nil
}

func texts(terms []retrieve.Term) (texts []string) {
	for _, term := range terms {
		texts = append(texts, term.Text)
	}
	return texts
}

// slips returns what a term of plain letters may be one slip of the keyboard from. The first letter is taken to be right.
func slips(term string) (variants []string) {
	const letters, shortest, longest = "abcdefghijklmnopqrstuvwxyz", 4, 20
	if len(term) < shortest || len(term) > longest || strings.Trim(term, letters) != "" {
		return nil
	}
	for i := 1; i <= len(term); i++ {
		head, tail := term[:i], term[i:]
		rest := tail[min(1, len(tail)):]
		for _, letter := range strings.Split(letters, "") {
			variants = append(variants, head+letter+tail, head+letter+rest)
		}
		variants = append(variants, head+rest)
		if len(tail) > 1 {
			variants = append(variants, head+tail[1:2]+tail[:1]+tail[2:])
		}
	}
	return slices.DeleteFunc(variants, func(other string) bool { return other == term || len(other) < shortest || !likelySlip(term, other) })
}

// isName reports whether a term is part of a name in one of some hits.
func isName(c *retrieve.Corpus, term string, hits []retrieve.Hit) bool {
	return slices.ContainsFunc(hits, func(hit retrieve.Hit) bool {
		p := c.Claims.Passage(hit.Chunk)
		return p != nil && slices.ContainsFunc(p.Claims(), func(claim provenance.Claim) bool { return slices.Contains(nameTerms(claim.Quote()), term) })
	})
}

// company finds the match with a guess that has most of the other terms, and returns how many, and their summed rarity.
// A match has the weights of the others first, and that of the guess at a place after them.
func company(matches []retrieve.Match, guess int, others []retrieve.Term) (held int, rarity float64) {
	for _, m := range matches {
		n, sum := 0, 0.0
		for i, other := range others {
			if m.Weights[guess] > 0 && m.Weights[i] > 0 {
				n, sum = n+1, sum+other.Rarity
			}
		}
		if sum > rarity {
			held, rarity = n, sum
		}
	}
	return held, rarity
}

// nameTerms returns the terms of a text's capitalised names.
func nameTerms(text string) (terms []string) {
	for _, name := range subject.Names(text) {
		terms = append(terms, lex.Terms(text[name.Start:name.End])...)
	}
	return terms
}

// likelySlip reports whether two terms that are one slip apart are seldom two words. Short ones often are: "summar" and "summer".
func likelySlip(typed, meant string) bool {
	const long, middling = 7, 5
	letters := func(term string) []byte {
		sorted := []byte(term)
		slices.Sort(sorted)
		return sorted
	}
	return len(typed) >= long || len(typed) != len(meant) && min(len(typed), len(meant)) >= middling ||
		len(typed) == len(meant) && slices.Equal(letters(typed), letters(meant))
}
