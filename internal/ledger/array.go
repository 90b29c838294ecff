package ledger

import (
	"maps"
	"slices"
)

// arrayBlock is how many items are stored under one key.
const arrayBlock = 128

// Array is a table of items of one size, by number, for what is read too often to decode
// as a record. An item that was never set is all zeros. After changing one, call Save.
type Array struct {
	tx     *Tx
	table  Table
	size   int
	blocks [][]byte
	dirty  map[uint32]bool
}

// Array opens a table whose items have size bytes.
func (tx *Tx) Array(t Table, size int) *Array {
	return &Array{tx: tx, table: t, size: size, dirty: map[uint32]bool{}}
}

// Get returns an item, which must not be changed.
func (a *Array) Get(i uint32) []byte {
	n := int(i / arrayBlock)
	if n >= len(a.blocks) || a.blocks[n] == nil {
		a.load(n)
	}
	return a.blocks[n][int(i%arrayBlock)*a.size:][:a.size]
}

func (a *Array) load(n int) {
	if n >= len(a.blocks) {
		a.blocks = append(a.blocks, make([][]byte, n+1-len(a.blocks))...)
	}
	if a.blocks[n] = a.tx.Get(a.table, Key(uint32(n))); len(a.blocks[n]) != arrayBlock*a.size {
		a.blocks[n] = make([]byte, arrayBlock*a.size)
	}
}

// Edit returns an item to be changed in place.
func (a *Array) Edit(i uint32) []byte {
	if n := i / arrayBlock; !a.dirty[n] {
		a.Get(i)
		a.blocks[n], a.dirty[n] = slices.Clone(a.blocks[n]), true
	}
	return a.Get(i)
}

// Save writes the changes to the transaction.
func (a *Array) Save() {
	for _, n := range slices.Sorted(maps.Keys(a.dirty)) {
		a.tx.Put(a.table, Key(n), a.blocks[n])
	}
	clear(a.dirty)
}
