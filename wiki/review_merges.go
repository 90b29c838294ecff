package wiki

import (
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/decision"
	"github.com/ibid-wiki/ibid/wiki/internal/lint"
)

// allPages lists every page, in order of name.
func (w *Workspace) allPages() ([]*directory.Page, error) {
	return catalog.Get(w.ledger, func(c *catalog.Catalog) []*directory.Page { return slices.Collect(c.Pages.Under("")) })
}

// twins finds the pages that seem to be about one thing.
func (w *Workspace) twins() ([]lint.Twins, error) {
	pages, err := w.allPages()
	if err != nil {
		return nil, err
	}
	twins, abbreviated := lint.Lookalikes(pages)
	err = w.view(func(c *catalog.Catalog) error {
		twins = append(twins, slices.DeleteFunc(abbreviated, func(t lint.Twins) bool { return !lint.UsedTogether(c, t) })...)
		twins = append(twins, lint.ShortNames(c, pages)...)
		return nil
	})
	return twins, err
}

func mergeID(a, b string) string { return dispute.Hash(decision.Merge, min(a, b), max(a, b)) }

func mergeItems(c *catalog.Catalog, twins []lint.Twins) (items []ReviewItem) {
	for _, t := range twins {
		item := mergeItem(c, t.From.Key, t.Into.Key)
		item.Message = fmt.Sprintf("“%s” may be “%s”: %s", t.From.Title, t.Into.Title, t.Why)
		items = append(items, item)
	}
	return items
}

// mergeItem describes the merging of two keys, whether or not they are merged already.
func mergeItem(c *catalog.Catalog, from, into string) ReviewItem {
	item := ReviewItem{ID: mergeID(from, into), Kind: decision.OfMerge, Sides: []Side{}, Open: true, from: from, into: into, pageKeys: []string{from}}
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
		item.Sides = append(item.Sides, Side{Claim: claim.ID(), Text: claim.Text(), Citation: claim.Citation(), State: verified})
		titles[i] = p.Outline.Subject(key).Title
	}
	item.Message = fmt.Sprintf("“%s” as another name for “%s”", titles[0], titles[1])
	return item
}
