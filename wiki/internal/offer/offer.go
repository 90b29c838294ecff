// Package offer shows a model numbered source sentences and turns the numbers
// that it names back into sentences.
package offer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/prose"
)

const contextShown = 160 // characters of a title and its headings

// Offer is a list of sentences, numbered from 1.
type Offer []catalog.Claim

// Fit offers the claims that fit in so many tokens, each once. Earlier ones have
// the first right to a place; those of one passage are then shown together, in order.
func Fit(claims []catalog.Claim, tokens int) (o Offer) {
	seen, places := map[catalog.Ref]bool{}, map[uint32]int{}
	for _, claim := range claims {
		if seen[claim.Ref()] {
			continue
		}
		seen[claim.Ref()] = true
		cost := llm.EstimateTokens(line(999, claim))
		_, shown := places[claim.Passage.ID]
		if !shown {
			cost += llm.EstimateTokens(label(claim))
		}
		if cost > tokens {
			continue
		}
		if !shown {
			places[claim.Passage.ID] = len(places)
		}
		o, tokens = append(o, claim), tokens-cost
	}
	slices.SortFunc(o, func(a, b catalog.Claim) int {
		if a.Passage.ID == b.Passage.ID {
			return a.Index - b.Index
		}
		return places[a.Passage.ID] - places[b.Passage.ID]
	})
	return o
}

func label(claim catalog.Claim) string {
	text := prose.Clip(prose.Unwrap(claim.Passage.Context()), contextShown)
	if date := claim.Source().Date; date != "" {
		text += " (" + date + ")"
	}
	return "\nFrom " + text + ":\n"
}

// line keeps a sentence to one line, so that no source can pose as another number.
func line(number int, claim catalog.Claim) string {
	return fmt.Sprintf("[%d] %s\n", number, prose.Unwrap(claim.Text()))
}

// String is the offer as the model reads it.
func (o Offer) String() string {
	var b strings.Builder
	for i, claim := range o {
		if i == 0 || o[i-1].Passage.ID != claim.Passage.ID {
			b.WriteString(label(claim))
		}
		b.WriteString(line(i+1, claim))
	}
	return b.String()
}

// Named returns the sentences with these numbers, in order and each once. It
// fails if there are none or if one was not offered.
func (o Offer) Named(numbers []int) (claims []catalog.Claim, err error) {
	if len(numbers) == 0 {
		return nil, errors.New("cites no source sentence")
	}
	for _, n := range slices.Compact(slices.Sorted(slices.Values(numbers))) {
		if n < 1 || n > len(o) {
			return nil, fmt.Errorf("cites sentence %d, which was not offered", n)
		}
		claims = append(claims, o[n-1])
	}
	return claims, nil
}

// Check puts a statement to the gate. It also returns those of the claims that
// bear on it, or all of them if none does.
func Check(statement string, claims []catalog.Claim) (provenance.Judgement, []catalog.Claim) {
	evidence := make([]provenance.Evidence, len(claims))
	for i, claim := range claims {
		evidence[i] = claim.Evidence()
	}
	judgement := provenance.Check(statement, evidence)
	if len(judgement.Used) == 0 {
		return judgement, claims
	}
	used := make([]catalog.Claim, len(judgement.Used))
	for i, at := range judgement.Used {
		used[i] = claims[at]
	}
	return judgement, used
}
