package wiki

import (
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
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

func describeSource(dir *directory.Pages, s *provenance.Source) Source {
	source := Source{
		Path: s.Path, Title: s.Title, Date: s.Date, Origin: s.Origin, Commit: s.Commit, Version: s.Hash,
		Format: string(s.Format), Language: s.Language, Bytes: s.Size, Chunks: int(s.Last - s.First), Claims: s.Claims,
	}
	if p := dir.Get(s.PageKey()); p != nil {
		source.Page = p.Path()
	}
	return source
}

// Sources lists the sources that Scope.Source would select by prefix, in order of path.
func (w *Workspace) Sources(prefix string) ([]Source, error) {
	list := []Source{}
	err := w.folder.View(func(c *catalog.Catalog) error {
		named, err := files.SourcesUnder(c.Sources, prefix)
		list = lists.Map(named, func(s *provenance.Source) Source { return describeSource(c.Pages, s) })
		return err
	})
	return list, err
}

// Text returns a source and the text that its citations count in. name is its
// path, with or without "raw/", its origin, or a file name that only it has.
func (w *Workspace) Text(name string) (source Source, text string, err error) {
	err = w.folder.View(func(c *catalog.Catalog) error {
		s, err := w.folder.FindSource(c.Sources, name)
		if err == nil {
			source, text = describeSource(c.Pages, s), c.Sources.Text(s)
		}
		return err
	})
	return source, text, err
}

// Excerpt is a stretch of a source's text. Excerpts of adjoining ranges adjoin.
type Excerpt struct {
	Source Source `json:"source"`
	// Text is bytes Start to End, and begins on Line.
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Line  int    `json:"line"`
	// Sentences are the claims that the source makes there.
	Sentences []Citation `json:"sentences"`
}

// Excerpt returns the whole passages that hold bytes start to end of a source's
// text, without reading the rest of it. name is as for Text.
func (w *Workspace) Excerpt(name string, start, end int) (*Excerpt, error) {
	if start < 0 || end < start {
		return nil, files.Invalid("%d to %d is not a range of bytes", start, end)
	}
	e := &Excerpt{Line: 1, Sentences: []Citation{}}
	return e, w.folder.View(func(c *catalog.Catalog) error {
		s, err := w.folder.FindSource(c.Sources, name)
		if err != nil {
			return err
		}
		span, line, claims := c.Claims.Around(s, start, end)
		*e = Excerpt{Source: describeSource(c.Pages, s), Text: c.Sources.Slice(s, span), Start: span.Start, End: span.End, Line: line, Sentences: provenance.CiteAll(claims)}
		return nil
	})
}

// Cite completes places as a page's footnotes give them: a Source, with a Line,
// a Page or a Quote, whose spacing and marks may differ from the source's. Each
// becomes the exact citation of the sentences there. A place that no sentence
// matches comes back as it was, with an End of zero.
func (w *Workspace) Cite(places []Citation) ([]Citation, error) {
	return catalog.Get(w.folder.Ledger, func(c *catalog.Catalog) []Citation { return c.Claims.Cite(places) })
}
