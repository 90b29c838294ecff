package files

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance"
)

// InTurn runs steps until one fails.
func InTurn(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// NameFiles names the first of some files and counts the rest.
func NameFiles(paths []string) string { return display.AndOthers(paths[0], len(paths), "file") }

// NameSources names the first of the sources and counts the rest.
func NameSources(sources []*provenance.Source) string {
	return display.AndOthers(sources[0].Path, len(sources), "source")
}

// SortedSet sorts a copy of list without repeats. It is never nil, so that JSON shows [].
func SortedSet(list []string) []string {
	return slices.Compact(append([]string{}, slices.Sorted(slices.Values(list))...))
}
