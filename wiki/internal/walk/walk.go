// Package walk ranks passages for a question.
package walk

import (
	"context"

	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Engine is what a search may use.
type Engine struct {
	// View runs a read. The space is nil when there are no vectors.
	View func(read func(*catalog.Catalog, *retrieve.Space) error) error
	// Embed and Rerank are nil when there is no such model for the question.
	Embed  func(ctx context.Context, texts []string) ([][]float32, error)
	Rerank func(ctx context.Context, question string, passages []string) ([]float32, error)
}

// Request is one search.
type Request struct {
	Question string
	Mode     string
	K        int
	// Seeds are chunks that answered like questions before.
	Seeds []uint32
}

// Hit is a ranked passage.
type Hit struct {
	*catalog.Passage
	Score float64
	// Via are the paths of the pages that led to it.
	Via []string
}

// Search returns the best passages.
func (e Engine) Search(ctx context.Context, r Request) (hits []Hit, err error) {
	var vector []float32
	if e.Embed != nil && r.Mode != "keyword" {
		vectors, err := e.Embed(ctx, []string{r.Question})
		if err != nil {
			return nil, err
		}
		vector = vectors[0]
	}
	err = e.View(func(c *catalog.Catalog, space *retrieve.Space) (err error) {
		var byWords, byMeaning []retrieve.Hit
		if r.Mode != "vector" {
			byWords = c.Index.Match(retrieve.Terms(r.Question)).Top(r.K+20, nil)
		}
		if vector != nil {
			byMeaning, err = space.Nearest(ctx, vector, r.K+20, 1000)
		}
		fused := retrieve.Fuse(byWords, byMeaning)
		for _, hit := range fused[:min(r.K, len(fused))] {
			hits = append(hits, Hit{Passage: c.Passage(hit.Chunk), Score: hit.Score})
		}
		return err
	})
	return hits, err
}
