// Package catalog reads and writes the wiki's records in the ledger: sources,
// their passages and subjects, pages, and the links among them.
//
// A Catalog lasts for one transaction and serves one goroutine. The sources,
// passages and claims that it returns are copies and outlive it.
package catalog

import (
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/postings"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/retrieve"
)

// Catalog is the wiki's state within one transaction.
type Catalog struct {
	Tx    *ledger.Tx
	Index *retrieve.Index

	names    *postings.Index
	sources  map[uint32]*Source
	outlines map[uint32]*Outline
	code     map[uint32]*Code
	passages map[uint32]*Passage
	pages    map[string]*Page
	same     map[string]string
	derived  map[any]any
	matters  map[uint32][]Matter

	documents map[uint32]*conflict.Document
}

func open(tx *ledger.Tx) *Catalog {
	c := &Catalog{
		Tx: tx, Index: retrieve.Open(tx),
		sources: map[uint32]*Source{}, outlines: map[uint32]*Outline{}, code: map[uint32]*Code{}, passages: map[uint32]*Passage{},
		pages: map[string]*Page{}, same: map[string]string{}, derived: map[any]any{}, matters: map[uint32][]Matter{},
		documents: map[uint32]*conflict.Document{},
	}
	c.names = postings.Open(tx, "names", c.Index.Has)
	return c
}

// View runs read in a read-only transaction. Keep it short, as a writer waits
// for it, and never call a model, an embedder or another transaction inside.
func View(file ledger.File, read func(*Catalog) error) error {
	return file.View(func(tx *ledger.Tx) error { return read(open(tx)) })
}

// Get is View for a function that returns a value and fails only through its transaction.
func Get[T any](file ledger.File, read func(*Catalog) T) (value T, err error) {
	err = View(file, func(c *Catalog) error {
		value = read(c)
		return nil
	})
	return value, err
}

// Update runs write in a transaction. The caller must be the workspace's writer.
func Update(file ledger.File, write func(*Catalog) error) error {
	return file.Update(func(tx *ledger.Tx) error {
		c := open(tx)
		if err := write(c); err != nil {
			return err
		}
		c.Index.Save()
		return nil
	})
}

// Settle merges the postings that recent commits added. With purge it also
// drops every trace of removed chunks from them.
func (c *Catalog) Settle(purge bool) {
	c.Index.Settle(purge)
	if purge {
		c.names.Purge()
	} else {
		c.names.Settle()
	}
}

// remember returns cache[key], loading it once.
func remember[K comparable, V any](cache map[K]V, key K, load func() V) V {
	value, ok := cache[key]
	if !ok {
		value = load()
		cache[key] = value
	}
	return value
}
