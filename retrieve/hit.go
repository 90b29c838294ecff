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

// leaders keeps the k best of the hits that score above floor.
type leaders struct {
	k     int
	floor float64
	hits  []Hit
}

func (l *leaders) add(hit Hit) {
	if l.hits = append(l.hits, hit); l.k > 0 && len(l.hits)/2 > l.k {
		l.floor = l.sorted()[l.k-1].Score
	}
}

func (l *leaders) sorted() []Hit {
	Sort(l.hits)
	l.hits = l.hits[:min(l.k, len(l.hits))]
	return l.hits
}
