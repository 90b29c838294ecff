package page

import (
	"path"
	"strings"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/prose"
)

const descriptionLength = 120

func planSource(c *catalog.Catalog, key string) *catalog.Page {
	s := c.SourceAt(strings.TrimPrefix(key, catalog.SourceKey))
	if s == nil || s.PageKey() != key {
		return nil
	}
	name := strings.TrimPrefix(s.Path, "raw/")
	parts := strings.Split(strings.TrimSuffix(name, path.Ext(name)), "/")
	for i := range parts {
		parts[i] = md.Slug(parts[i])
	}
	p := &catalog.Page{Key: key, Name: "sources/" + strings.Join(parts, "/"), Type: "source", Title: s.Title, Weight: int(s.Last - s.First), Sources: 1}
	if first := c.PassageAt(s, 0); first != nil {
		p.Description = prose.Clip(prose.Unwrap(first.Claim(0).Text()), descriptionLength)
	}
	return p
}

func (w *writer) source() {
	s := w.c.SourceAt(strings.TrimPrefix(w.page.Key, catalog.SourceKey))
	w.sources[s.Path] = true
	w.paragraph(md.Link(md.Escape(s.Path), w.path, s.Path, "") + " makes " + md.Count(s.Claims, "claim") + ".")
	w.writtenLead()
	var chunks []uint32
	for p := range w.c.Passages(s) {
		if len(w.shown) >= claimsShown {
			break
		}
		chunks = append(chunks, p.ID)
		w.quote(p.Claims()...)
	}
	w.writtenClaims()
	w.conflicts(chunks)
	w.related(chunks)
}
