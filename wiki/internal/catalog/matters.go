package catalog

import (
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
)

// Matter is a key from provenance.MatterKeys and a chunk that has it.
type Matter struct {
	Key, Chunk uint32

	sentence int // -1 if several have it
}

func (b *Batch) addMatters(chunk uint32, matters []Matter) {
	for _, m := range matters {
		if slices.ContainsFunc(matters, func(other Matter) bool { return other.Key == m.Key && other.sentence != m.sentence }) {
			m.sentence = -1
		}
		b.names.Add(matterTerm+string(ledger.Key(m.Key)), chunk, uint32(m.sentence+1))
		b.Matters = append(b.Matters, Matter{Key: m.Key, Chunk: chunk})
	}
}

// SameMatter returns where a key from provenance.MatterKeys occurs, in order of chunk.
func (c *Catalog) SameMatter(key uint32) (matters []Matter) {
	for _, p := range c.names.Lookup(matterTerm + string(ledger.Key(key))) {
		matters = append(matters, Matter{Key: key, Chunk: p.Chunk, sentence: int(p.Value) - 1})
	}
	return matters
}

// ClaimsOf returns the claims that have a matter which SameMatter returned.
func (c *Catalog) ClaimsOf(m Matter) (claims []Claim) {
	if claim, ok := c.Claim(Ref{m.Chunk, uint32(m.sentence)}); ok && m.sentence >= 0 {
		return []Claim{claim}
	}
	if p := c.Passage(m.Chunk); p != nil {
		for _, own := range remember(c.matters, p.ID, p.Matters) {
			if own.Key == m.Key {
				claims = append(claims, p.Claim(own.sentence))
			}
		}
	}
	return claims
}
