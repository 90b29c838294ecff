package wiki

import (
	"cmp"
	"context"
	"crypto/rand"
	"os/user"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/decision"
	"github.com/ibid-wiki/ibid/wiki/internal/lint"
)

// Decision is what a person decides on some review items.
type Decision struct {
	// Action is one of:
	//
	//	approve  publish a text, merge two names, or accept a timeline as it is
	//	reject   keep a text off the pages, or two names apart
	//	resolve  settle a conflict or timeline; see Keep
	//	merge    make the page From part of the page Into
	//	undo     open the items again; with no IDs, those of the latest decision
	Action string
	// IDs name the items, as in ReviewFilter.
	IDs []string
	// Keep is the side that wins: its number from 1, its claim's id, "newer", or "both".
	Keep string
	// From and Into are names, as for Workspace.Page.
	From, Into string
	// By defaults to the name of the system's user.
	By, Why string
}

// DecisionReport says what a decision did.
type DecisionReport struct {
	// Decided holds what was recorded for each item.
	Decided []Ruling `json:"decided"`
	// Pages are the paths written, and RemovedPages those that a merge did away with.
	Pages        []string `json:"pages"`
	RemovedPages []string `json:"removed_pages"`
	// Conflicts counts those still open in the whole workspace.
	Conflicts int `json:"conflicts"`
}

// Decide records a decision in the journal and rewrites the pages that it bears
// on. If it does not fit one of its items, nothing is recorded.
func (w *Workspace) Decide(ctx context.Context, d Decision) (*DecisionReport, error) {
	if !slices.Contains([]string{decision.Approve, decision.Reject, decision.Resolve, decision.Merge, decision.Undo}, d.Action) {
		return nil, invalid("there is no action %q; use approve, reject, resolve, merge or undo", d.Action)
	}
	if d.By = prose.Unwrap(d.By); d.By == "" {
		if current, err := user.Current(); err == nil {
			d.By = current.Username
		}
	}
	event := journal.Decision{By: cmp.Or(d.By, "someone"), Why: prose.Unwrap(d.Why)}
	report := &DecisionReport{Decided: []Ruling{}}
	err := w.write(ctx, "review", func(writer *writer) (err error) {
		if err := writer.applyDecisions(); err != nil {
			return err
		}
		if event.Entries, err = writer.entriesFor(d); err != nil {
			return err
		}
		if report.Decided, err = writer.record(event); err != nil {
			return err
		}
		if err := writer.publishDecisions(ctx); err != nil {
			return err
		}
		report.Pages, report.RemovedPages = writer.written(), sortedSet(writer.changes.Removed)
		report.Conflicts, err = catalog.Get(w.ledger, w.openConflicts)
		return err
	})
	return report, err
}

// record journals and logs a decision.
func (w *writer) record(event journal.Decision) (decided []Ruling, err error) {
	batch := w.root.Batch()
	var together []journal.Entry
	for i := range event.Entries {
		e := &event.Entries[i]
		if e.ID = strings.ToLower(rand.Text()[:12]); e.Action != decision.Merge {
			together = append(together, *e)
			continue
		}
		// A merge holds names, so it gets a file that can be deleted with their source.
		journal.Decisions.Add(&batch, journal.DecisionSubject, &journal.Decision{By: event.By, Why: event.Why, Entries: []journal.Entry{*e}})
	}
	if len(together) > 0 {
		journal.Decisions.Add(&batch, journal.DecisionSubject, &journal.Decision{By: event.By, Why: event.Why, Entries: together})
	}
	if err := batch.Commit(); err != nil {
		return nil, err
	}
	var lines []string
	for _, e := range event.Entries {
		ruling := describeEntry(&decision.Entry{Entry: e, By: event.By, Why: event.Why, Time: time.Now().UTC(), InForce: true})
		decided, lines = append(decided, *ruling), append(lines, e.Action+" "+e.Kind+" "+e.Item+" "+ruling.String())
	}
	return decided, w.log("review", display.Count(len(decided), "decision"), lines[:min(len(lines), loggedSingly)]...)
}

func (w *writer) entriesFor(d Decision) (entries []journal.Entry, err error) {
	book, err := decision.Load(w.journal)
	if err != nil {
		return nil, err
	}
	var items []ReviewItem
	switch {
	case len(d.IDs) > 0:
		items, err = w.reviewItems(book, ReviewFilter{IDs: d.IDs})
	case d.Action == decision.Merge:
		items, err = w.pagesToMerge(d.From, d.Into)
	case d.Action == decision.Undo:
		if entries = book.UndoLatest(); len(entries) == 0 {
			err = notFound("there is no decision to undo")
		}
	default:
		err = invalid("%s needs the id of an item; `ibid review` lists them", d.Action)
	}
	for _, item := range items {
		e := journal.Entry{Item: item.ID, Kind: item.Kind, Action: d.Action}
		for _, earlier := range book.InForce(item.ID, item.sideKeys()) {
			e.Replaces = append(e.Replaces, earlier.ID)
		}
		if err := item.fill(&e, d); err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, err
}

// fill completes an entry about the item, or says why the decision does not fit it.
func (item *ReviewItem) fill(e *journal.Entry, d Decision) (err error) {
	switch fits := item.Kind + " " + d.Action; {
	case d.Action == decision.Undo && len(e.Replaces) == 0:
		return notFound("no person has decided %s, so there is nothing to undo", item.ID)
	case d.Action == decision.Undo, fits == "text approve", fits == "text reject", fits == "merge reject":
	case fits == "merge approve", fits == "merge merge":
		e.Action, e.From, e.Into = decision.Merge, item.from, item.into
	case fits == "timeline approve":
		e.Action, e.Sides, e.Kept = decision.Resolve, item.sideKeys(), item.sideKeys()
	case item.group != nil && d.Action == decision.Resolve:
		e.Sides = item.sideKeys()
		e.Kept, err = keptSides(item.group, d.Keep)
	case item.group != nil:
		return invalid("%s is a %s; settle it with `ibid review resolve %s --keep N`", item.ID, item.Kind, item.ID)
	default:
		return invalid("%s is a %s; approve or reject it", item.ID, item.Kind)
	}
	return err
}

// keptSides returns the keys of the sides that stand under a Decision's Keep.
func keptSides(g *dispute.Group, keep string) (keys []string, err error) {
	number, _ := strconv.Atoi(keep)
	byID := slices.IndexFunc(g.Sides, func(s dispute.Side) bool { return len(keep) >= 4 && strings.HasPrefix(s.ID(), keep) })
	switch {
	case keep == "both" || keep == "all":
		return g.KeepingAll(), nil
	case keep == "newer":
		if newest := g.Newest(); newest > 0 {
			return g.Keeping(g.Sides[newest-1]), nil
		}
		return nil, invalid("no side of %s is newer than all the others; choose one by its number", g.ID)
	case byID >= 0:
		return g.Keeping(g.Sides[byID]), nil
	case number >= 1 && number <= len(g.Sides):
		return g.Keeping(g.Sides[number-1]), nil
	}
	return nil, invalid("say which side of %s to keep: a number from 1 to %d, a claim's id, newer or both; `ibid review show %s` shows them", g.ID, len(g.Sides), g.ID)
}

// pagesToMerge makes an item of two pages that a person names.
func (w *writer) pagesToMerge(from, into string) (items []ReviewItem, err error) {
	if from == "" || into == "" {
		return nil, invalid("a merge needs the page to give up and the page to keep")
	}
	err = w.view(func(c *catalog.Catalog) error {
		var keys []string
		for _, name := range []string{from, into} {
			p, err := w.findPage(c, name)
			if err != nil {
				return err
			}
			if !lint.Named(p) {
				return invalid("%s belongs to one source or package; only pages about names and concepts can be merged", p.Path())
			}
			keys = append(keys, p.Key)
		}
		if keys[0] == keys[1] {
			return invalid("%q and %q are one page already", from, into)
		}
		items = append(items, mergeItem(c, keys[0], keys[1]))
		return nil
	})
	return items, err
}
