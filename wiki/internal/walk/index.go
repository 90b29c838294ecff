package walk

import (
	"context"

	"github.com/ibid-wiki/ibid/retrieve"
)

// Index is all that a question asks of the chunk index. Its arguments and
// results are plain values, so a search server can stand behind it. Searches
// keep to the sources that the catalog of the same view is restricted to.
type Index interface {
	// Look returns the distinct terms, in order, with how rare each is.
	Look(terms []string) []retrieve.Term
	// Alike returns the indexed terms that are one slip of the keyboard from a term, commonest first.
	Alike(term string) []retrieve.Term
	// Top returns the k best chunks by BM25. emphasis, if not nil, scales each distinct term.
	Top(terms []string, emphasis []float64, k int) []retrieve.Hit
	// Every returns the chunks that hold all of the terms, in order.
	Every(terms []string) []uint32
	// Weights returns what each term adds to a chunk's BM25 score.
	Weights(terms []string, chunk uint32) []float64
	// Nearest returns the k chunks closest to a unit vector, from a shortlist of about the given length.
	Nearest(ctx context.Context, vector []float32, k, shortlist int) ([]retrieve.Hit, error)
	// Similarity is the cosine between a unit vector and a chunk, and whether the chunk has a vector.
	Similarity(vector []float32, chunk uint32) (float64, bool)
}

// Local is the Index in the workspace's own files. Space may be nil for a question that has no vector.
type Local struct {
	*retrieve.Index
	*retrieve.Space
}
