package wiki

import (
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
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
	err := w.folder.View(func(c *catalog.Catalog) error {
		named, err := files.SourcesUnder(c, prefix)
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
	err = w.folder.View(func(c *catalog.Catalog) error {
		s, err := w.folder.FindSource(c, name)
		if err == nil {
			source, text = describeSource(c, s), c.Sources.Text(s)
		}
		return err
	})
	return source, text, err
}
