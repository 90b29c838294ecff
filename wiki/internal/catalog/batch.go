package catalog

import (
	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/retrieve"
)

// Draft is all that the stores will hold of one source, worked out from that source alone.
type Draft struct {
	*provenance.Draft
	bags []retrieve.Bag // of each passage
	keys dispute.Keys
}

// NewDraft analyses a document. It needs no transaction.
func NewDraft(file journal.Copy, doc *chunk.Document) *Draft {
	d := new(Draft)
	d.Draft = provenance.NewDraft(file, doc, func(read *provenance.Draft) {
		for _, p := range read.Passages {
			d.bags = append(d.bags, retrieve.NewBag(read.Above(p), p.Text))
		}
	})
	d.keys = dispute.KeysOf(d.Draft)
	return d
}

// Batch gathers the drafts of one commit outside any transaction, so that the commit is short.
type Batch struct {
	records *provenance.Batch
	keys    dispute.Batch
	chunks  []retrieve.Chunk
}

// NewBatch starts a batch. No other batch may be written before it.
func (c *Catalog) NewBatch() *Batch { return &Batch{records: c.Corpus.NewBatch()} }

// Add numbers a draft's source and chunks and adds it to the batch.
func (b *Batch) Add(d *Draft) {
	b.records.Add(d.Draft)
	b.keys.Add(d.Source, d.keys)
	for i, p := range d.Passages {
		b.chunks = append(b.chunks, retrieve.Chunk{ID: p.ID, Source: d.Source.ID, Minor: d.Minor(p), Bag: d.bags[i]})
	}
}

// Write stores a batch and owes the pages that it touches.
func (c *Catalog) Write(b *Batch) {
	c.Corpus.Write(b.records)
	c.Disputes.Write(&b.keys)
	c.index().Add = append(c.index().Add, b.chunks...)
}

// Remove takes a source and all that points at it out of every store, and owes the pages that it touched.
func (c *Catalog) Remove(s *provenance.Source) {
	var owed []string
	c.Articles.Drop(s)
	for _, other := range append(c.Neighbours.Drop(s), c.Disputes.Drop(s)...) {
		if other >= s.First && other < s.Last {
			continue
		}
		if p := c.Claims.Passage(other); p != nil {
			owed = append(append(owed, p.PageKeys()...), c.Articles.Citing(other)...)
		}
	}
	c.Owed.Add(owed)
	c.Corpus.Remove(s)
	for id := s.First; id < s.Last; id++ {
		c.index().Remove = append(c.index().Remove, id)
	}
}
