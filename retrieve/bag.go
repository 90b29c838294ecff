package retrieve

import (
	"sync"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// Bag is the counted terms of one chunk.
type Bag struct {
	Terms  []string
	Counts []uint32
	Length int // the sum of Counts
}

var places = sync.Pool{New: func() any { return map[string]int{} }}

// NewBag analyses a chunk and the title and headings above it, which count as
// part of it. It needs no transaction and may run on any goroutine.
func NewBag(headings, text string) Bag {
	place := places.Get().(map[string]int)
	defer places.Put(place)
	defer clear(place)
	bag := Bag{Terms: make([]string, 0, len(text)/8), Counts: make([]uint32, 0, len(text)/8)}
	count := func(term string) {
		bag.Length++
		if i, seen := place[term]; seen {
			bag.Counts[i]++
			return
		}
		place[term] = len(bag.Terms)
		bag.Terms, bag.Counts = append(bag.Terms, term), append(bag.Counts, 1)
	}
	lex.EachTerm(headings, count)
	lex.EachTerm(text, count)
	return bag
}
