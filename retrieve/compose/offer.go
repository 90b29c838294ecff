package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
)

const contextShown = 160 // characters of a title and its headings

// offer is a list of sentences, numbered from 1.
type offer []provenance.Claim

// fitOffer offers the claims that fit in so many tokens, each once. Earlier ones have
// the first right to a place; those of one passage are then shown together, in order.
func fitOffer(claims []provenance.Claim, tokens int) (o offer) {
	seen, places := map[provenance.Ref]bool{}, map[uint32]int{}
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
	slices.SortFunc(o, func(a, b provenance.Claim) int {
		if a.Passage.ID == b.Passage.ID {
			return a.Index - b.Index
		}
		return places[a.Passage.ID] - places[b.Passage.ID]
	})
	return o
}

func label(claim provenance.Claim) string {
	text := prose.Clip(prose.Unwrap(claim.Passage.Context()), contextShown)
	if date := claim.Source().Date; date != "" {
		text += " (" + date + ")"
	}
	return "\nFrom " + text + ":\n"
}

// line keeps a sentence to one line, so that no source can pose as another number.
func line(number int, claim provenance.Claim) string {
	return fmt.Sprintf("[%d] %s\n", number, prose.Unwrap(claim.Text()))
}

// String is the offer as the model reads it.
func (o offer) String() string {
	var b strings.Builder
	for i, claim := range o {
		if i == 0 || o[i-1].Passage.ID != claim.Passage.ID {
			b.WriteString(label(claim))
		}
		b.WriteString(line(i+1, claim))
	}
	return b.String()
}
