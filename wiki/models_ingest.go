package wiki

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// modelsOn has the embedder, the judge and the chat model work on what an ingest left for them, and reports what they did.
// It calls embedded after the first.
func (w *Workspace) modelsOn(ctx context.Context, options IngestOptions, embedded func()) (*IngestReport, error) {
	work := &modelWork{Workspace: w, job: "ingest"}
	report := newIngestReport()
	err := inTurn(ctx, work.embedMissing, work.examineSuspects)
	if embedded(); err == nil {
		err = work.judgeOwed(ctx)
	}
	if err == nil {
		report.Compiled, err = work.compileAfterIngest(ctx, options)
	}
	if report.Compiled != nil {
		report.Usage = report.Compiled.Usage
	}
	report.Pages, report.NewPages, report.Warnings = sortedSet(work.changes.Written), sortedSet(work.changes.Created), work.warnings
	if err != nil {
		return report, err
	}
	report.Conflicts, err = catalog.Get(w.ledger, w.openConflicts)
	return report, err
}

// useModels is the part of an ingest that follows its turn as the writer. It adds to the report.
func (w *Workspace) useModels(ctx context.Context, options IngestOptions, report *IngestReport) error {
	if w.settings.Embedder == off && w.settings.Judge == off && (w.settings.Model == off || options.NoCompile) {
		return nil
	}
	type result struct {
		*IngestReport
		err error
	}
	add := func(r result) error {
		report.Pages, report.NewPages = sortedSet(append(report.Pages, r.Pages...)), sortedSet(append(report.NewPages, r.NewPages...))
		report.Compiled, report.Usage, report.Warnings = r.Compiled, r.Usage, append(report.Warnings, r.Warnings...)
		if r.err == nil {
			report.Conflicts = r.Conflicts
		}
		return r.err
	}
	if options.Later == nil {
		done, err := w.modelsOn(ctx, options, func() {})
		return add(result{done, err})
	}

	options.Files = nil // they need not stay in memory
	results, embedded, left := make(chan result), make(chan struct{}), make(chan struct{})
	defer close(left)
	started := w.inBackground(ctx, func(ctx context.Context) {
		done, err := w.modelsOn(ctx, options, func() { close(embedded) })
		select {
		case results <- result{done, err}:
		case <-left:
			w.tellLater(ctx, options, done, err)
		}
		w.embedOnceLoaded(ctx, options)
	})
	if !started {
		return os.ErrClosed
	}
	if options.patience == 0 && !onServer(w.settings.Embedder) {
		<-embedded // it may take long, but shows progress and cannot hang
	}
	select {
	case r := <-results:
		return add(r)
	case <-time.After(min(w.timeout(), cmp.Or(options.patience, w.timeout()))):
		const unfinished = "the sources are in and can be asked, but a model has not finished with them; `ibid status` says what is owed"
		if report.Warnings = append(report.Warnings, unfinished); options.patience == 0 {
			w.notice(unfinished)
		}
		return nil
	}
}

func (w *Workspace) tellLater(ctx context.Context, options IngestOptions, report *IngestReport, err error) {
	switch {
	case ctx.Err() != nil:
	case err != nil:
		w.notice("%v; the sources are in, and `ibid ingest` carries on", err)
	default:
		options.Later(report)
	}
}

// embedOnceLoaded waits for an embedder that failed to load, and then adds the vectors that are owed.
func (w *Workspace) embedOnceLoaded(ctx context.Context, options IngestOptions) {
	m := &w.models
	m.mutex.Lock()
	failed := m.localEmbedder.pause > 0 && m.localEmbedder.model == nil
	m.mutex.Unlock()
	if !failed || !m.awaited.CompareAndSwap(false, true) {
		return
	}
	defer m.awaited.Store(false)
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(firstLoadPause / 4):
		}
		if model, _ := w.embedder(ctx); model != nil {
			options.NoCompile = true
			report, err := w.modelsOn(ctx, options, func() {})
			w.tellLater(ctx, options, report, err)
			return
		}
	}
}

// watchPatience is how long a watch waits for models before it goes back to the files.
const watchPatience = 5 * time.Second

// later keeps a report from the background for the watch's next round.
func (r *watch) later(report *IngestReport) {
	select {
	case r.late <- report:
	default: // the watch has ended
	}
}

// tellLate reports what models have finished in the background.
func (r *watch) tellLate() {
	for len(r.late) > 0 {
		r.tell(<-r.late, false)
	}
}
