package wiki

import (
	"context"
	"slices"
	"sync"

	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/dispute"
)

// findDisputes compares anew the claims and sources under each key that a source has brought or taken away.
func (w *writer) findDisputes(ctx context.Context) error {
	const keysPerView = 8192
	stale, err := catalog.Get(w.ledger, (*catalog.Catalog).StaleMatters)
	if err != nil || len(stale) == 0 {
		return err
	}
	parts := slices.Collect(slices.Chunk(stale, keysPerView))
	var mutex sync.Mutex
	found := map[conflict.Key][]catalog.Dispute{}
	err = parallel.Each(ctx, len(parts), func(i int) error {
		return w.view(func(c *catalog.Catalog) error {
			finder := dispute.NewFinder(c)
			for _, key := range parts[i] {
				if disputes := finder.Find(key); len(disputes) > 0 || c.HasDisputes(key) {
					mutex.Lock()
					found[key] = disputes
					mutex.Unlock()
				}
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	return w.update(func(c *catalog.Catalog) {
		c.SetDisputes(found)
		c.Compared()
	})
}
