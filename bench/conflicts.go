package bench

import (
	"cmp"
	"context"

	"github.com/ibid-wiki/ibid/bench/internal/conflicts"
	"github.com/ibid-wiki/ibid/bench/internal/dataset"
)

const defaultPlants = 100

// Conflicts plants Options.Limit disagreements (100 if it is 0) in a data set's
// corpus, and reports how many are found and what is reported with none planted.
func Conflicts(ctx context.Context, options Options) (*Report, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	set, err := dataset.Builtin()
	if options.Dataset != "" {
		set, err = dataset.Load(options.Dataset)
	}
	if err != nil {
		return nil, err
	}
	if len(set.Docs) == 0 {
		return nil, invalid("%s has no corpus to plant conflicts in; name a folder with corpus.jsonl", options.Dataset)
	}
	result, err := conflicts.Run(ctx, options.lab(), set, cmp.Or(options.Limit, defaultPlants), options.Seed)
	if err != nil {
		return nil, err
	}
	return &Report{result, result.Document()}, nil
}
