package wiki

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Source describes a file in raw/.
type Source struct {
	Path   string `json:"path"`
	Title  string `json:"title"`
	Date   string `json:"date,omitempty"`
	Origin string `json:"origin,omitempty"`
	// Commit is that of the git checkout which this version came from.
	Commit string `json:"commit,omitempty"`
	// Version is a hash of the file.
	Version  string `json:"version"`
	Format   string `json:"format"`
	Language string `json:"language,omitempty"`
	// Bytes is the length of its text.
	Bytes  int `json:"bytes"`
	Chunks int `json:"chunks"`
	Claims int `json:"claims"`
	// Page is the path of its page.
	Page string `json:"page"`
}

func describeSource(c *catalog.Catalog, s *provenance.Source) Source {
	source := Source{
		Path: s.Path, Title: s.Title, Date: s.Date, Origin: s.Origin, Commit: s.Commit, Version: s.Hash,
		Format: string(s.Format), Language: s.Language, Bytes: s.Size, Chunks: int(s.Last - s.First), Claims: s.Claims,
	}
	if p := c.Pages.Get(s.PageKey()); p != nil {
		source.Page = p.Path()
	}
	return source
}

// Sources lists the sources that Scope.Source would select by prefix, in order of path.
func (w *Workspace) Sources(prefix string) ([]Source, error) {
	list := []Source{}
	err := w.view(func(c *catalog.Catalog) error {
		named, err := sourcesUnder(c, prefix)
		for _, s := range named {
			list = append(list, describeSource(c, s))
		}
		return err
	})
	return list, err
}

// Text returns a source and the text that its citations count in. name is its
// path, with or without "raw/", its origin, or a file name that only it has.
func (w *Workspace) Text(name string) (source Source, text string, err error) {
	err = w.view(func(c *catalog.Catalog) error {
		s, err := w.findSource(c, name)
		if err == nil {
			source, text = describeSource(c, s), c.Sources.Text(s)
		}
		return err
	})
	return source, text, err
}

// sourcesUnder returns the sources whose path, or failing that whose origin or
// file name, starts with prefix.
func sourcesUnder(c *catalog.Catalog, prefix string) ([]*provenance.Source, error) {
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
		return nil, notFound("no source's path starts with %q; `ibid sources` lists them", prefix)
	}
	return named, nil
}

var errNoSource = errors.New("there is no source")

// findSource returns the one source that a user means by name.
func (w *Workspace) findSource(c *catalog.Catalog, name string) (*provenance.Source, error) {
	slashed := filepath.ToSlash(name)
	onDisk, _ := filepath.Abs(name)
	inside, _ := filepath.Rel(w.dir, onDisk)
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
		return nil, notFound("%w %q; `ibid sources` lists them", errNoSource, name)
	case 1:
		return ending[0], nil
	}
	return nil, notFound("%d sources are called %q, such as %s and %s; give the whole path", len(ending), name, ending[0].Path, ending[1].Path)
}
