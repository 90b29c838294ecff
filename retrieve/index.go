// Package retrieve finds chunks: by keywords with BM25, by meaning with
// chromem-go, and by both.
//
// An Index lives in a ledger transaction and serves package wiki; programs that
// embed ibid search through that package.
package retrieve

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/postings"
	"github.com/ibid-wiki/ibid/internal/row"
)

// What ranking needs to know of every chunk is kept in one array, so that no
// search decodes a record per candidate. It is stored in blocks, keyed by block
// number, of little-endian entries:
//
//	source uint32, order uint32, vector slot uint32, terms uint16, minor uint8
//
// A removed chunk is all zeros.
const (
	entrySize    = 15
	blockEntries = 135 // two blocks fill a 4 KB page
)

const entryTable ledger.Table = "chunks"

// Entry is what the index knows of a chunk.
type Entry struct {
	Source uint32
	// Order is a hash of the source's path. It breaks ties the same way
	// whatever the order of ingest.
	Order uint32
	// Minor marks tests, generated code, tables of contents and the like, which rank lower.
	Minor bool

	slot   uint32 // its place in the vector file, from 1; 0 if it has none
	length int
}

// Index is the chunk index within one transaction. Chunks are numbered from 1
// and a number is never used twice.
type Index struct {
	tx     *ledger.Tx
	words  *postings.Index
	looked map[string]*Term // a walk asks for the same terms again and again
	blocks [][]byte
	dirty  map[uint32]bool
	allow  func(source uint32) bool

	last            uint32
	chunks, terms   int
	embedded        int
	vectorFile      string // identity of the file that the slots refer to
	highestSlotUsed uint32
}

const summaryTable ledger.Table = "index"

func (x *Index) fields(c *row.Coder) {
	row.Uint(c, &x.last)
	row.Uint(c, &x.chunks)
	row.Uint(c, &x.terms)
	row.Uint(c, &x.embedded)
	row.String(c, &x.vectorFile)
	row.Uint(c, &x.highestSlotUsed)
}

// Open returns the index of a transaction. After changing it, call Save.
func Open(tx *ledger.Tx) *Index {
	x := &Index{tx: tx, looked: map[string]*Term{}, dirty: map[uint32]bool{}}
	tx.Load(summaryTable, []byte("summary"), row.Func(x.fields))
	x.words = postings.Open(tx, "words", x.Has)
	return x
}

// Save writes the index's changes to its transaction.
func (x *Index) Save() {
	for n := range x.blocks {
		if x.dirty[uint32(n)] {
			x.tx.Put(entryTable, ledger.Key(uint32(n)), x.blocks[n])
		}
	}
	x.tx.Store(summaryTable, []byte("summary"), row.Func(x.fields))
}

// Size returns how many chunks there are, and how many of them have a vector.
func (x *Index) Size() (chunks, embedded int) { return x.chunks, x.embedded }

// Next returns the number that the next chunk will get.
func (x *Index) Next() uint32 { return x.last + 1 }

// Restrict limits searches to the sources that allow accepts; nil lifts the limit.
func (x *Index) Restrict(allow func(source uint32) bool) { x.allow = allow }

// Allows reports whether a chunk exists and passes Restrict.
func (x *Index) Allows(chunk uint32) bool {
	source := binary.LittleEndian.Uint32(x.bytes(chunk))
	return source != 0 && (x.allow == nil || x.allow(source))
}

var emptyBlock [blockEntries * entrySize]byte

func (x *Index) bytes(chunk uint32) []byte {
	if chunk > x.last {
		return emptyBlock[:entrySize]
	}
	n := int(chunk / blockEntries)
	if n >= len(x.blocks) {
		x.blocks = append(x.blocks, make([][]byte, n+1-len(x.blocks))...)
	}
	if x.blocks[n] == nil {
		if x.blocks[n] = x.tx.Get(entryTable, ledger.Key(uint32(n))); len(x.blocks[n]) != len(emptyBlock) {
			x.blocks[n] = emptyBlock[:]
		}
	}
	return x.blocks[n][chunk%blockEntries*entrySize:][:entrySize]
}

// Has reports whether a chunk exists.
func (x *Index) Has(chunk uint32) bool {
	if x.chunks == int(x.last) { // none was ever removed, which saves a look for each posting
		return chunk != 0 && chunk <= x.last
	}
	return binary.LittleEndian.Uint32(x.bytes(chunk)) != 0
}

// lengthOf is the part of Entry that BM25 needs.
func (x *Index) lengthOf(chunk uint32) (terms uint16, minor bool) {
	b := x.bytes(chunk)
	return binary.LittleEndian.Uint16(b[12:]), b[14] != 0
}

// Entry returns a chunk's entry, which is zero if there is no such chunk.
func (x *Index) Entry(chunk uint32) Entry {
	b, le := x.bytes(chunk), binary.LittleEndian
	return Entry{Source: le.Uint32(b), Order: le.Uint32(b[4:]), slot: le.Uint32(b[8:]), length: int(le.Uint16(b[12:])), Minor: b[14] != 0}
}

// All yields the chunks that pass Restrict, in order.
func (x *Index) All() iter.Seq2[uint32, Entry] {
	return func(yield func(uint32, Entry) bool) {
		for chunk := uint32(1); chunk <= x.last; chunk++ {
			if e := x.Entry(chunk); e.Source != 0 && (x.allow == nil || x.allow(e.Source)) && !yield(chunk, e) {
				return
			}
		}
	}
}

func (x *Index) set(chunk uint32, e Entry) {
	x.tally(x.Entry(chunk), -1)
	if n := chunk / blockEntries; !x.dirty[n] {
		x.blocks[n], x.dirty[n] = slices.Clone(x.blocks[n]), true
	}
	e.length = min(e.length, math.MaxUint16)
	b, le := x.bytes(chunk), binary.LittleEndian
	le.PutUint32(b, e.Source)
	le.PutUint32(b[4:], e.Order)
	le.PutUint32(b[8:], e.slot)
	le.PutUint16(b[12:], uint16(e.length))
	if b[14] = 0; e.Minor {
		b[14] = 1
	}
	x.tally(e, +1)
}

func (x *Index) tally(e Entry, sign int) {
	if e.Source != 0 {
		x.chunks += sign
		x.terms += sign * e.length
	}
	if e.slot != 0 {
		x.embedded += sign
	}
}

// Remove takes a chunk out of the index.
func (x *Index) Remove(chunk uint32) {
	if x.Has(chunk) {
		x.set(chunk, Entry{})
	}
}

// Settle merges what recent commits added. With purge, it also drops every
// term of removed chunks, at the cost of rewriting all the lists.
func (x *Index) Settle(purge bool) {
	if purge {
		x.words.Purge()
	} else {
		x.words.Settle()
	}
}
