package wiki

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// findDisputes compares anew the claims and sources under each key that a source has brought or taken away.
func (w *writer) findDisputes(ctx context.Context) error {
	const keysPerView = 8192
	stale, err := catalog.Get(w.ledger, func(c *catalog.Catalog) []conflict.Key { return c.Disputes.StaleKeys() })
	if err != nil || len(stale) == 0 {
		return err
	}
	parts := slices.Collect(slices.Chunk(stale, keysPerView))
	var mutex sync.Mutex
	found := map[conflict.Key][]dispute.Dispute{}
	err = parallel.Each(ctx, len(parts), func(i int) error {
		return w.view(func(c *catalog.Catalog) error {
			changes := c.Disputes.Finder().Changes(parts[i])
			mutex.Lock()
			defer mutex.Unlock()
			maps.Copy(found, changes)
			return nil
		})
	})
	if err != nil {
		return err
	}
	return w.update(func(c *catalog.Catalog) {
		c.Disputes.Set(found)
	})
}
