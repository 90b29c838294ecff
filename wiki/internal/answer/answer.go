// Package answer chooses the sentences that answer a question.
package answer

import (
	"slices"

	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/walk"
)

// Choose returns the best sentence of each of the best passages.
func Choose(question string, hits []walk.Hit) (claims []catalog.Claim, answered bool) {
	terms := retrieve.Terms(question)
	for _, hit := range hits[:min(3, len(hits))] {
		overlap := func(claim catalog.Claim) (n int) {
			own := retrieve.Terms(claim.Text())
			for _, term := range terms {
				if slices.Contains(own, term) {
					n++
				}
			}
			return n
		}
		best := slices.MaxFunc(hit.Claims(), func(a, b catalog.Claim) int { return overlap(a) - overlap(b) })
		claims, answered = append(claims, best), answered || overlap(best) > 0
	}
	return claims, answered
}
