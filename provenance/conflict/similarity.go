package conflict

import (
	"slices"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// Similarity is the Dice coefficient of two texts' words and pairs of neighbouring words, the words counting double.
func Similarity(a, b string) float64 {
	x, y := shingles(a), shingles(b)
	if len(x)+len(y) == 0 {
		return 0
	}
	shared := 0
	for i, k := 0, 0; i < len(x) && k < len(y); {
		switch {
		case x[i] < y[k]:
			i++
		case x[i] > y[k]:
			k++
		default:
			shared, i, k = shared+1, i+1, k+1
		}
	}
	return 2 * float64(shared) / float64(len(x)+len(y))
}

// longestCompared is the most bytes of a text that Similarity reads.
const longestCompared = 16 << 10

func shingles(text string) (hashes []uint32) {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.tokens = lex.Append(s.tokens[:0], text[:min(len(text), longestCompared)])
	var previous uint32
	for _, t := range s.tokens {
		if t.Kind != lex.Mark {
			hashes = append(hashes, t.Hash, t.Hash, mix(previous)^t.Hash^1)
			previous = t.Hash
		}
	}
	slices.Sort(hashes)
	return hashes
}
