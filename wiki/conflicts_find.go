package wiki

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/dispute"
)

// comparedCount is the first chunk whose claims have not been compared with those before them.
const comparedCount = "compared"

// findDisputes compares each new claim with the earlier ones that share a
// matter key. fresh holds the keys of the chunks from firstFresh on; those of
// an interrupted run are worked out again.
func (w *writer) findDisputes(ctx context.Context, fresh []catalog.Matter, firstFresh uint32) error {
	var compared, next uint32
	err := w.view(func(c *catalog.Catalog) error {
		compared, next = max(uint32(c.Tx.Count(comparedCount)), 1), c.Index.Next()
		for id := compared; id < min(firstFresh, next); id++ {
			if p := c.Passage(id); p != nil {
				for _, m := range p.Matters() {
					fresh = append(fresh, catalog.Matter{Key: m.Key, Chunk: id})
				}
			}
		}
		return nil
	})
	if err != nil || compared == next {
		return err
	}
	slices.SortFunc(fresh, func(a, b catalog.Matter) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Chunk, b.Chunk)) })
	var groups [][]catalog.Matter
	for len(fresh) > 0 {
		n := min(len(fresh), 8192)
		for n < len(fresh) && fresh[n].Key == fresh[n-1].Key { // one matter is one group's work
			n++
		}
		groups, fresh = append(groups, fresh[:n]), fresh[n:]
	}
	var mutex sync.Mutex
	var disputes []catalog.Dispute
	err = parallel.Each(ctx, len(groups), func(i int) error {
		found, err := catalog.Get(w.ledger, func(c *catalog.Catalog) []catalog.Dispute { return dispute.Find(c, groups[i]) })
		mutex.Lock()
		defer mutex.Unlock()
		disputes = append(disputes, found...)
		return err
	})
	if err != nil {
		return err
	}
	return w.update(func(c *catalog.Catalog) {
		for _, d := range disputes {
			c.AddDispute(d)
		}
		c.Tx.SetCount(comparedCount, int(next))
	})
}

// compareNeighbours compares the claims of chunks with those of their nearest neighbours by meaning.
func compareNeighbours(c *catalog.Catalog, chunks []uint32) {
	for _, d := range dispute.AmongNeighbours(c, chunks) {
		c.AddDispute(d)
	}
}
