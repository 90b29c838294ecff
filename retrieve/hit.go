package retrieve

import (
	"cmp"
	"slices"
)

// Hit is a chunk and how well it matched.
type Hit struct {
	Chunk uint32
	Score float64
}

// Sort puts the best hit first. Ties go to the lower chunk.
func Sort(hits []Hit) {
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Chunk, b.Chunk))
	})
}

// Chunks returns the chunks of some hits.
func Chunks(hits []Hit) []uint32 {
	chunks := make([]uint32, len(hits))
	for i, hit := range hits {
		chunks[i] = hit.Chunk
	}
	return chunks
}

// Fuse merges rankings by reciprocal rank.
func Fuse(rankings ...[]Hit) []Hit {
	places := map[uint32]int{}
	var fused []Hit
	for _, ranking := range rankings {
		for rank, hit := range ranking {
			at, seen := places[hit.Chunk]
			if !seen {
				at, places[hit.Chunk] = len(fused), len(fused)
				fused = append(fused, Hit{Chunk: hit.Chunk})
			}
			fused[at].Score += 1 / float64(10+rank)
		}
	}
	Sort(fused)
	return fused
}
