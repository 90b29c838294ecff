package wiki

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/decision"
)

// ReviewFilter selects review items. The zero value selects all that wait.
type ReviewFilter struct {
	// All adds the items that have been settled.
	All bool
	// IDs, if any, select those items, settled or not. The start of an id will do.
	IDs []string
	// Kind is as in ReviewItem, Source a prefix as in Scope, and Page a name as for Workspace.Page.
	Kind, Source, Page string
}

// ReviewItem is something for a person to decide.
type ReviewItem struct {
	ID string `json:"id"`
	// Kind is "conflict", "timeline", "text" (written by a model) or "merge" (one thing under two names).
	Kind    string `json:"kind"`
	Message string `json:"message"`
	// Page is the path of the page that it matters to most, and Links counts the passages that lead there.
	Page  string `json:"page"`
	Links int    `json:"links"`
	// Sides are a conflict's statements, oldest first; the quotes that a text rests on; or a use of each name.
	Sides []Side `json:"sides"`
	// Newer is the number, from 1, of the side whose source is later than its rivals', or 0.
	Newer int `json:"newer,omitempty"`
	// Diff is how a text would change its page, in lines that start with "-" or "+".
	Diff string `json:"diff,omitempty"`
	// Open is false once it is settled. Reopened says that it was decided in opposite ways, as in two git clones.
	Open     bool `json:"open"`
	Reopened bool `json:"reopened,omitempty"`
	// Decision is the latest that is in force, and History all that people have made, oldest first.
	Decision *Ruling  `json:"decision,omitempty"`
	History  []Ruling `json:"history"`

	group      *dispute.Group
	from, into string   // the keys of pages to merge
	pageKeys   []string // of the pages that show it
}

var itemKinds = []string{decision.OfConflict, decision.OfTimeline, decision.OfText, decision.OfMerge}

// Review lists what waits for a person, most-linked first. If the glossary, the
// policy or the journal's decisions have changed, or a decision was interrupted, it first brings the pages up to date.
func (w *Workspace) Review(ctx context.Context, filter ReviewFilter) ([]ReviewItem, error) {
	behind, err := w.unapplied()
	if err == nil && behind {
		err = w.write(ctx, "review", func(writer *writer) error { return writer.publishDecisions(ctx) })
	}
	if err != nil {
		return nil, err
	}
	book, err := decision.Load(w.journal)
	if err != nil {
		return nil, err
	}
	return w.reviewItems(book, filter)
}

func (w *Workspace) reviewItems(book *decision.Book, filter ReviewFilter) ([]ReviewItem, error) {
	if filter.Kind != "" && !slices.Contains(itemKinds, filter.Kind) {
		return nil, invalid("there is no kind of item %q; use %s", filter.Kind, strings.Join(itemKinds, ", "))
	}
	twins, err := w.twins()
	if err != nil {
		return nil, err
	}
	var items []ReviewItem
	err = w.view(func(c *catalog.Catalog) (err error) {
		items = slices.Concat(w.conflictItems(c), w.textItems(c, book, filter), mergeItems(c, twins))
		items, err = w.selectItems(c, withDecisions(c, items, book), filter)
		return err
	})
	slices.SortStableFunc(items, func(a, b ReviewItem) int {
		return cmp.Or(cmp.Compare(b.Links, a.Links), cmp.Compare(a.Page, b.Page), cmp.Compare(a.ID, b.ID))
	})
	return append([]ReviewItem{}, items...), err
}

func (item *ReviewItem) setPage(p *directory.Page) {
	if p != nil {
		item.Page, item.Links, item.pageKeys = p.Path(), p.Weight, append(item.pageKeys, p.Key)
	}
}

// conflictItems lists the ledger's conflicts and timelines. Two with the very same sentences share an id, and any decision.
func (w *Workspace) conflictItems(c *catalog.Catalog) (items []ReviewItem) {
	for _, g := range w.disputes(c.Corpus).All() {
		described := describeConflict(g)
		item := ReviewItem{ID: g.ID, Kind: described.Kind, Message: described.Message, Sides: described.Sides, Open: g.Open, Reopened: g.Reopened, Decision: described.Resolution, Newer: g.Newest(), group: g}
		item.setPage(subjectOf(c, g))
		for _, side := range g.Sides {
			item.pageKeys = append(item.pageKeys, side.Source().PageKey())
			for s := range side.PossibleSubjects() {
				item.pageKeys = append(item.pageKeys, c.Names.Canonical(s.Key))
			}
		}
		items = append(items, item)
	}
	return items
}

// textItems lists the texts that wait. It adds those that a filter names or that
// were approved, since a text can be rejected after it is published.
func (w *Workspace) textItems(c *catalog.Catalog, book *decision.Book, filter ReviewFilter) (items []ReviewItem) {
	texts, ids, listed := w.heldTexts(c), slices.Clone(filter.IDs), map[string]bool{}
	if filter.All {
		ids = append(ids, slices.Collect(maps.Keys(book.Verdicts()))...)
	}
	for _, text := range texts {
		listed[text.ID] = true
	}
	for _, id := range ids {
		if listed[id] {
			continue
		}
		for _, claim := range w.writtenClaimsByID(c, id) {
			text := heldText{ID: claim.ID, Author: claim.Author, Text: claim.Text, Citations: claim.Citations}
			for _, path := range claim.Pages {
				if p := c.Pages.At(path); p != nil {
					text.PageKeys = append(text.PageKeys, p.Key)
				}
			}
			if !listed[text.ID] {
				listed[text.ID], texts = true, append(texts, text)
			}
		}
	}
	for _, text := range texts {
		item := ReviewItem{ID: text.ID, Kind: decision.OfText, Message: text.Author + " wrote: " + text.Text, Sides: []Side{}, Open: true}
		if text.Doubt != "" {
			item.Message += " (Off the pages: " + gate.Clause(text.Doubt) + ".)"
		}
		item.Diff, item.pageKeys = prefixLines("- ", text.Replaces)+prefixLines("+ ", text.Text), slices.Clone(text.PageKeys)
		for _, key := range text.PageKeys {
			if p := c.Pages.Of(key); p != nil && (item.Page == "" || p.Weight > item.Links) {
				item.setPage(p)
			}
		}
		for _, claim := range c.Claims.Within(text.Citations...) {
			item.Sides = append(item.Sides, Side{Claim: claim.ID(), Text: claim.Text(), Citation: claim.Citation(), State: w.stateOf(c.Corpus, claim)})
		}
		items = append(items, item)
	}
	return items
}

func prefixLines(prefix, text string) (lines string) {
	for line := range strings.Lines(text) {
		lines += prefix + strings.TrimRight(line, "\n") + "\n"
	}
	return lines
}

// withDecisions says of each item what was decided, and adds the texts and merges that only their decisions tell of.
func withDecisions(c *catalog.Catalog, items []ReviewItem, book *decision.Book) []ReviewItem {
	listed := map[string]bool{}
	for _, item := range items {
		listed[item.ID] = true
	}
	for _, e := range book.Entries {
		switch {
		case !e.InForce || listed[e.Item]:
			continue
		case e.Action == decision.Merge:
			items = append(items, mergeItem(c, e.From, e.Into))
		case e.Kind == decision.OfText:
			items = append(items, ReviewItem{ID: e.Item, Kind: e.Kind, Message: "a text that a model wrote", Sides: []Side{}})
		}
		listed[e.Item] = true
	}
	for i := range items {
		item := &items[i]
		if item.History = describeEntries(book.History(item.ID, item.sideKeys())); item.group != nil {
			continue
		}
		latest, reopened := book.Settled(item.ID)
		if item.Open, item.Reopened = latest == nil, reopened; latest != nil {
			item.Decision = describeEntry(latest)
		}
	}
	return items
}

func (item *ReviewItem) sideKeys() []string {
	if item.group == nil {
		return nil
	}
	return item.group.Keys()
}

// selectItems keeps the items that a filter asks for.
func (w *Workspace) selectItems(c *catalog.Catalog, items []ReviewItem, filter ReviewFilter) (_ []ReviewItem, err error) {
	if len(filter.IDs) > 0 {
		if items, err = itemsByID(items, filter.IDs); err != nil {
			return nil, err
		}
	}
	var only *directory.Page
	if filter.Page != "" {
		if only, err = w.findPage(c, filter.Page); err != nil {
			return nil, err
		}
	}
	sources, err := Scope{Source: filter.Source}.filter(c)
	cites := func(cited Citation) bool { return sources.Has(c.Sources.At(cited.Source).ID) }
	return slices.DeleteFunc(items, func(item ReviewItem) bool {
		return !item.Open && !filter.All && len(filter.IDs) == 0 ||
			filter.Kind != "" && item.Kind != filter.Kind ||
			only != nil && !slices.Contains(item.pageKeys, only.Key) ||
			sources.Limited && !slices.ContainsFunc(item.Sides, func(s Side) bool { return cites(s.Citation) || slices.ContainsFunc(s.Also, cites) })
	}), err
}

// itemsByID finds the one item that each id starts. The id of a claim stands for the conflict that it is in.
func itemsByID(items []ReviewItem, ids []string) (chosen []ReviewItem, err error) {
	const shortest = 4
	byStart := map[string][]int{}
	for i, item := range items {
		start := item.ID[:min(shortest, len(item.ID))]
		byStart[start] = append(byStart[start], i)
	}
	taken := map[int]bool{}
	for _, id := range ids {
		if len(id) < shortest {
			return nil, invalid("the id %q is too short; give at least %d characters of one that `ibid review` lists", id, shortest)
		}
		matches := slices.DeleteFunc(slices.Clone(byStart[id[:shortest]]), func(i int) bool { return !strings.HasPrefix(items[i].ID, id) })
		if len(matches) == 0 {
			for i, item := range items {
				if item.group != nil && slices.ContainsFunc(item.Sides, func(s Side) bool { return strings.HasPrefix(s.Claim, id) }) {
					matches = append(matches, i)
				}
			}
		}
		matches = slices.CompactFunc(matches, func(i, k int) bool { return items[i].ID == items[k].ID })
		switch {
		case len(matches) == 0:
			return nil, notFound("there is no review item %q; `ibid review list --all` lists them", id)
		case len(matches) > 1:
			return nil, notFound("%q fits %d review items, such as %s and %s; give one of those", id, len(matches), items[matches[0]].ID, items[matches[1]].ID)
		case !taken[matches[0]]:
			taken[matches[0]], chosen = true, append(chosen, items[matches[0]])
		}
	}
	return chosen, nil
}

// subjectOf returns the page of what a group's sides are most about, else that of its first source.
func subjectOf(c *catalog.Catalog, g *dispute.Group) *directory.Page {
	votes := map[*directory.Page]int{}
	best := c.Pages.Get(g.Sides[0].Source().PageKey())
	for _, side := range g.Sides {
		for s, about := range side.PossibleSubjects() {
			if p := c.Pages.Of(s.Key); p != nil {
				if votes[p] += 4 + int(about.Role); votes[p] > votes[best] {
					best = p
				}
			}
		}
	}
	return best
}
