package answer

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/walk"
	"github.com/ibid-wiki/ibid/retrieve/weights"
)

// sentence is a sentence of a hit.
type sentence struct {
	provenance.Claim
	*walk.Sentence
	hit *walk.Hit
	// loose is Cover, but also counts other forms of the question's words.
	loose walk.Cover
	// share is how much of the question it holds, with its title.
	share float64
	// opposite says that it speaks of the reverse of what was asked.
	opposite bool
	features [features]float64
	score    float64
}

// read lists the sentences of the hits that may be quoted.
func read(hits []walk.Hit) (sentences []*sentence) {
	for rank := range hits {
		hit := &hits[rank]
		q, title := hit.Reading.Question, hit.Reading.Title()
		for i, claim := range hit.Claims() {
			s := &sentence{Claim: claim, Sentence: &hit.Reading.Sentences()[i], hit: hit}
			s.loose, s.opposite = q.LooseCoverOf(s.Terms), opposes(s.Terms, q.Terms)
			s.share = q.Share(s.Cover.With(title))
			if !s.Hidden {
				sentences = append(sentences, s)
			}
		}
	}
	if len(sentences) > 0 {
		describe(sentences)
	}
	return sentences
}

// score scores the sentences and sorts them, best first.
func score(sentences []*sentence, withLogits bool) {
	w := Table().Values[0]
	if withLogits {
		w = Table().Values[1]
		describeLogits(sentences)
	}
	for _, s := range sentences {
		if s.score = weights.Sum(w, s.features[:]) + s.codeBonus(); s.opposite {
			s.score -= oppositePenalty
		}
	}
	slices.SortStableFunc(sentences, func(a, b *sentence) int { return cmp.Compare(b.score, a.score) })
}

// bestLogit is the reranker's highest score, or minus infinity.
func bestLogit(sentences []*sentence) float64 {
	best := math.Inf(-1)
	for _, s := range sentences {
		if s.Scored {
			best = max(best, s.Logit)
		}
	}
	return best
}

// codeBonus prefers what code says of itself to its statements, and the declaration of a name to its uses.
func (s *sentence) codeBonus() float64 {
	switch {
	case s.Kind == chunk.Verbatim && s.Source().Format == chunk.SourceCode:
		return -1.5
	case s.hit.Reading.Declares:
		return 7
	}
	return 0
}

// rerankRest has the reranker read the likeliest sentences that the search did not.
func rerankRest(ctx context.Context, engine retrieve.Engine, sentences []*sentence, chain []*walk.Hit) error {
	const fromAll, fromEachLink = 10, 3
	var fresh []*sentence
	var texts []string
	seen := map[*walk.Hit]int{}
	for rank, s := range sentences {
		seen[s.hit]++
		if !s.Scored && (rank < fromAll || slices.Contains(chain, s.hit) && seen[s.hit] <= fromEachLink) {
			fresh, texts = append(fresh, s), append(texts, walk.ForReranker(s.Claim))
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	logits, err := engine.Rerank(ctx, fresh[0].hit.Reading.Question.Text, texts)
	for i, value := range logits {
		fresh[i].Logit, fresh[i].Scored = float64(value), true
	}
	return err
}

// Matching returns the sources with a passage that holds most of what the best hit holds of the question.
func Matching(ctx context.Context, c *retrieve.Corpus, index retrieve.Index, best walk.Hit) (map[uint32]bool, error) {
	const looked, most = 2000, 0.8
	q := best.Reading.Question
	hits, err := retrieve.SearchOne(ctx, index, c.Filter, retrieve.Query{Terms: q.Terms, K: looked})
	if err != nil {
		return nil, err
	}
	matches, err := index.Score(ctx, q.Terms, nil, retrieve.Chunks(hits))
	enough, sources := most*q.Share(best.Reading.Whole()), map[uint32]bool{}
	for at, m := range matches {
		share := 0.0
		for i, weight := range m.Weights {
			if weight > 0 {
				share += q.Shares[i]
			}
		}
		if found := c.Claims.Chunk(hits[at].Chunk); share >= enough && found.Source != 0 && !found.Minor {
			sources[found.Source] = true
		}
	}
	return sources, err
}
