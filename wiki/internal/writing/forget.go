package writing

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// Forget deletes from the journal the plans for some sources, and exactly the sentences that rest on them. versions are all that
// the sources have been, under any name, and leaving their paths. A source that has since taken one of those names, or that once had one, is left alone.
func (s Store) Forget(ctx context.Context, versions []journal.Copy, leaving []string) error {
	paths, exact := map[string]bool{}, map[[2]string]bool{}
	for _, v := range versions {
		paths[v.Path], exact[[2]string{v.Path, v.Hash}] = true, true
	}
	going := func(c *catalog.Catalog, path, hash string) bool {
		if !paths[path] || exact[[2]string{path, hash}] {
			return paths[path]
		}
		now := c.Sources.At(c.Articles.PathOf(path, hash))
		return now == nil || slices.Contains(leaving, now.Path)
	}
	goes := func(path, hash string) bool {
		if !paths[path] {
			return false
		}
		gone, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) bool { return going(c, path, hash) })
		return gone || err != nil
	}
	hashes := lists.Sorted(lists.Map(versions, func(v journal.Copy) string { return v.Hash }))
	if err := s.forgetLabels(ctx, len(hashes) > len(leaving), going); err != nil {
		return err
	}
	for record, err := range journal.Plans.All(s.Journal) {
		if err == nil && goes(record.Event.Path, record.Event.Hash) {
			err = s.Journal.Delete(record.File)
		}
		if err != nil {
			return err
		}
	}
	if _, err := Withdraw(s.Journal, func(anchor journal.Anchor) bool { return goes(anchor.Path, anchor.Hash) }); err != nil {
		return err
	}
	return s.Restore(ctx)
}

// Withdraw takes out of every revision the sentences that rest on some anchors, and returns their wordings.
// A page that is left with no sentence loses its revisions, and so its title.
func Withdraw(j journal.Journal, gone func(journal.Anchor) bool) (wordings []string, err error) {
	byPage, touched := map[string][]journal.Record[journal.Revision]{}, map[string]bool{}
	for record, err := range journal.Revisions.All(j) {
		if err != nil {
			return nil, err
		}
		page := record.Event.Page
		byPage[page], touched[page] = append(byPage[page], record), touched[page] || slices.ContainsFunc(article.Anchors(&record.Event), gone)
	}
	staged := j.Root.Batch()
	var replaced []string
	for page, records := range byPage {
		if !touched[page] {
			continue
		}
		remains := slices.ContainsFunc(records, func(r journal.Record[journal.Revision]) bool {
			return slices.ContainsFunc(slices.Collect(article.Sentences(r.Event.Sections...)), func(s journal.Sentence) bool { return !slices.ContainsFunc(s.Cites, gone) })
		})
		for _, record := range records {
			r := &record.Event
			if remains && !slices.ContainsFunc(article.Anchors(r), gone) {
				continue
			}
			for s := range article.Sentences(r.Sections...) {
				if s.Text != "" && slices.ContainsFunc(s.Cites, gone) {
					wordings = append(wordings, s.Text)
				}
			}
			for i := range r.Sections {
				r.Sections[i] = article.Without(r.Sections[i], gone)
			}
			r.Disagreements = slices.DeleteFunc(r.Disagreements, func(sides [2]journal.Anchor) bool { return slices.ContainsFunc(sides[:], gone) })
			// What was carried over has its title and aliases from its own sentences.
			emptied := r.Carried != "" && len(article.Anchors(r)) == 0
			if replaced = append(replaced, record.File); remains && !emptied {
				journal.Revisions.AddAgain(&staged, page, r)
			}
		}
	}
	err = staged.Commit()
	for i := 0; err == nil && i < len(replaced); i++ {
		err = j.Delete(replaced[i])
	}
	return wordings, err
}
