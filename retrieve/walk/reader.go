package walk

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/retrieve"
)

// reader is what a search can read within one transaction. The index may be a server, so each
// step first gathers all that it will want to know, and asks for that in a few calls.
type reader struct {
	c     *retrieve.Corpus
	index retrieve.Index
}

func (r reader) search(ctx context.Context, queries ...retrieve.Query) ([][]retrieve.Hit, error) {
	if len(queries) == 0 {
		return nil, nil
	}
	return r.index.Search(ctx, r.c.Filter, queries...)
}

// lookUp returns the distinct ones of some terms, in order, with how common each is.
func (r reader) lookUp(ctx context.Context, terms []string) ([]retrieve.Term, error) {
	seen := make(map[string]bool, len(terms))
	terms = slices.DeleteFunc(slices.Clone(terms), func(term string) bool {
		repeated := seen[term]
		seen[term] = true
		return repeated
	})
	if len(terms) == 0 {
		return nil, nil
	}
	return r.index.Terms(ctx, terms)
}

// rarity is the inverse document frequency of something that so many chunks hold.
func (r reader) rarity(chunks int) float64 { return retrieve.Rarity(chunks, r.c.Claims.ChunkCount()) }

// match learns how some chunks match the question. It must come before they are considered or ranked.
func (s *search) match(ctx context.Context, chunks []uint32) error {
	slices.Sort(chunks)
	chunks = slices.DeleteFunc(slices.Compact(chunks), func(id uint32) bool {
		_, known := s.matches[id]
		return known || !s.c.Allows(id)
	})
	if len(chunks) == 0 {
		return nil
	}
	matches, err := s.index.Score(ctx, s.question.Terms, s.vector, chunks)
	for i, m := range matches {
		s.matches[chunks[i]] = m
	}
	return err
}
