package catalog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/postings"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
)

// Batch gathers the drafts of one commit outside any transaction.
type Batch struct {
	drafts     []*Draft
	nextSource uint32
	nextChunk  uint32
	chunks     retrieve.Batch
	names      postings.Batch
	best       map[int]Mention // of one passage, by subject
	matterKeys []uint32
}

// NewBatch starts a batch. No other batch may be written before it.
func (c *Catalog) NewBatch() *Batch {
	first := c.Index.Next()
	return &Batch{nextSource: uint32(c.Tx.Count("last source")) + 1, nextChunk: first, chunks: retrieve.Batch{First: first}, best: map[int]Mention{}}
}

// Add numbers a draft's source and chunks and adds it to the batch.
func (b *Batch) Add(d *Draft) {
	s := d.Source
	s.ID, s.First, s.Last = b.nextSource, b.nextChunk, b.nextChunk+uint32(len(d.Passages))
	b.nextSource, b.nextChunk = s.ID+1, s.Last
	b.drafts = append(b.drafts, d)
	if len(d.Passages) == 0 {
		return
	}
	b.addNames(d)
	order := ledger.KeyPart(digest(s.Path, 4), 0)
	for i, p := range d.Passages {
		minor := d.doc.Code != nil && d.doc.Code.Secondary || d.Outline.Sections[p.Section].Apparatus
		p.ID = b.chunks.Add(retrieve.Entry{Source: s.ID, Order: order, Minor: minor}, d.bags[i])
		b.addMentions(p)
		for _, id := range d.ids[i] {
			b.names.Add(claimTerm+id, p.ID, 1)
		}
		b.addMatters(p.ID, d.matters[i])
	}
}

// addNames posts, at a source's first chunk, what it is about and the other names that it uses.
func (b *Batch) addNames(d *Draft) {
	first := d.Source.First
	for i, s := range d.Outline.Subjects {
		if s.Home {
			b.names.Add(homeTerm+s.Key, first, 1)
			for _, alias := range d.Outline.Aliases {
				b.names.Add(declaredTerm+subject.Key(alias), first, uint32(i))
			}
		}
		if !s.Notable && !s.Home {
			continue
		}
		for _, alias := range append([]string{s.Title}, s.Aliases...) {
			if key := subject.Key(alias); key != s.Key {
				b.names.Add(aliasTerm+key, first, uint32(i))
			}
		}
	}
}

func (b *Batch) addMentions(p *Passage) {
	best := b.best
	clear(best)
	for _, pointer := range p.Pointers {
		for _, about := range pointer.About {
			m := best[about.Subject]
			best[about.Subject] = Mention{Rank: max(m.Rank, about.Rank), Role: max(m.Role, subject.Role(about.Role))}
		}
	}
	if p.ID == p.Source.First { // a source speaks of its home even if no sentence names it
		for i, s := range p.Outline.Subjects {
			if _, named := best[i]; s.Home && !named {
				best[i] = Mention{Rank: 1}
			}
		}
	}
	for i, m := range best {
		s := &p.Outline.Subjects[i]
		m.Notable, m.Home, m.Unsure = s.Notable, s.Home, s.Unsure
		b.names.Add(mentionTerm+s.Key, p.ID, m.pack())
	}
}

// Write stores a batch and owes the pages that it touches.
func (c *Catalog) Write(b *Batch) {
	var owed []string
	for _, d := range b.drafts {
		s := d.Source
		c.Tx.Store(sourceTable, ledger.Key(s.ID), s)
		c.storeShared(outlineTable, s.ID, d.Outline)
		if d.doc.Code != nil {
			c.storeShared(codeTable, s.ID, &Code{Code: *d.doc.Code})
		}
		provenance.StoreText(c.Tx, s.ID, d.doc.Text)
		for _, p := range d.Passages {
			stored := provenance.Passage{Span: p.Span, Source: s.ID, Section: p.Section, Pointers: p.Pointers}
			stored.Store(c.Tx, p.ID)
		}
		for _, l := range s.lookups() {
			c.Tx.Put(l.table, l.key, l.value)
		}
		c.tally(s, d.Outline, +1)
		owed = append(owed, pageKeys(s, d.Outline)...)
	}
	c.Tx.SetCount("last source", int(b.nextSource)-1)
	c.Index.Write(&b.chunks)
	c.names.Write(&b.names)
	c.markStale(b.matterKeys)
	c.Owe(owed)
}

type lookup struct {
	table      ledger.Table
	key, value []byte
}

// lookups are the entries by which a source is found.
func (s *Source) lookups() []lookup {
	id := ledger.Key(s.ID)
	entries := []lookup{
		{pathTable, []byte(strings.ToLower(s.Path)), id},
		{hashTable, slices.Concat(digest(s.Hash, 4), id), []byte{}},
	}
	if s.Origin != "" {
		entries = append(entries, lookup{originTable, digest(s.Origin, 8), id})
	}
	return entries
}

func (c *Catalog) tally(s *Source, o *Outline, sign int) {
	c.Tx.AddCount("sources", sign)
	c.Tx.AddCount("claims", sign*s.Claims)
	if len(o.Aliases) > 0 {
		c.Tx.AddCount("declared aliases", sign)
	}
}

// Remove takes a source and all that points at it out of the ledger, and owes the pages that it touched.
func (c *Catalog) Remove(s *Source) {
	outline := c.Outline(s)
	owed := pageKeys(s, outline)
	c.dropMatters(s)
	for id := s.First; id < s.Last; id++ {
		for _, other := range append(c.dropNeighbours(id), c.dropDisputes(id)...) {
			if other >= s.First && other < s.Last {
				continue
			}
			if p := c.Passage(other); p != nil {
				owed = append(owed, p.PageKeys()...)
			}
		}
	}
	owed = append(owed, c.dropWritten(s)...)
	for id := s.First; id < s.Last; id++ {
		c.Index.Remove(id)
		delete(c.passages, id)
	}
	provenance.Withdraw(c.Tx, s.ID, s.First, s.Last)
	c.Tx.Delete(sourceTable, ledger.Key(s.ID))
	c.deleteShared(outlineTable, s.ID)
	c.deleteShared(codeTable, s.ID)
	for _, l := range s.lookups() {
		if bytes.Equal(c.Tx.Get(l.table, l.key), l.value) {
			c.Tx.Delete(l.table, l.key)
		}
	}
	c.tally(s, outline, -1)
	delete(c.sources, s.ID)
	clear(c.same)
	c.Owe(owed)
}
