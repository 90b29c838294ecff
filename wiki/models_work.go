package wiki

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/publish"
	"github.com/ibid-wiki/ibid/wiki/internal/settings"
)

// modelWork is work that waits for models. It is the workspace's writer only
// while it stores a result, so other writers come and go in between, and it must
// check each time that what the result was made from is still there.
type modelWork struct {
	*Workspace
	job string

	storing  sync.Mutex // guards changes
	changes  publish.Changes
	warnings []string
}

// store runs do as the writer.
func (m *modelWork) store(ctx context.Context, do func(*writer) error) error {
	m.storing.Lock()
	defer m.storing.Unlock()
	return m.write(ctx, m.job, func(w *writer) error {
		defer func() { m.changes.Add(w.changes) }()
		return do(w)
	})
}

func (m *modelWork) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
	m.notice(format, args...)
}

// A shift is the right to give one model the work that a workspace owes, so
// that nothing is paid for twice. Whoever finds it taken need not wait for a
// model that may hang: they leave a request, and the holder goes round again.
type shift struct {
	*Workspace
	model string
}

// The requests that can be left, which are empty files beside the shift's lock.
const (
	again     = "again"
	againHeld = "again-held" // what the model writes must wait for approval
)

func (s shift) file(suffix string) string {
	return ".ibid/shifts/" + settings.FolderFor(s.model) + "." + suffix
}

// requested removes the requests that were left, and returns the one that counts, or "".
func (s shift) requested() (request string) {
	for _, name := range []string{again, againHeld} {
		if !s.root.Gone(s.file(name)) && s.root.RemoveAll(s.file(name)) == nil {
			request = name
		}
	}
	return request
}

// run calls work with "", and then with each request that is left meanwhile. If
// the shift is taken, it leaves a request unless that is "", and calls nothing.
func (s shift) run(leave string, work func(request string) error) (taken bool, err error) {
	if err := s.root.MkdirAll(".ibid/shifts"); err != nil {
		return false, err
	}
	lock, err := s.root.Lock(s.file("lock"))
	if err != nil {
		return false, err
	}
	defer lock.Close()
	ours, err := lock.TryLock()
	if err == nil && !ours && leave != "" {
		var file *os.File
		if file, err = s.root.OpenFile(s.file(leave), os.O_CREATE|os.O_WRONLY); err == nil {
			_ = file.Close()           // it is empty
			ours, err = lock.TryLock() // the holder may have gone without seeing it
		}
	}
	if err != nil || !ours {
		return err == nil, err
	}
	s.requested() // any are from before this work
	for request := ""; ; {
		if err := errors.Join(work(request), lock.Unlock()); err != nil {
			return false, err
		}
		if s.root.Gone(s.file(again)) && s.root.Gone(s.file(againHeld)) {
			return false, nil
		}
		if ours, err := lock.TryLock(); err != nil || !ours {
			return false, err
		}
		if request = s.requested(); request == "" {
			return false, nil
		}
	}
}

// modelsOn has the embedder and the chat model work on what an ingest left for them, and reports what they did.
func (w *Workspace) modelsOn(ctx context.Context, options IngestOptions) (*IngestReport, error) {
	work := &modelWork{Workspace: w, job: "ingest"}
	report := &newIngest(&writer{Workspace: w}, options).report
	err := inTurn(ctx, work.embedMissing, work.examineSuspects)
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
	if w.settings.Embedder == off && (w.settings.Model == off || options.NoCompile) {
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
		done, err := w.modelsOn(ctx, options)
		return add(result{done, err})
	}

	options.Files = nil // they need not stay in memory
	results, left := make(chan result), make(chan struct{})
	defer close(left)
	started := w.inBackground(ctx, func(ctx context.Context) {
		done, err := w.modelsOn(ctx, options)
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
	select {
	case r := <-results:
		return add(r)
	case <-time.After(min(w.timeout(), cmp.Or(options.patience, w.timeout()))):
		report.Warnings = append(report.Warnings, "the sources are in and can be asked; a model is still at work on them")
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
			report, err := w.modelsOn(ctx, options)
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
