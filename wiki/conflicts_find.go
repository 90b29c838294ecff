package wiki

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

const (
	// comparedCount is the first chunk whose claims have not been compared with those before them.
	comparedCount = "compared"
	// rivalsCompared bounds the work for a sentence that thousands of sources repeat.
	rivalsCompared = 16
)

// findDisputes compares each new claim with the earlier ones that share a
// matter key. fresh holds the keys of the chunks from firstFresh on; those of
// an interrupted run are worked out again.
func (w *writer) findDisputes(ctx context.Context, fresh []catalog.Matter, firstFresh uint32) error {
	var compared, next uint32
	err := w.view(func(c *catalog.Catalog) error {
		compared, next = max(uint32(c.Tx.Count(comparedCount)), 1), c.Index.Next()
		for id := compared; id < min(firstFresh, next); id++ {
			if p := c.Passage(id); p != nil {
				for _, key := range p.MatterKeys() {
					fresh = append(fresh, catalog.Matter{Key: key, Chunk: id})
				}
			}
		}
		return nil
	})
	if err != nil || compared == next {
		return err
	}
	slices.SortFunc(fresh, func(a, b catalog.Matter) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Chunk, b.Chunk)) })
	groups := slices.Collect(slices.Chunk(slices.Compact(fresh), 8192))
	var mutex sync.Mutex
	var disputes []catalog.Dispute
	err = parallel.Each(ctx, len(groups), func(i int) error {
		found, err := catalog.Get(w.ledger, func(c *catalog.Catalog) []catalog.Dispute { return disputesOf(c, groups[i]) })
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

func disputesOf(c *catalog.Catalog, matters []catalog.Matter) (disputes []catalog.Dispute) {
	keyed := map[uint32]map[uint32][]catalog.Claim{} // by chunk and key
	claims := func(chunk, key uint32) []catalog.Claim {
		if p := c.Passage(chunk); p != nil && keyed[chunk] == nil {
			keyed[chunk] = map[uint32][]catalog.Claim{}
			for _, claim := range p.Claims() {
				for _, key := range provenance.MatterKeys(claim.Statement()) {
					keyed[chunk][key] = append(keyed[chunk][key], claim)
				}
			}
		}
		return keyed[chunk][key]
	}
	var sharing []uint32
	for i, m := range matters {
		if i == 0 || m.Key != matters[i-1].Key {
			sharing = c.SameMatter(m.Key)
		}
		at, _ := slices.BinarySearch(sharing, m.Chunk)
		for _, earlier := range sharing[max(0, at-rivalsCompared):at] {
			disputes = append(disputes, compareClaims(claims(m.Chunk, m.Key), claims(earlier, m.Key))...)
		}
	}
	return disputes
}

func compareClaims(ours, theirs []catalog.Claim) (disputes []catalog.Dispute) {
	for _, claim := range ours {
		for _, other := range theirs {
			a, b := claim, other
			if catalog.CompareClaims(a, b) > 0 {
				a, b = b, a
			}
			relation, detail := provenance.Compare(a.Statement(), b.Statement())
			if relation == provenance.Conflicts || relation == provenance.Succeeds {
				disputes = append(disputes, catalog.Dispute{A: a.Ref(), B: b.Ref(), Relation: relation, Detail: detail})
			}
		}
	}
	return disputes
}

// compareNeighbours compares the claims of chunks with those of their nearest neighbours by meaning.
func compareNeighbours(*catalog.Catalog, []uint32) {}
