package wiki

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/dispute"
	"github.com/ibid-wiki/ibid/wiki/internal/walk"
)

const (
	claimsProbed   = 3 // of an answer
	chunksProbed   = 8 // for each of them
	probeShortlist = 128
	suspectsProbed = 8
)

// suspect is a sentence that the rule takes for a reworded contradiction of a chosen claim.
type suspect struct {
	chosen int // index of the claim
	catalog.Claim
	detail string
	cosine float32 // that would confirm it
}

// rewordedConflicts searches the chunk index for contradictions of the chosen
// claims that are worded too differently for ingest to have paired them. It costs
// nothing unless a claim has a figure, and embeds other sentences only if the rule suspects them.
func (q *inquiry) rewordedConflicts(ctx context.Context, known []*dispute.Group) (groups []*dispute.Group, err error) {
	if q.engine.Embed == nil {
		return nil, nil
	}
	var claims []catalog.Claim
	var texts []string
	for _, claim := range q.claims {
		if len(claims) < claimsProbed && claim.Passage.Comparable() && dispute.HasFigure(claim) {
			claims, texts = append(claims, claim), append(texts, claim.Text())
		}
	}
	if len(claims) == 0 {
		return nil, nil
	}
	vectors, err := q.engine.Embed(ctx, texts)
	if err != nil || vectors[0] == nil {
		return nil, err
	}
	suspects, err := q.suspects(ctx, claims, vectors, known)
	if err != nil || len(suspects) == 0 {
		return nil, err
	}
	texts = nil
	for _, s := range suspects {
		ours, theirs, _ := strings.Cut(s.detail, " against ")
		texts = append(texts, strings.Replace(s.Text(), theirs, ours, 1)) // the figure that differs would set them apart
	}
	theirs, err := q.engine.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	err = q.engine.View(func(c *catalog.Catalog, _ walk.Index) error {
		for i, s := range suspects {
			g := q.disputes(c).Between(claims[s.chosen], s.Claim, s.detail)
			repeated := slices.ContainsFunc(groups, func(other *dispute.Group) bool { return other.ID == g.ID })
			if !repeated && cosineOf(vectors[s.chosen], theirs[i]) >= s.cosine {
				groups = append(groups, g)
			}
		}
		return nil
	})
	return groups, err
}

func (q *inquiry) suspects(ctx context.Context, claims []catalog.Claim, vectors [][]float32, known []*dispute.Group) (suspects []suspect, err error) {
	err = q.engine.View(func(c *catalog.Catalog, index walk.Index) error {
		for i, claim := range claims {
			near, err := index.Nearest(ctx, vectors[i], chunksProbed, probeShortlist)
			if err != nil {
				return err
			}
			for _, hit := range near {
				for _, other := range dispute.Comparable(c.Passage(hit.Chunk)) {
					paired := func(g *dispute.Group) bool { return g.StateOf(claim.Ref()) != "" && g.StateOf(other.Ref()) != "" }
					if !dispute.HasFigure(other) || slices.ContainsFunc(known, paired) {
						continue
					}
					if detail, cosine := dispute.Reworded(c, claim, other); detail != "" {
						suspects = append(suspects, suspect{i, other, detail, cosine})
					}
				}
			}
		}
		return nil
	})
	slices.SortStableFunc(suspects, func(a, b suspect) int { return cmp.Compare(a.cosine, b.cosine) })
	return suspects[:min(len(suspects), suspectsProbed)], err
}

// cosineOf is the cosine of two unit vectors, or 0 if one is missing.
func cosineOf(a, b []float32) (sum float32) {
	for i := range min(len(a), len(b)) {
		sum += a[i] * b[i]
	}
	return sum
}
