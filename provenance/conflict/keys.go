package conflict

import (
	"math"
	"slices"
	"sync"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// Key is a hash under which statements, or documents, meet those that they may disagree with. Its top bits are its KeyKind.
type Key uint32

// KeyKind says what the holders of a key have in common.
type KeyKind uint8

// The kinds of key.
const (
	SameWords    KeyKind = iota // statements with one set of words
	SomeWords                   // statements with figures that share two words, chosen by min-hash
	SameName                    // statements with a name and one figure in the same unit
	SameDocument                // documents with one title, pair of parties, or opening sentence
)

const kindShift = 30

// Kind returns what the key's holders have in common.
func (k Key) Kind() KeyKind { return KeyKind(k >> kindShift) }

func newKey(kind KeyKind, hash uint32) Key {
	return Key(kind)<<kindShift | Key(mix(hash)>>(32-kindShift))
}

type scratch struct {
	sentence sentence.Sentence
	hashes   []uint32
	tokens   lex.Tokens
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Keys returns the keys of a sentence that stands alone, its SameWords key first, and a hash of
// its figures and negations. Two that Compare relates nearly always share a key and differ in that hash.
func Keys(text string) (keys []Key, value uint32) {
	if !mayAssert(text) {
		return nil, 0
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	if s.sentence.Skim(text, ""); !asserts(&s.sentence) || isLocal(s.sentence.Tokens) || !isSentence(&s.sentence) {
		return nil, 0
	}
	keys, value = s.wordKeys(&s.sentence), valueOf(&s.sentence)
	if len(keys) <= 1 {
		return keys, value
	}
	keys = append(keys, nameKey(&s.sentence)...)
	if bare := dropBrackets(text); bare != text {
		s.sentence.Skim(bare, "")
		for _, key := range s.wordKeys(&s.sentence) {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys, value
}

const bands = 4

// wordKeys returns the SameWords key of a sentence and, if it has figures, its SomeWords keys.
func (s *scratch) wordKeys(of *sentence.Sentence) []Key {
	s.hashes = s.hashes[:0]
	figures := false
	for i := range of.Terms {
		if t := &of.Terms[i]; isContent(t) {
			s.hashes = append(s.hashes, lex.Hash(t.Sense))
		} else if t.Figure != nil && (!t.Figure.Weak || t.Figure.Unit != "") {
			figures = true
		}
	}
	words := set(s.hashes)
	if len(words) == 0 {
		return nil
	}
	var all uint32
	for _, h := range words {
		all = mix(all ^ h)
	}
	keys := []Key{newKey(SameWords, all)}
	for band := uint32(1); figures && len(words) > 2 && band <= bands; band++ {
		least, next := uint32(math.MaxUint32), uint32(math.MaxUint32)
		for _, h := range words {
			h = mix(h + band*0x9e3779b9)
			least, next = min(least, h), min(next, max(least, h))
		}
		keys = append(keys, newKey(SomeWords, mix(least)^next))
	}
	return keys
}

// nameKey returns the SameName key of a sentence, if it has one.
func nameKey(s *sentence.Sentence) []Key {
	var name *sentence.Term
	var figures []*figure.Figure
	for i := range s.Terms {
		t := &s.Terms[i]
		if isCheckable(s.Tokens, t) {
			figures = append(figures, t.Figure)
		} else if t.Class == sentence.Name && (name == nil || name.From == 0 && !t.Joined && !s.Tokens.At(name.To).Capital) {
			name = t
		}
	}
	if name == nil || len(figures) != 1 || figures[0].Kind == figure.Date || figures[0].Label {
		return nil
	}
	unit := figures[0].Unit
	if figures[0].Kind == figure.Duration {
		unit = "time"
	}
	return []Key{newKey(SameName, hashOf(name.Sense, unit))}
}

// valueOf hashes the figures and negations of a sentence, in order. It is 0 for one with neither.
func valueOf(s *sentence.Sentence) (value uint32) {
	for i := range s.Terms {
		if t := &s.Terms[i]; isCheckable(s.Tokens, t) {
			value = mix(value ^ hashOf(t.Figure.Value, t.Figure.Unit))
		}
	}
	for _, m := range s.Markers {
		if m.Kind.Negates() {
			value++
		}
	}
	return value
}

func hashOf(parts ...string) (hash uint32) {
	for _, part := range parts {
		hash = mix(hash ^ lex.Hash(part))
	}
	return hash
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
