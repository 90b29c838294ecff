package conflict

import (
	"math"
	"slices"
	"sync"

	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

type scratch struct {
	sentence sentence.Sentence
	hashes   []uint32
	tokens   lex.Tokens
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

const bands = 3

// Keys returns a hash of the statement's set of words and, when it has figures,
// min-hash bands of two words each, which survive a little rewording.
// One with figures and brackets also has the hash of its words outside them.
func Keys(text, header string) []uint32 {
	keys := keysOf(text, header)
	if bare := withoutAsides(text, header); len(keys) > 1 && bare != "" {
		if others := keysOf(bare, ""); len(others) > 1 && others[0] != keys[0] {
			keys = append(keys, others[0])
		}
	}
	return keys
}

func keysOf(text, header string) []uint32 {
	if header == "" && exclaims(text) {
		return nil
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.sentence.Skim(text, header)
	if !asserts(&s.sentence) {
		return nil
	}
	s.hashes = s.hashes[:0]
	figures := false
	for i := range s.sentence.Terms {
		if t := &s.sentence.Terms[i]; matters(t) {
			s.hashes = append(s.hashes, lex.Hash(t.Sense))
		} else if t.Figure != nil && (!t.Figure.Weak || t.Figure.Unit != "") {
			figures = true
		}
	}
	slices.Sort(s.hashes)
	words := slices.Compact(s.hashes)
	if len(words) == 0 {
		return nil
	}
	keys := []uint32{0}
	for _, h := range words {
		keys[0] = mix(keys[0] ^ h)
	}
	for band := uint32(1); figures && len(words) > 2 && band <= bands; band++ {
		least, next := uint32(math.MaxUint32), uint32(math.MaxUint32)
		for _, h := range words {
			h = mix(h + band*0x9e3779b9)
			least, next = min(least, h), min(next, max(least, h))
		}
		keys = append(keys, mix(mix(least)^next))
	}
	return keys
}

// mix spreads the bits of h, as MurmurHash3's finaliser does.
func mix(h uint32) uint32 {
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}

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
