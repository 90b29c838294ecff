package wiki

import (
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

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
		s, err := w.folder.FindSource(c, name)
		if err != nil {
			return err
		}
		span, line, claims := c.Claims.Around(s, start, end)
		*e = Excerpt{Source: describeSource(c, s), Text: c.Sources.Slice(s, span), Start: span.Start, End: span.End, Line: line, Sentences: provenance.CiteAll(claims)}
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
