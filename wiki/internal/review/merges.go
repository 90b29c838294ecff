package review

import (
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/wiki/internal/browse"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/decision"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// findTwins finds the pages that seem to be about one thing.
func findTwins(w *files.Folder) ([]Twins, error) {
	pages, err := browse.AllPages(w)
	if err != nil {
		return nil, err
	}
	twins, abbreviated := Lookalikes(pages)
	err = w.View(func(c *catalog.Catalog) error {
		twins = append(twins, slices.DeleteFunc(abbreviated, func(t Twins) bool { return !UsedTogether(c, t) })...)
		twins = append(twins, ShortNames(c, pages)...)
		return nil
	})
	return twins, err
}

func mergeID(a, b string) string { return dispute.Hash(decision.Merge, min(a, b), max(a, b)) }

func mergeItems(c *catalog.Catalog, twins []Twins) (items []Item) {
	for _, t := range twins {
		item := mergeItem(c, t.From.Key, t.Into.Key)
		item.Message = fmt.Sprintf("“%s” may be “%s”: %s", t.From.Title, t.Into.Title, t.Why)
		items = append(items, item)
	}
	return items
}

// mergeItem describes the merging of two keys, whether or not they are merged already.
func mergeItem(c *catalog.Catalog, from, into string) Item {
	item := Item{ID: mergeID(from, into), Kind: decision.OfMerge, Open: true, from: from, into: into, pageKeys: []string{from}}
	item.setPage(c.Pages.Of(into))
	titles := []string{from, into}
	for i, key := range []string{from, into} {
		mentions := c.Names.MentionsOf(key)
		if len(mentions) == 0 {
			continue
		}
		p := c.Claims.Passage(slices.MinFunc(mentions, provenance.ByRank).Chunk)
		claims := p.Claims()
		names := func(claim provenance.Claim) bool {
			return slices.ContainsFunc(claim.About, func(a provenance.About) bool { return p.Outline.Subjects[a.Subject].Key == key })
		}
		claim := claims[max(0, slices.IndexFunc(claims, names))]
		item.Quotes = append(item.Quotes, Quoted{claim, browse.Verified})
		titles[i] = p.Outline.Subject(key).Title
	}
	item.Message = fmt.Sprintf("“%s” as another name for “%s”", titles[0], titles[1])
	return item
}
