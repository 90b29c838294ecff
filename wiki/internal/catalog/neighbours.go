package catalog

import (
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/retrieve"
)

// A chunk's neighbours are the few chunks nearest to it in the vector index.
const maxNeighbours = 4

const neighbourTable ledger.Table = "neighbours" // chunk: its neighbours, nearest first

func neighbourRecord(hits *[]retrieve.Hit) row.Func {
	return func(c *row.Coder) {
		row.List(c, hits, func(hit *retrieve.Hit) {
			thousandths := int(hit.Score*1000 + 0.5)
			row.Uint(c, &hit.Chunk)
			row.Uint(c, &thousandths)
			hit.Score = float64(thousandths) / 1000
		})
	}
}

// Neighbours returns the chunks nearest in meaning to a chunk, with their cosines.
func (c *Catalog) Neighbours(chunk uint32) (live []retrieve.Hit) {
	var hits []retrieve.Hit
	c.Tx.Load(neighbourTable, ledger.Key(chunk), neighbourRecord(&hits))
	for _, hit := range hits {
		if c.Index.Has(hit.Chunk) {
			live = append(live, hit)
		}
	}
	return live
}

// AddNeighbour offers a chunk a neighbour and reports whether it was near enough to keep.
func (c *Catalog) AddNeighbour(chunk uint32, near retrieve.Hit) bool {
	hits := c.Neighbours(chunk)
	for _, hit := range hits {
		if hit.Chunk == near.Chunk {
			return false
		}
	}
	if len(hits) == maxNeighbours && hits[maxNeighbours-1].Score >= near.Score {
		return false
	}
	hits = append(hits, near)
	retrieve.Sort(hits)
	hits = hits[:min(len(hits), maxNeighbours)]
	c.Tx.Store(neighbourTable, ledger.Key(chunk), neighbourRecord(&hits))
	c.Tx.Put(listedTable, ledger.Key(near.Chunk, chunk), []byte{})
	return true
}

// listedTable holds (neighbour, chunk) for each time that a chunk took a
// neighbour, so that removing the neighbour finds the pages that quote it.
const listedTable ledger.Table = "listed by"

// ListedBy returns the chunks that have, or once had, a chunk as a neighbour.
func (c *Catalog) ListedBy(chunk uint32) (others []uint32) {
	for key := range c.Tx.Scan(listedTable, ledger.Key(chunk)) {
		others = append(others, ledger.KeyPart(key, 1))
	}
	return others
}

func (c *Catalog) dropNeighbours(chunk uint32) []uint32 {
	others := c.ListedBy(chunk)
	for _, hit := range c.Neighbours(chunk) {
		c.Tx.Delete(listedTable, ledger.Key(hit.Chunk, chunk))
	}
	c.Tx.DeletePrefix(listedTable, ledger.Key(chunk))
	c.Tx.Delete(neighbourTable, ledger.Key(chunk))
	return others
}

// Chunks that have a vector but no neighbours yet wait in lists, keyed by their first chunk.
const unlocatedTable ledger.Table = "unlocated"

// AwaitNeighbours records that these chunks' neighbours are still to be found.
func (c *Catalog) AwaitNeighbours(chunks []uint32) {
	if len(chunks) > 0 {
		key := ledger.Key(chunks[0])
		c.Tx.Put(unlocatedTable, key, slices.Concat(c.Tx.Get(unlocatedTable, key), ledger.Key(chunks...)))
	}
}

// NextUnlocated returns one list given to AwaitNeighbours, or nil.
func (c *Catalog) NextUnlocated() (chunks []uint32) {
	_, list := c.Tx.Seek(unlocatedTable, ledger.Key(0))
	for i := range len(list) / 4 {
		chunks = append(chunks, ledger.KeyPart(list, i))
	}
	return chunks
}

// Located forgets a list that NextUnlocated returned.
func (c *Catalog) Located(chunks []uint32) { c.Tx.Delete(unlocatedTable, ledger.Key(chunks[0])) }

// ForgetNeighbours drops what was found with vectors that these chunks no
// longer have, and owes the pages that showed it.
func (c *Catalog) ForgetNeighbours(chunks []uint32) {
	var owed []string
	for _, chunk := range chunks {
		if p := c.Passage(chunk); p != nil && len(c.Neighbours(chunk)) > 0 {
			owed = append(owed, p.PageKeys()...)
			c.Tx.Delete(neighbourTable, ledger.Key(chunk))
			delete(c.passages, chunk)
		}
	}
	c.Owe(owed)
}
