package files

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// SourcesUnder returns the sources whose path, or failing that whose origin or
// file name, starts with prefix.
func SourcesUnder(c *catalog.Catalog, prefix string) ([]*provenance.Source, error) {
	named := slices.Collect(c.Sources.Under("raw/" + strings.TrimPrefix(filepath.ToSlash(prefix), "raw/")))
	if len(named) > 0 || prefix == "" {
		return named, nil
	}
	origin, _ := filepath.Abs(prefix)
	for s := range c.Sources.Under("") {
		if s.Under(prefix) || s.Under(origin) {
			named = append(named, s)
		}
	}
	if len(named) == 0 {
		return nil, NotFound("no source's path starts with %q; `ibid sources` lists them", prefix)
	}
	return named, nil
}

var ErrNoSource = errors.New("there is no source")

// FindSource returns the one source that a user means by name.
func (w *Folder) FindSource(c *catalog.Catalog, name string) (*provenance.Source, error) {
	slashed := filepath.ToSlash(name)
	onDisk, _ := filepath.Abs(name)
	inside, _ := filepath.Rel(w.Dir, onDisk)
	for _, s := range []*provenance.Source{
		c.Sources.At(slashed), c.Sources.At("raw/" + slashed), c.Sources.At(filepath.ToSlash(inside)), c.Sources.From(onDisk), c.Sources.From(name),
		c.Sources.At(slashed + chunk.StandInSuffix),
	} {
		if s != nil {
			return s, nil
		}
	}
	var ending []*provenance.Source
	for s := range c.Sources.Under("") {
		if strings.HasSuffix(s.Path, "/"+slashed) || strings.HasSuffix(chunk.OriginalName(s.Path), "/"+slashed) {
			ending = append(ending, s)
		}
	}
	switch len(ending) {
	case 0:
		return nil, NotFound("%w %q; `ibid sources` lists them", ErrNoSource, name)
	case 1:
		return ending[0], nil
	}
	return nil, NotFound("%d sources are called %q, such as %s and %s; give the whole path", len(ending), name, ending[0].Path, ending[1].Path)
}
