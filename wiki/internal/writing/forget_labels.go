package writing

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// relabelling is what the pages that lose evidence are left with.
type relabelling struct {
	c        *catalog.Catalog
	lost     func(term string) bool
	evidence map[string][]provenance.Claim // by the key that the journal has
	moved    map[string]string             // the new keys of the pages whose old ones spell a title that has gone
}

// forgetLabels rewrites the plans and revisions whose titles and headings only the sources that go bear out. It comes before
// those sources' own events are deleted, as they say which pages to look at. unseen says that the index lacks some of the text that goes.
func (s Store) forgetLabels(ctx context.Context, unseen bool, goes func(c *catalog.Catalog, path, hash string) bool) error {
	plans, err := allOf(s.Journal, journal.Plans)
	if err != nil {
		return err
	}
	revisions, err := allOf(s.Journal, journal.Revisions)
	if err != nil {
		return err
	}
	staged := s.Root.Batch()
	var replaced []string
	err = s.Search(func(c *catalog.Catalog, index retrieve.Index) (failure error) {
		known := map[string]bool{}
		lost := func(term string) bool {
			if _, asked := known[term]; !asked {
				hits, err := retrieve.SearchOne(ctx, index, provenance.Filter{}, retrieve.Query{Terms: []string{term}, Every: true})
				failure = cmp.Or(failure, err)
				known[term] = (unseen || len(hits) > 0) && !slices.ContainsFunc(hits, func(hit retrieve.Hit) bool {
					source := c.Sources.Get(c.Claims.Chunk(hit.Chunk).Source)
					return source != nil && !goes(c, source.Path, source.Hash)
				})
			}
			return known[term]
		}
		l := newRelabelling(c, lost, plans, revisions, func(path, hash string) bool { return goes(c, path, hash) })
		for _, record := range plans {
			if l.plan(&record.Event) {
				journal.Plans.AddAgain(&staged, record.Event.Path, &record.Event)
				replaced = append(replaced, record.File)
			}
		}
		for _, record := range revisions {
			if l.revision(&record.Event) {
				journal.Revisions.AddAgain(&staged, record.Event.Page, &record.Event)
				replaced = append(replaced, record.File)
			}
		}
		return failure
	})
	if err == nil {
		err = staged.Commit()
	}
	for i := 0; err == nil && i < len(replaced); i++ {
		err = s.Journal.Delete(replaced[i])
	}
	return err
}

func allOf[T any](j journal.Journal, kind journal.Kind[T]) (records []journal.Record[T], err error) {
	for record, err := range kind.All(j) {
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

func newRelabelling(c *catalog.Catalog, lost func(string) bool, plans []journal.Record[journal.Plan], revisions []journal.Record[journal.Revision], goes func(path, hash string) bool) relabelling {
	titles, losing := map[string][]string{}, map[string]bool{}
	for _, record := range plans {
		for _, planned := range record.Event.Pages {
			titles[planned.Page] = append(titles[planned.Page], planned.Title)
			losing[planned.Page] = losing[planned.Page] || goes(record.Event.Path, record.Event.Hash)
		}
	}
	for _, record := range revisions {
		r := &record.Event
		titles[r.Page] = append(titles[r.Page], r.Title)
		losing[r.Page] = losing[r.Page] || slices.ContainsFunc(article.Anchors(r), func(a journal.Anchor) bool { return goes(a.Path, a.Hash) })
	}
	l := relabelling{c, lost, map[string][]provenance.Claim{}, map[string]string{}}
	for _, key := range slices.Sorted(maps.Keys(losing)) {
		if losing[key] {
			l.add(key, lists.Sorted(titles[key]), goes)
		}
	}
	return l
}

func (l relabelling) add(key string, titles []string, goes func(path, hash string) bool) {
	l.evidence[key] = lists.Filter(l.c.Articles.Evidence(l.c.Names.Canonical(key)), func(claim provenance.Claim) bool {
		return !goes(claim.Source().Path, claim.Source().Hash)
	})
	for _, title := range titles {
		if borne := l.title(key, title); borne != title && subject.Key(title) == key {
			// It must not take another article's key, whose sections it would replace.
			to := subject.Key(borne)
			if to == "" || l.c.Articles.Has(to) || slices.Contains(slices.Collect(maps.Values(l.moved)), to) {
				to += " " + provenance.ClaimID(key)[:6]
			}
			l.moved[key] = to
			return
		}
	}
}

func (l relabelling) title(key, title string) string {
	if !directory.IsSharedKey(key) {
		return title
	}
	return article.BorneTitle(title, article.Grounds{Claims: l.evidence[key], Lost: l.lost})
}

func (l relabelling) plan(plan *journal.Plan) (changed bool) {
	for i, planned := range plan.Pages {
		if title := l.title(planned.Page, planned.Title); title != planned.Title {
			plan.Pages[i].Title, changed = title, true
		}
		if to, moved := l.moved[planned.Page]; moved {
			plan.Pages[i].Page, changed = to, true
		}
	}
	return changed
}

func (l relabelling) revision(r *journal.Revision) (changed bool) {
	if evidence := l.evidence[r.Page]; len(evidence) > 0 {
		title := l.title(r.Page, r.Title)
		changed, r.Title = l.c.Articles.Relabel(r, article.Grounds{Claims: evidence, Lost: l.lost}) || title != r.Title, title
	}
	for from, to := range l.moved {
		changed = article.Rekey(r, from, to) || changed
	}
	return changed
}
