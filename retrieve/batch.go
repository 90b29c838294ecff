package retrieve

import (
	"sync"

	"github.com/ibid-wiki/ibid/internal/postings"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// Bag is the counted terms of one chunk.
type Bag struct {
	terms  []string
	counts []uint32
	length int
}

var places = sync.Pool{New: func() any { return map[string]int{} }}

// NewBag analyses a chunk and the title and headings above it, which count as
// part of it. It needs no transaction and may run on any goroutine.
func NewBag(headings, text string) Bag {
	place := places.Get().(map[string]int)
	defer places.Put(place)
	defer clear(place)
	bag := Bag{terms: make([]string, 0, len(text)/8), counts: make([]uint32, 0, len(text)/8)}
	count := func(term string) {
		bag.length++
		if i, seen := place[term]; seen {
			bag.counts[i]++
			return
		}
		place[term] = len(bag.terms)
		bag.terms, bag.counts = append(bag.terms, term), append(bag.counts, 1)
	}
	lex.EachTerm(headings, count)
	lex.EachTerm(text, count)
	return bag
}

// Batch gathers chunks outside a transaction, so that the commit is short.
type Batch struct {
	// First is the number of its first chunk: the index's Next.
	First   uint32
	entries []Entry
	words   postings.Batch
}

// Add appends a chunk and returns its number.
func (b *Batch) Add(e Entry, bag Bag) uint32 {
	chunk := b.First + uint32(len(b.entries))
	e.length = bag.length
	b.entries = append(b.entries, e)
	for i, term := range bag.terms {
		b.words.Add(term, chunk, bag.counts[i])
	}
	return chunk
}

// Write adds a batch to the index.
func (x *Index) Write(b *Batch) {
	if b.First != x.Next() {
		x.tx.Damaged("a batch starts at chunk %d, not %d", b.First, x.Next())
		return
	}
	for _, e := range b.entries {
		x.last++
		x.set(x.last, e)
	}
	x.words.Write(&b.words)
}
