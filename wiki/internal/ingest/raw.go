package ingest

import (
	"context"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/provenance/journal"
)

// ListRaw returns the size of each file in raw/, by its path.
func (r *Run) ListRaw(ctx context.Context) (map[string]int, error) {
	var f found
	err := r.findInRaw(ctx, &f, "raw")
	sizes := map[string]int{}
	for _, in := range f.inputs {
		sizes[in.want] = in.size
	}
	return sizes, err
}

// TakeRaw reads and commits some files in raw/, given as listRaw gives them, into an empty ledger. history is the whole journal of versions.
func (r *Run) TakeRaw(ctx context.Context, sizes map[string]int, history journal.History) error {
	var inputs []*input
	for _, path := range slices.Sorted(maps.Keys(sizes)) {
		inputs = append(inputs, &input{name: path, file: r.Path(path), size: sizes[path], want: path, inRaw: true})
	}
	r.plan.history = history
	return r.take(ctx, inputs)
}
