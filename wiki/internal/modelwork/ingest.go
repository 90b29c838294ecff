package modelwork

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/ingest"
	"github.com/ibid-wiki/ibid/wiki/internal/models"
	"github.com/ibid-wiki/ibid/wiki/internal/upkeep"
)

// modelsOn has the embedder, the judge and the chat model work on what an ingest left for them, and reports what they did.
// It calls embedded after the first.
func modelsOn(ctx context.Context, w *models.Set, options ingest.Options, embedded func()) (*ingest.Report, error) {
	work := &work{Set: w, job: "ingest"}
	report := new(ingest.Report)
	err := files.InTurn(ctx, work.embedMissing, work.examineSuspects)
	if embedded(); err == nil {
		err = work.judgeOwed(ctx)
	}
	if err == nil {
		report.Compiled, err = work.compileAfterIngest(ctx, options)
	}
	report.Pages, report.NewPages, report.Warnings = files.SortedSet(work.changes.Written), files.SortedSet(work.changes.Created), work.warnings
	if err != nil {
		return report, err
	}
	report.Conflicts, err = catalog.Get(w.Ledger, w.OpenConflicts)
	return report, err
}

// UseModels is the part of an ingest that follows its turn as the writer. It adds to the report.
func UseModels(ctx context.Context, w *models.Set, options ingest.Options, report *ingest.Report) error {
	if w.Settings.Embedder == files.Off && w.Settings.Judge == files.Off && (w.Settings.Model == files.Off || options.NoCompile) {
		return nil
	}
	type result struct {
		*ingest.Report
		err error
	}
	add := func(r result) error {
		report.Pages, report.NewPages = files.SortedSet(append(report.Pages, r.Pages...)), files.SortedSet(append(report.NewPages, r.NewPages...))
		report.Compiled, report.Warnings = r.Compiled, append(report.Warnings, r.Warnings...)
		if r.err == nil {
			report.Conflicts = r.Conflicts
		}
		return r.err
	}
	if options.Later == nil {
		done, err := modelsOn(ctx, w, options, func() {})
		return add(result{done, err})
	}

	options.Files = nil // they need not stay in memory
	results, embedded, left := make(chan result), make(chan struct{}), make(chan struct{})
	defer close(left)
	started := w.InBackground(ctx, func(ctx context.Context) {
		done, err := modelsOn(ctx, w, options, func() { close(embedded) })
		select {
		case results <- result{done, err}:
		case <-left:
			tellLater(ctx, w, options, done, err)
		}
		embedOnceLoaded(ctx, w, options)
	})
	if !started {
		return os.ErrClosed
	}
	if options.Patience == 0 && !models.OnServer(w.Settings.Embedder) {
		<-embedded // it may take long, but shows progress and cannot hang
	}
	select {
	case r := <-results:
		return add(r)
	case <-time.After(min(w.Timeout(), cmp.Or(options.Patience, w.Timeout()))):
		const unfinished = "the sources are in and can be asked, but a model has not finished with them; `ibid status` says what is owed"
		if report.Warnings = append(report.Warnings, unfinished); options.Patience == 0 {
			w.Notice(unfinished)
		}
		return nil
	}
}

func tellLater(ctx context.Context, w *models.Set, options ingest.Options, report *ingest.Report, err error) {
	switch {
	case ctx.Err() != nil:
	case err != nil:
		w.Notice("%v; the sources are in, and `ibid ingest` carries on", err)
	default:
		options.Later(report)
	}
}

// embedOnceLoaded waits for an embedder that failed to load, and then adds the vectors that are owed.
func embedOnceLoaded(ctx context.Context, w *models.Set, options ingest.Options) {
	w.WhenEmbedderLoads(ctx, func() {
		options.NoCompile = true
		report, err := modelsOn(ctx, w, options, func() {})
		tellLater(ctx, w, options, report, err)
	})
}

// Ingest adds and updates sources, brings the wiki up to date, and then gives the models their turn.
func Ingest(ctx context.Context, w *models.Set, options ingest.Options) (report *ingest.Report, err error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	do := func(writer *derive.Writer) error {
		run, err := upkeep.BeginIngest(ctx, writer, options)
		if report = &run.Report; err != nil {
			return err
		}
		return run.All(ctx)
	}
	if options.DryRun {
		err = derive.Lock(ctx, w.Folder, "ingest", do)
		return report, err
	}
	if err = upkeep.Write(ctx, w.Folder, "ingest", do); err == nil {
		err = UseModels(ctx, w, options, report)
	}
	return report, err
}
