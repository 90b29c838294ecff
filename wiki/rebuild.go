package wiki

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// rebuildingFile exists from the start of a rebuild until its pages are written.
const rebuildingFile = ".ibid/rebuilding"

// RebuildReport says what a rebuild did.
type RebuildReport struct {
	Sources int `json:"sources"`
	Claims  int `json:"claims"`
	// Restored are the files that were missing from raw/ and are back.
	Restored []string `json:"restored"`
	// Pages are the paths written, and RemovedPages those that should not have existed.
	Pages        []string `json:"pages"`
	RemovedPages []string `json:"removed_pages"`
	// Problems are the sources that could not be read or restored.
	Problems []Problem `json:"problems"`
}

// Rebuild makes the ledger and the pages again from raw/, the journal and the
// history. It calls no chat model, embeds only what has no vector and judges only what has no verdict. Readers
// use the old ledger until the new one holds every source. If it is
// interrupted, the next writer finishes it.
func (w *Workspace) Rebuild(ctx context.Context) (report *RebuildReport, err error) {
	err = w.lock(ctx, "rebuild", func(writer *writer) error {
		report, err = writer.rebuild(ctx)
		return err
	})
	if err == nil {
		work := &modelWork{Workspace: w, job: "rebuild"}
		err = inTurn(ctx, work.embedMissing, work.examineSuspects, work.judgeOwed)
		report.Pages = sortedSet(append(report.Pages, work.changes.Written...))
	}
	return report, err
}

func (w *writer) rebuild(ctx context.Context) (*RebuildReport, error) {
	if err := w.salvage(func(*catalog.Catalog) {}); errors.Is(err, ledger.ErrNewer) {
		return nil, err
	}
	if damage := w.journal.Damage(); len(damage) > 0 {
		return nil, damage[0]
	}
	if err := w.root.Write(rebuildingFile, nil); err != nil {
		return nil, err
	}
	var err error
	if w.merged, err = w.site().MergedFrom(ctx); err == nil {
		err = w.beginPulledRemovals()
	}
	if err != nil {
		return nil, err
	}
	report := &RebuildReport{Restored: []string{}, Problems: []Problem{}}
	run, err := w.reindex(ctx, report)
	if err != nil {
		return nil, err
	}
	// Vectors that survive are attached first, so that no page is written twice.
	err = inTurn(ctx,
		func(ctx context.Context) error { return w.notePages(w.mergedSite().Harvest(ctx)) },
		func(context.Context) error {
			return w.eachVectorFile(retrieve.VectorFile.EraseGarbled)
		},
		run.derive, w.embed, w.publish,
		func(ctx context.Context) error { return w.notePages(w.mergedSite().Sweep(ctx)) },
		func(context.Context) error { return w.root.Remove(".ibid", rebuildingFile) },
		w.resumeRemoval,
		func(ctx context.Context) error {
			went, err := w.removeLateWork(ctx)
			report.Restored = slices.DeleteFunc(report.Restored, func(path string) bool { return slices.Contains(went, path) })
			report.Problems = slices.DeleteFunc(report.Problems, func(p Problem) bool { return slices.Contains(went, p.Path) })
			return err
		},
	)
	if err == nil {
		err = w.view(func(c *catalog.Catalog) error {
			report.Sources, report.Claims = c.Sources.Totals()
			return nil
		})
	}
	report.Pages, report.RemovedPages = w.written(), w.removed()
	if err == nil && len(report.Restored) > 0 {
		err = w.log("restore", display.Count(len(report.Restored), "source"), report.Restored[:min(len(report.Restored), loggedSingly)]...)
	}
	return report, err
}

// removed returns the paths of the pages that this writer removed and did not write again, sorted.
func (w *writer) removed() []string {
	paths := []string{}
	for _, path := range sortedSet(w.changes.Removed) {
		if w.root.Gone(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// salvage is view for a ledger that may be outdated, or damaged in any way.
func (w *Workspace) salvage(read func(*catalog.Catalog)) (err error) {
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("%w (its records make no sense)", ledger.ErrDamaged)
		}
	}()
	anyAge := w.ledger
	anyAge.Makers = ""
	return catalog.View(anyAge, func(c *catalog.Catalog) error {
		read(c)
		return nil
	})
}

// reindex reads every source into a new ledger and puts that in the old one's place.
func (w *writer) reindex(ctx context.Context, report *RebuildReport) (*ingest, error) {
	aside := &Workspace{
		dir: w.dir, root: w.root, options: w.options, settings: w.settings, journal: w.journal,
		ledger: w.ledger,
	}
	aside.ledger.Name = scratchFolder + "/ledger"
	if err := errors.Join(w.root.MkdirAll(scratchFolder), w.root.MkdirAll("raw")); err != nil {
		return nil, err
	}
	if err := aside.ledger.Create(); err != nil {
		return nil, err
	}
	run, found := newIngest(&writer{Workspace: aside}, IngestOptions{}), &found{}
	if err := run.findInRaw(ctx, found, "raw"); err != nil {
		return nil, err
	}
	history, err := w.journal.History()
	if err != nil {
		return nil, err
	}
	mend := &mending{writer: w, history: history, report: report, files: w.root.Batch()}
	inputs, err := mend.raw(ctx, found.inputs)
	if err != nil {
		return nil, err
	}
	run.plan.history = history
	if err := run.take(ctx, inputs); err != nil {
		return nil, err
	}
	for _, failure := range run.report.Failed {
		report.Problems = append(report.Problems, Problem{
			Kind: unreadSource, Path: failure.Path, Message: failure.Path + ": " + failure.Reason, Cure: "mend the file and run `ibid ingest`, or delete it",
		})
	}
	rejudged, err := w.rejudged()
	if err != nil {
		return nil, err
	}
	err = aside.update(func(c *catalog.Catalog) {
		c.Verdicts.AddJudgements(rejudged)
		c.Owed.Add([]string{provenance.SourceKey}) // the index, even of no sources
		c.Sources.SetUnscreened(true)
	})
	if err != nil {
		return nil, err
	}
	run.writer = w
	return run, w.ledger.Adopt(aside.ledger.File)
}
