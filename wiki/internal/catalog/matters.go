package catalog

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

// staleTable holds lists of the matter keys whose holders have changed since they were last compared.
const staleTable ledger.Table = "stale matters"

// Matter is a place that has a key: a sentence or, for a key of a whole document, its first chunk.
type Matter struct {
	Key   conflict.Key
	Chunk uint32
	// Value hashes what it says. Places with one value cannot disagree, unless that is Mixed.
	Value uint16

	sentence int // or several
}

const (
	// Mixed is the Value of a chunk that has a key twice, with different values.
	Mixed   = 1<<16 - 1
	several = 1<<8 - 1
	// formValues is how many values a source gives one wording before that is a form to fill in, like a line of a log, and no claim.
	formValues = 3
)

// Comparable reports whether the passage's claims can conflict with others. Code, logs and apparatus cannot.
func (p *Passage) Comparable() bool {
	return p.Source.comparable() && !p.Outline.Sections[p.Section].Apparatus
}

func (s *Source) comparable() bool { return s.Format != chunk.SourceCode && path.Ext(s.Path) != ".log" }

// matters returns the keys of the passage's sentences, each sentence's SameWords key first. Rows have none: they belong to their table.
func (p *Passage) matters() (matters []Matter) {
	for i := 0; i < len(p.Pointers) && p.Comparable(); i++ {
		if p.Pointers[i].Kind != chunk.Prose {
			continue
		}
		keys, value := conflict.Keys(p.Claim(i).Statement().Text)
		for _, key := range keys {
			matters = append(matters, Matter{Key: key, Chunk: p.ID, Value: uint16(value % Mixed), sentence: i})
		}
	}
	return matters
}

func (d *Draft) findMatters() {
	d.matters = make([][]Matter, len(d.Passages))
	find := func(i int) error {
		d.matters[i] = d.Passages[i].matters()
		return nil
	}
	if len(d.doc.Text) > large {
		_ = parallel.Each(context.Background(), len(d.Passages), find) // find never fails
	} else {
		for i := range d.Passages {
			_ = find(i)
		}
	}
	dropForms(d.matters)
	value := uint16(ledger.KeyPart(digest(d.Source.Hash, 4), 0) % Mixed)
	for _, key := range newDocument(d.Source, slices.Values(d.Passages)).Keys() {
		d.matters[0] = append(d.matters[0], Matter{Key: key, Value: value})
	}
}

// dropForms takes out the sentences whose wording a source uses with formValues or more values.
func dropForms(byChunk [][]Matter) {
	values := map[conflict.Key][]uint16{}
	for _, matters := range byChunk {
		for _, m := range matters {
			if m.Key.Kind() == conflict.SameWords && len(values[m.Key]) < formValues && !slices.Contains(values[m.Key], m.Value) {
				values[m.Key] = append(values[m.Key], m.Value)
			}
		}
	}
	for i, matters := range byChunk {
		form := -1
		byChunk[i] = slices.DeleteFunc(matters, func(m Matter) bool {
			if len(values[m.Key]) == formValues {
				form = m.sentence
			}
			return m.sentence == form
		})
	}
}

// addMatters posts each key of a chunk once, with its Value and then a byte for its sentence.
func (b *Batch) addMatters(chunk uint32, matters []Matter) {
	for _, m := range matters {
		posted := m
		for _, other := range matters {
			if other.Key == m.Key && other.sentence != m.sentence {
				if posted.sentence = several; other.Value != m.Value {
					posted.Value = Mixed
				}
			}
		}
		b.names.Add(matterTerm+string(ledger.Key(uint32(m.Key))), chunk, uint32(posted.Value)<<8|uint32(min(posted.sentence, several)))
		b.matterKeys = append(b.matterKeys, uint32(m.Key))
	}
}

// SameMatter returns the places that have a key, in order of chunk.
func (c *Catalog) SameMatter(key conflict.Key) (matters []Matter) {
	for _, p := range c.names.Lookup(matterTerm + string(ledger.Key(uint32(key)))) {
		matters = append(matters, Matter{Key: key, Chunk: p.Chunk, Value: uint16(p.Value >> 8), sentence: int(p.Value & several)})
	}
	return matters
}

// ClaimsOf returns the claims at a place that SameMatter returned, and the Value of each.
func (c *Catalog) ClaimsOf(m Matter) (claims []Claim, values []uint16) {
	if claim, ok := c.Claim(Ref{m.Chunk, uint32(m.sentence)}); ok && m.sentence != several {
		return []Claim{claim}, []uint16{m.Value}
	}
	if p := c.Passage(m.Chunk); p != nil {
		for _, own := range remember(c.matters, p.ID, p.matters) {
			if own.Key == m.Key {
				claims, values = append(claims, p.Claim(own.sentence)), append(values, own.Value)
			}
		}
	}
	return claims, values
}

func (c *Catalog) markStale(keys []uint32) {
	if len(keys) > 0 {
		slices.Sort(keys)
		c.Tx.Put(staleTable, ledger.Key(uint32(c.Tx.AddCount("stale lists", 1))), ledger.Key(slices.Compact(keys)...))
	}
}

// dropMatters marks the keys of a source that is about to go, since those who share them may then be compared otherwise.
func (c *Catalog) dropMatters(s *Source) {
	var keys []uint32
	for p := range c.Passages(s) {
		for _, m := range p.matters() {
			keys = append(keys, uint32(m.Key))
		}
	}
	for _, key := range c.Document(s).Keys() {
		keys = append(keys, uint32(key))
	}
	c.markStale(keys)
}

// StaleMatters returns, sorted, the keys whose holders have changed since the last Compared.
func (c *Catalog) StaleMatters() []conflict.Key {
	keys := map[conflict.Key]bool{}
	for _, list := range c.Tx.From(staleTable, nil) {
		for i := range len(list) / 4 {
			keys[conflict.Key(ledger.KeyPart(list, i))] = true
		}
	}
	return slices.Sorted(maps.Keys(keys))
}

// Compared records that the disputes under every key are up to date.
func (c *Catalog) Compared() { c.Tx.Drop(staleTable) }
