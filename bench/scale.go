package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ibid-wiki/ibid/bench/internal/scale"
	"github.com/ibid-wiki/ibid/wiki"
)

// ScaleOptions says what Scale measures.
type ScaleOptions struct {
	// Program is the ibid executable to measure.
	Program string
	// Sizes are numbers of sources; none means 1,000, 10,000 and 100,000.
	Sizes []int
	// Text are corpus.jsonl files, books, code and folders of them. Synthetic sources follow when they run out.
	Text []string
	Seed uint64
	// Embedder is as in wiki.Options, except that empty means none.
	Embedder string
	// Dir is where the work is done, in a folder that is then removed. Empty means the user's cache folder.
	Dir      string
	Progress func(wiki.Progress)
}

// Scale measures the time, memory, disk and model tokens of workspaces of several sizes.
func Scale(ctx context.Context, options ScaleOptions) (*Report, error) {
	sizes := slices.Compact(slices.Sorted(slices.Values(options.Sizes)))
	if len(sizes) == 0 {
		sizes = []int{1000, 10_000, 100_000}
	} else if sizes[0] < 1 {
		return nil, invalid("a size must be at least 1 source, not %d", sizes[0])
	}
	common := Options{Options: wiki.Options{CacheDir: options.Dir, Progress: options.Progress}}
	if err := common.complete(); err != nil {
		return nil, err
	}
	top, err := filepath.Abs(common.CacheDir)
	if err == nil {
		err = os.MkdirAll(top, 0o755)
	}
	plan := scale.Plan{Program: options.Program, Sizes: sizes, Text: options.Text, Embedder: cmp.Or(options.Embedder, "none"), Seed: options.Seed, Progress: common.Progress}
	if err == nil {
		plan.Dir, err = os.MkdirTemp(top, "scale-")
	}
	if err != nil {
		return nil, fmt.Errorf("make a folder to work in: %w; choose another with --cache", err)
	}
	defer os.RemoveAll(plan.Dir)
	result, err := plan.Run(ctx)
	if err != nil {
		return nil, err
	}
	result.Machine = machine()
	return &Report{result, result.Document()}, nil
}
