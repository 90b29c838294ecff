package walk

import (
	"context"
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/weights"
)

// searchAgain searches with what is left of the question and, in the modes that take two steps, with the rarest terms of a hit.
func (s *search) searchAgain(ctx context.Context, from *candidate) (err error) {
	const found = 10
	left := make([]float64, len(s.covered))
	for i, weight := range s.covered {
		left[i] = 1 - 0.8*weights.Bit(weight > 0)
	}
	queries := []retrieve.Query{{Terms: s.question.Terms, Emphasis: left, K: found / 2}}
	var borrowed []string
	if s.Mode == TwoStep || s.usesWiki() {
		if borrowed, err = s.rarestTerms(ctx, from); err != nil {
			return err
		}
		emphasis := slices.Concat(left, slices.Repeat([]float64{1}, len(borrowed)))
		queries = append(queries, retrieve.Query{Terms: slices.Concat(s.question.Terms, borrowed), Emphasis: emphasis, K: found})
	}
	lists, err := s.search(ctx, queries...)
	if err != nil {
		return err
	}
	hits := slices.Concat(lists...)
	if err := s.match(ctx, retrieve.Chunks(hits)); err != nil {
		return err
	}
	for _, hit := range hits {
		s.consider(hit.Chunk)
	}
	return s.noteEchoes(ctx, from, borrowed)
}

// rarestTerms returns the rarest terms of a passage that another has too, and that the question lacks.
func (s *search) rarestTerms(ctx context.Context, from *candidate) (rarest []string, err error) {
	const most = 12
	var own []string
	for _, sentence := range from.reading.sentences {
		own = append(own, sentence.Terms...)
	}
	terms, err := s.lookUp(ctx, own)
	slices.SortStableFunc(terms, func(a, b retrieve.Term) int { return a.Chunks - b.Chunks })
	for _, term := range terms {
		if len(rarest) < most && term.Chunks > 1 && !slices.Contains(s.question.Terms, term.Text) {
			rarest = append(rarest, term.Text)
		}
	}
	return rarest, err
}

// noteEchoes credits the candidates of other sources that have the terms borrowed from a hit.
func (s *search) noteEchoes(ctx context.Context, from *candidate, borrowed []string) error {
	if len(borrowed) == 0 {
		return nil
	}
	var chunks []uint32
	for _, d := range s.pool {
		if d.Source.ID != from.Source.ID {
			chunks = append(chunks, d.ID)
		}
	}
	matches, err := s.index.Score(ctx, borrowed, nil, chunks)
	for i, m := range matches {
		d := s.candidates[chunks[i]]
		d.echo = max(d.echo, math.Log1p(sum(m.Weights)/s.rarity(1))/float64(len(s.picked)))
	}
	return err
}
