// Package migrate makes articles of the statements and leads that ibid wrote before it had articles. No other package knows those events.
//
// Each new event has the time of the old one and is named by its content, so a second run, or one in another clone, writes the same files.
// It writes the journal and the ledger's verdicts, and calls no model.
package migrate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

const eventsPerView = 200

// Due reports whether a journal has events for Run.
func Due(j journal.Journal) bool { return readings.Used(j) || leads.Used(j) }

// migration is one Run.
type migration struct {
	*files.Folder
	readings []*reading
	leads    []*lead
	sources  *sources
	staged   disk.Batch
}

// Run replaces the journal's readings and leads with revisions. The caller is the workspace's writer, and has the sources in the ledger.
func Run(ctx context.Context, ws *files.Folder) (err error) {
	m := &migration{Folder: ws, staged: ws.Root.Batch()}
	if m.readings, err = load(ws.Journal, readings); err != nil {
		return err
	}
	if m.leads, err = load(ws.Journal, leads); err != nil {
		return err
	}
	slices.SortStableFunc(m.readings, func(a, b *reading) int { return a.Time.Compare(b.Time) })
	if m.sources, err = loadSources(ws.Journal, m.readings); err != nil {
		return err
	}
	if err := files.InTurn(ctx, m.carryVerdicts, m.carryReadings, m.carryLeads); err != nil {
		return err
	}
	if err := m.staged.Commit(); err != nil {
		return err
	}
	// What a lead becomes depends on the readings, and what a reading becomes on the other readings.
	if err := leads.Drop(ws.Journal, files.ScratchFolder); err != nil {
		return err
	}
	if len(m.readings) > 0 {
		ws.Notice("what a model wrote earlier is now each page's lead and \"Key points\"; the next ingest or compile with a model reads those sources again to write articles, and `ibid compile --dry-run` gives the cost")
	}
	return readings.Drop(ws.Journal, files.ScratchFolder)
}

func load[T any](j journal.Journal, kind journal.Kind[T]) (events []*T, err error) {
	for record, err := range kind.All(j) {
		if err != nil {
			return nil, err
		}
		events = append(events, &record.Event)
	}
	return events, nil
}

// each calls do for some items, in transactions that stay short.
func each[T any](ctx context.Context, m *migration, items []T, do func(*catalog.Catalog, T)) error {
	for group := range slices.Chunk(items, eventsPerView) {
		err := m.Inspect(func(c *catalog.Catalog) {
			for _, item := range group {
				do(c, item)
			}
		})
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// carryVerdicts keeps each event's verdicts apart from its sentences, as a key does not say which sentence it is of.
func (m *migration) carryVerdicts(context.Context) error {
	var all []journal.Judgement
	carry := func(at time.Time, judgements []journal.Judgement) {
		if all = append(all, judgements...); len(judgements) > 0 {
			journal.Rejudgings.AddDerived(&m.staged, judgements[0].Key, &journal.Rejudging{Judgements: judgements}, at)
		}
	}
	for _, r := range m.readings {
		carry(r.Time, r.Judgements)
	}
	for _, l := range m.leads {
		carry(l.Time, l.Judgements)
	}
	return m.Update(func(c *catalog.Catalog) { c.Verdicts.AddJudgements(all) })
}

func (m *migration) add(r *journal.Revision, at time.Time) {
	journal.Revisions.AddDerived(&m.staged, r.Page, r, at)
}
