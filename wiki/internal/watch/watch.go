package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/follow"
	"github.com/ibid-wiki/ibid/wiki/internal/ingest"
	"github.com/ibid-wiki/ibid/wiki/internal/models"
	"github.com/ibid-wiki/ibid/wiki/internal/modelwork"
	"github.com/ibid-wiki/ibid/wiki/internal/upkeep"
)

// Options adjusts Watch. Package wiki documents its fields.
type Options struct {
	Prune   bool
	NoHold  bool
	Settle  time.Duration
	Outputs []fs.FileInfo
	Report  func(*ingest.Report)
}

// A failed ingest is tried again after firstRetry settling times, then twice
// as many each time up to lastRetry, or as soon as a file changes.
const firstRetry, lastRetry = 20, 1200

// watch is one run of Watch.
type watch struct {
	*models.Set
	Options
	follower *follow.Follower
	known    ingest.Folders
	// failures holds the reason last reported for each file.
	failures map[string]string
	// late holds the reports of models that an ingest did not wait for.
	late chan *ingest.Report
}

// Run ingests what has changed, and then each change as it comes, until ctx ends.
func Run(ctx context.Context, w *models.Set, options Options) error {
	if options.Settle < 0 {
		return files.Invalid("the settling time must not be negative, as %s is", options.Settle)
	}
	options.Settle = max(cmp.Or(options.Settle, 500*time.Millisecond), time.Millisecond)
	follower, err := follow.New(options.Settle, options.Outputs)
	if err != nil {
		return err
	}
	defer follower.Close()
	run := &watch{Set: w, Options: options, follower: follower, failures: map[string]string{}, late: make(chan *ingest.Report, 16)}
	if err := run.loop(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}

func (r *watch) loop(ctx context.Context) error {
	// The watches come first, so that nothing falls between them and catching up.
	if err := errors.Join(r.followRoots(), r.followLoneFiles()); err != nil {
		return err
	}
	present, _, err := r.follower.Changes(ctx)
	if err != nil {
		return err
	}
	for _, change := range present {
		if change.Kind == follow.Away {
			r.Away(change.Path)
		}
	}
	report, err := modelwork.Ingest(ctx, r.Set, r.ingestOptions())
	if err != nil {
		return err
	}
	r.tell(report, true)

	var trouble error // of the last ingest, which leaves the wiki behind
	var retry time.Time
	pause := time.Duration(firstRetry)
	for {
		changes, missed, err := r.next(ctx)
		if err != nil {
			return err
		}
		r.tellLate()
		switch {
		case missed || trouble != nil && (len(changes) > 0 || time.Now().After(retry)):
			report, err = modelwork.Ingest(ctx, r.Set, r.ingestOptions())
			err = cmp.Or(err, r.followLoneFiles())
		case len(changes) > 0:
			report, err = r.ingestChanges(ctx, changes)
		default:
			continue
		}
		if report != nil {
			r.tell(report, false)
		}
		if err != nil && ctx.Err() == nil && (trouble == nil || trouble.Error() != err.Error()) {
			r.Notice("%v; still watching, and will try again", err)
		}
		if trouble = err; err == nil {
			pause = firstRetry
		} else {
			retry, pause = time.Now().Add(pause*r.Settle), min(2*pause, lastRetry)
		}
	}
}

// next waits a round and returns the changes in it, which may be none.
func (r *watch) next(ctx context.Context) (changes []follow.Change, missed bool, err error) {
	if err := r.follower.Wait(ctx); err != nil {
		return nil, false, err
	}
	if files.Gone(r.Path(".ibid")) {
		return nil, false, fmt.Errorf("the workspace %s has been moved or deleted; start watching again where it is now", r.Dir)
	}
	// A journal file that git is just writing cannot be read. The folders stay as they were until it can.
	if err := r.followRoots(); err != nil && r.isNews(ingest.FileProblem{Path: ".ibid/journal", Reason: err.Error()}) {
		r.Notice("%v", err)
	}
	return r.follower.Changes(ctx)
}

func (r *watch) ingestOptions() ingest.Options {
	return ingest.Options{Prune: r.Prune, Hold: !r.NoHold, Later: r.later, Patience: watchPatience}
}

// followRoots follows the ingested folders and raw/.
func (r *watch) followRoots() error {
	known, err := ingest.KnownFolders(r.Set.Folder)
	if err != nil {
		return err
	}
	r.known = known
	r.follower.SetTrees(known.Trees(r.Folder))
	return nil
}

func (r *watch) followLoneFiles() error {
	return r.View(func(c *catalog.Catalog) error {
		r.Follow(slices.Collect(c.Sources.Under("")))
		return nil
	})
}

// Follow follows the origins of the sources that came from no followed folder.
func (r *watch) Follow(sources []*provenance.Source) {
	for _, s := range r.known.Lone(sources) {
		r.follower.AddFile(s.Origin)
	}
}

// tell reports an ingest, less the failures that are known.
func (r *watch) tell(report *ingest.Report, always bool) {
	report.Failed = slices.DeleteFunc(report.Failed, func(problem ingest.FileProblem) bool { return !r.isNews(problem) })
	if r.Report != nil && (always || len(report.Sources)+len(report.Failed)+len(report.Pages)+report.Removed > 0) {
		r.Report(report)
	}
}

// Away implements ingest.Watcher.
func (r *watch) Away(folder string) {
	r.Notice("%s is missing; its sources stay, and it is watched again when it is back", folder)
}

func (r *watch) isNews(problem ingest.FileProblem) bool {
	known := r.failures[problem.Path] == problem.Reason
	r.failures[problem.Path] = problem.Reason
	return !known
}

// ingestChanges brings the wiki up to date with some changes. The report is nil if it could not start.
func (r *watch) ingestChanges(ctx context.Context, changes []follow.Change) (report *ingest.Report, err error) {
	err = upkeep.Write(ctx, r.Set.Folder, "watch", func(w *derive.Writer) error {
		run, err := upkeep.BeginIngest(ctx, w, r.ingestOptions())
		if err != nil {
			return err
		}
		report = &run.Report
		return run.TakeChanges(ctx, r.known, changes, r)
	})
	if err == nil {
		r.forgetMended(changes, report)
		if len(report.Sources)+report.Removed > 0 {
			err = modelwork.UseModels(ctx, r.Set, r.ingestOptions(), report)
		}
	}
	return report, err
}

func (r *watch) forgetMended(changes []follow.Change, report *ingest.Report) {
	failed := map[string]bool{}
	for _, problem := range report.Failed {
		failed[problem.Path] = true
	}
	for _, change := range changes {
		if name, _ := ingest.NameOf(r.Set.Folder, change); !failed[name] {
			delete(r.failures, name)
		}
	}
}

// watchPatience is how long a watch waits for models before it goes back to the files.
const watchPatience = 5 * time.Second

// later keeps a report from the background for the watch's next round.
func (r *watch) later(report *ingest.Report) {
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

// Failing implements ingest.Watcher.
func (r *watch) Failing(name string) bool {
	_, failed := r.failures[name]
	return failed
}
