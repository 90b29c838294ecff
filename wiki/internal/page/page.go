// Package page decides which pages exist and writes their text. Both depend
// only on what the catalog holds, never on the order in which it was filled.
package page

import (
	"strings"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Content is the part of a page that ibid writes.
type Content struct {
	Aliases []string
	// Sources are the paths of the sources that it cites.
	Sources []string
	// Body is markdown, from the title to the last footnote.
	Body string
	// Shown lists the claims that a reader sees on it.
	Shown []catalog.Ref
}

// Plan returns the page that a key should have, or nil.
func Plan(c *catalog.Catalog, key string) *catalog.Page {
	switch {
	case strings.HasPrefix(key, catalog.SourceKey):
		return planSource(c, key)
	case strings.HasPrefix(key, answerKey):
		return planAnswer(c, key)
	}
	return planSubject(c, key)
}

// Render writes a page that Plan returned.
func Render(c *catalog.Catalog, p *catalog.Page) Content {
	w := newWriter(c, p)
	switch {
	case strings.HasPrefix(p.Key, catalog.SourceKey):
		w.source()
	case strings.HasPrefix(p.Key, answerKey):
		w.answer()
	default:
		w.subject()
	}
	return w.content()
}

// Dependents returns the other keys whose pages are out of date whenever this key's is.
func Dependents(c *catalog.Catalog, key string) []string {
	if canonical := c.Canonical(key); canonical != key {
		return []string{canonical}
	}
	return nil
}

// Linking returns the keys of the pages that may link to a key's page, with
// repeats, leaving out those that only chunks from before on lead to.
func Linking(c *catalog.Catalog, key string, before uint32) (keys []string) {
	var chunks []uint32
	if path, ok := strings.CutPrefix(key, catalog.SourceKey); !ok {
		for _, m := range c.Mentions(key) {
			chunks = append(chunks, m.Chunk)
		}
	} else if s := c.SourceAt(path); s != nil {
		for id := s.First; id < s.Last; id++ {
			chunks = append(append(chunks, id), c.ListedBy(id)...)
		}
	}
	for _, id := range chunks {
		if id >= before {
			continue
		}
		if p := c.Passage(id); p != nil {
			keys = append(keys, p.PageKeys()...)
		}
	}
	return keys
}

// Of returns the pages that a claim belongs to, its subjects' first and its source's last.
func Of(c *catalog.Catalog, claim catalog.Claim) (pages []*catalog.Page) {
	seen := map[*catalog.Page]bool{nil: true}
	add := func(p *catalog.Page) {
		if !seen[p] {
			seen[p], pages = true, append(pages, p)
		}
	}
	for s := range claim.Subjects() {
		add(c.PageOf(s.Key))
	}
	add(c.Page(claim.Source().PageKey()))
	return pages
}

// Claims returns all of a page's claims, shown or not, by source and place.
func Claims(c *catalog.Catalog, p *catalog.Page) (claims []catalog.Claim) {
	if path, ok := strings.CutPrefix(p.Key, catalog.SourceKey); ok {
		if s := c.SourceAt(path); s != nil {
			for passage := range c.Passages(s) {
				claims = append(claims, passage.Claims()...)
			}
		}
		return claims
	}
	return subjectClaims(c, p.Key)
}
