package bert

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/ibid-wiki/ibid/internal/bert/tokenizer"
)

// batchTokens is the size at which a batch takes no more texts.
const batchTokens = 2 * blockRows

// run puts count inputs through the network on every core. encode makes an
// input; finish takes its pooled output and reports whether that is a number.
func (m *Model) run(ctx context.Context, count int, encode func(i int) tokenizer.Input, finish func(n *network, i int, pooled []float32) bool) error {
	m.inUse.RLock()
	defer m.inUse.RUnlock()
	if m.weights == nil {
		return fmt.Errorf("model %s is closed", m.name)
	}
	var taken atomic.Int64
	nextBatch := func() (indexes []int, batch []tokenizer.Input) {
		for tokens := 0; tokens < batchTokens; {
			i := int(taken.Add(1)) - 1
			if i >= count {
				break
			}
			in := encode(i)
			indexes, batch, tokens = append(indexes, i), append(batch, in), tokens+len(in.IDs)
		}
		return indexes, batch
	}
	workers, ctx := errgroup.WithContext(ctx)
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() error {
			p := m.passes.Get().(*pass)
			defer m.passes.Put(p)
			for indexes, batch := nextBatch(); len(batch) > 0; indexes, batch = nextBatch() {
				pooled, err := p.run(ctx, batch)
				if err != nil {
					return err
				}
				for j, i := range indexes {
					if !finish(p.network, i, pooled[j]) {
						return fmt.Errorf("model %s gives no number, so its weights are damaged; delete it and fetch it again", m.name)
					}
				}
			}
			return nil
		})
	}
	return workers.Wait()
}
