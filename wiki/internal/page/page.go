// Package page decides which pages exist and writes their text. Both depend
// only on what the catalog holds, never on the order in which it was filled.
package page

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// Content is the part of a page that ibid writes.
type Content struct {
	Aliases []string
	// Sources has an entry for each footnote, then for each other source that it rests on.
	Sources []pagefile.Source
	// Body is markdown, from the title to the last footnote.
	Body string
	// Shown lists the claims that a reader sees on it.
	Shown []catalog.Ref
	// Unsettled is what its lead or saved answer waits for.
	Unsettled catalog.Unsettled
}

// prefixOf returns what a key has up to its first colon, which tells its kind. A name's key has none.
func prefixOf(key string) string { return key[:strings.IndexByte(key, ':')+1] }

// Plan returns the page that a key should have, or nil.
func Plan(c *catalog.Catalog, key string) *catalog.Page {
	switch prefixOf(key) {
	case catalog.SourceKey:
		return planSource(c, key)
	case catalog.SectionKey:
		return planSection(c, key)
	case catalog.PackageKey:
		return planCode(c, key)
	case importKey, useKey:
		return nil
	case answerKey:
		return planAnswer(c, key)
	case TopicKey:
		if key == OverviewKey {
			return planOverview(c)
		}
		return planTopic(c, key)
	}
	return planSubject(c, key)
}

// Render writes a page that Plan returned. During an ingest a page's source may
// have gone since, and then it has only its title.
func Render(c *catalog.Catalog, p *catalog.Page) Content {
	w := newWriter(c, p)
	switch prefix := prefixOf(p.Key); {
	case prefix == catalog.SourceKey:
		w.source()
	case prefix == catalog.SectionKey:
		w.section()
	case p.Package() != "":
		w.codePackage()
	case prefix == catalog.PackageKey:
		w.codeType()
	case prefix == answerKey:
		w.answer()
	case p.Key == OverviewKey:
		w.overview()
	case prefix == TopicKey:
		w.topic()
	default:
		w.subject()
	}
	return w.content()
}

// Of returns the pages that a claim belongs to: its subjects', its section's, and last its source's.
func Of(c *catalog.Catalog, claim catalog.Claim) (pages []*catalog.Page) {
	add := func(p *catalog.Page) {
		if p != nil && !slices.Contains(pages, p) {
			pages = append(pages, p)
		}
	}
	for s := range claim.PossibleSubjects() {
		add(c.PageOf(s.Key))
	}
	if isShort(claim.Source()) {
		for _, home := range claim.Passage.Outline.Homes() {
			add(c.PageOf(home.Key))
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
	if prefixOf(p.Key) == TopicKey {
		return slices.SortedFunc(slices.Values(Main(c, p, claimsShown)), catalog.CompareClaims)
	}
	return subjectClaims(c, p.Key)
}

// Main returns up to n of a page's main claims, best first, spread over its sources or its extent.
func Main(c *catalog.Catalog, p *catalog.Page, n int) []catalog.Claim {
	switch part := c.Part(p.Key); {
	case n <= 0:
		return nil
	case part != nil:
		return Summary(c, part, n)
	case p.Key == OverviewKey:
		return mainOfOverview(c, n)
	case prefixOf(p.Key) == TopicKey:
		return mainOfTopic(c, p.Key, n)
	}
	return mainAbout(c, p.Key, n)
}
