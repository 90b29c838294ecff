package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// This file offers what pages would say to those who answer broad questions.
// All of it keeps within the scope that the catalog's index is restricted to.

// Heaviest returns up to n pages of a folder, heaviest first, without the overview.
func Heaviest(c *catalog.Catalog, folder string, n int) []*catalog.Page {
	pages := firstOf(c.Heaviest(folder), n)
	if len(pages) < n { // the lightest are not ranked
		pages = append(pages, firstOf(c.PagesBetween(folder+"/", folder+"0"), 2*n)...)
	}
	slices.SortFunc(pages, func(a, b *catalog.Page) int { return cmp.Or(b.Weight-a.Weight, strings.Compare(a.Key, b.Key)) })
	pages = slices.DeleteFunc(slices.Compact(pages), func(p *catalog.Page) bool { return p.Key == OverviewKey })
	return pages[:min(len(pages), n)]
}

// Themes returns the main packages and topics or, in a wiki with few of them, the main subjects.
func Themes(c *catalog.Catalog) []*catalog.Page {
	const few = 3
	topics, packages := mainTopics(c)
	if pages := append(packages, topics...); len(pages) >= few {
		return pages
	}
	subjects := append(Heaviest(c, "entities", topicsInOverview), Heaviest(c, "concepts", topicsInOverview)...)
	slices.SortStableFunc(subjects, func(a, b *catalog.Page) int { return b.Weight - a.Weight })
	return append(packages, subjects...)
}

// MainCode returns the main packages and then the main types, heaviest first.
func MainCode(c *catalog.Catalog) []*catalog.Page {
	_, packages := mainTopics(c)
	types := slices.DeleteFunc(Heaviest(c, "entities", 2*topicsInOverview), func(p *catalog.Page) bool { return prefixOf(p.Key) != catalog.PackageKey })
	return append(packages, types...)
}

// MainSubjects returns the pages of up to n subjects that a source speaks of most.
func MainSubjects(c *catalog.Catalog, s *catalog.Source, n int) []*catalog.Page {
	counts := map[*catalog.Page]int{}
	for _, named := range c.Outline(s).Subjects {
		if p := c.PageOf(named.Key); p != nil {
			counts[p] += named.Count
		}
	}
	return mostFrequent(counts, n)
}

// Opening returns the first few sentences of a source's body.
func Opening(c *catalog.Catalog, s *catalog.Source) []catalog.Claim {
	if s.First == s.Last {
		return nil
	}
	return slices.DeleteFunc(runFrom(c, opening(c, s), runSentences-1), isDecoration)
}

// Gist returns the claim, if any, that stands for a page among others. Only its own comment speaks for a package or a type.
func Gist(c *catalog.Catalog, p *catalog.Page) []catalog.Claim {
	if prefixOf(p.Key) != catalog.PackageKey {
		return slices.DeleteFunc(Main(c, p, 1), isDecoration)
	}
	if doc, ok := Definition(c, p); ok && doc.Kind == chunk.Comment {
		return []catalog.Claim{doc}
	}
	return nil
}

// GistOfSource is Gist for a source. No one sentence speaks for a file of code or settings, or for a licence.
func GistOfSource(c *catalog.Catalog, s *catalog.Source) []catalog.Claim {
	if s.Format == chunk.SourceCode || isHidden(folderOf(s)) || c.Outline(s).Sections[0].Apparatus {
		return nil
	}
	return slices.DeleteFunc(Summary(c, c.Whole(s), 1), isDecoration)
}

// InContext puts before each claim that opens with "He" or the like the sentences that say who that is.
func InContext(c *catalog.Catalog, claims []catalog.Claim) (full []catalog.Claim) {
	for _, claim := range claims {
		full = append(full, runFrom(c, claim, 1)...)
	}
	return firstDistinct(full, len(full))
}

// Profile returns about n claims that say who or what a page's subject is, as the page itself opens.
func Profile(c *catalog.Catalog, p *catalog.Page, n int) (claims []catalog.Claim) {
	if definition, ok := Definition(c, p); ok {
		claims = runFrom(c, definition, runSentences-1)
		if p.Weight < manyMentions || prefixOf(p.Key) == catalog.PackageKey {
			n = len(claims)
		}
	} else {
		claims = portrait(c, allowed(c, ranked(c, p.Key)))
	}
	return InContext(c, firstDistinct(append(claims, mainAbout(c, p.Key, n)...), n))
}

// Between returns the claims of up to n passages that speak of two pages' subjects together, in order.
func Between(c *catalog.Catalog, a, b *catalog.Page, n int) []catalog.Claim {
	claims := slices.Concat(sharedRuns(c, allowed(c, c.Mentions(a.Key)), c.Mentions(b.Key), n)...)
	slices.SortFunc(claims, catalog.CompareClaims)
	return claims
}

// InCommon returns a few pages whose subjects are mentioned with each of two others, the least common first.
func InCommon(c *catalog.Catalog, a, b *catalog.Page) (pages []*catalog.Page) {
	withA, withB := together(c, a.Key, allowed(c, ranked(c, a.Key))), together(c, b.Key, allowed(c, ranked(c, b.Key)))
	for p := range withA {
		if withB[p] > 0 {
			pages = append(pages, p)
		}
	}
	slices.SortFunc(pages, func(p, q *catalog.Page) int {
		return cmp.Or(withA[q]*withB[q]*p.Weight-withA[p]*withB[p]*q.Weight, byKey(p, q))
	})
	return pages[:min(len(pages), companionsShown)]
}
