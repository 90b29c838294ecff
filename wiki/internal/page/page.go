// Package page decides which pages exist and writes their text. Both depend
// only on what the catalog holds, never on the order in which it was filled.
package page

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/subject"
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
	case strings.HasPrefix(key, catalog.SectionKey):
		return planSection(c, key)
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
	case strings.HasPrefix(p.Key, catalog.SectionKey):
		w.section()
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

// Of returns the pages that a claim belongs to: its subjects', its section's, and last its source's.
func Of(c *catalog.Catalog, claim catalog.Claim) (pages []*catalog.Page) {
	add := func(p *catalog.Page) {
		if p != nil && !slices.Contains(pages, p) {
			pages = append(pages, p)
		}
	}
	for s := range claim.Subjects() {
		add(c.PageOf(s.Key))
	}
	if isShort(claim.Source()) {
		for _, s := range claim.Passage.Outline.Subjects {
			if s.Home {
				add(c.PageOf(s.Key))
			}
		}
	}
	add(c.Page(claim.Passage.Part().PageKey()))
	add(c.Page(claim.Source().PageKey()))
	return pages
}

// Claims returns all of a page's claims, shown or not, by source and place.
func Claims(c *catalog.Catalog, p *catalog.Page) []catalog.Claim {
	if part := c.Part(p.Key); part != nil {
		first, last := c.ChunksIn(part.Source, part.Span)
		return claimsIn(c, first, last)
	}
	return subjectClaims(c, p.Key)
}

// Main returns up to n of a page's main claims, best first, spread over its sources or its extent.
func Main(c *catalog.Catalog, p *catalog.Page, n int) []catalog.Claim {
	if part := c.Part(p.Key); part != nil {
		return Summary(c, part, n)
	}
	return mainAbout(c, p.Key, n)
}

// pageOf returns the page that a subject of a source leads to, or nil.
func pageOf(c *catalog.Catalog, s *subject.Subject, _ *catalog.Source) *catalog.Page {
	return c.PageOf(s.Key)
}
