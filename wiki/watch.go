package wiki

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/follow"
	"github.com/ibid-wiki/ibid/wiki/internal/gather"
)

// WatchOptions adjusts Watch.
type WatchOptions struct {
	// Prune withdraws a source when its file is deleted. The history keeps its last version.
	Prune bool
	// NoHold lets what a model writes onto the pages without approval, unless ibid.toml holds it.
	NoHold bool
	// Settle is how long files must be left alone before they are read; 0 means half a second.
	Settle time.Duration
	// Outputs are the files that the caller logs to. Writing to them is not a
	// change, even in a followed folder.
	Outputs []fs.FileInfo
	// Report is told of the first ingest, and of each later one that did
	// something. A file is in Failed again only for another reason, or after it has gone in.
	Report func(*IngestReport)
}

// A failed ingest is tried again after firstRetry settling times, then twice
// as many each time up to lastRetry, or as soon as a file changes.
const firstRetry, lastRetry = 20, 1200

// watch is one run of Watch.
type watch struct {
	*Workspace
	WatchOptions
	follower *follow.Follower
	known    folders
	// failures holds the reason last reported for each file.
	failures map[string]string
	// late holds the reports of models that an ingest did not wait for.
	late chan *IngestReport
}

// Watch ingests what has changed, then keeps the wiki up to date with raw/ and
// with every folder and file that is or comes to be ingested on this machine.
// It holds no lock while nothing changes, and returns nil when ctx ends. Once
// it has started, an ingest that fails is a notice and is tried again.
func (w *Workspace) Watch(ctx context.Context, options WatchOptions) error {
	if options.Settle < 0 {
		return invalid("the settling time must not be negative, as %s is", options.Settle)
	}
	options.Settle = max(cmp.Or(options.Settle, 500*time.Millisecond), time.Millisecond)
	follower, err := follow.New(options.Settle, options.Outputs)
	if err != nil {
		return err
	}
	defer follower.Close()
	run := &watch{Workspace: w, WatchOptions: options, follower: follower, failures: map[string]string{}, late: make(chan *IngestReport, 16)}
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
			r.noticeAway(change.Path)
		}
	}
	report, err := r.Ingest(ctx, r.ingestOptions())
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
			report, err = r.Ingest(ctx, r.ingestOptions())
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
			r.notice("%v; still watching, and will try again", err)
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
	if gone(r.file(".ibid")) {
		return nil, false, fmt.Errorf("the workspace %s has been moved or deleted; start watching again where it is now", r.dir)
	}
	// A journal file that git is just writing cannot be read. The folders stay as they were until it can.
	if err := r.followRoots(); err != nil && r.isNews(FileProblem{".ibid/journal", err.Error()}) {
		r.notice("%v", err)
	}
	return r.follower.Changes(ctx)
}

func (r *watch) ingestOptions() IngestOptions {
	return IngestOptions{Prune: r.Prune, Hold: !r.NoHold, Later: r.later, patience: watchPatience}
}

// followRoots follows the ingested folders and raw/.
func (r *watch) followRoots() error {
	known, err := r.folders()
	if err != nil {
		return err
	}
	var trees []follow.Tree
	for _, root := range known.local {
		options := known.walkOptions(root)
		options.Workspace = r.dir
		trees = append(trees, follow.Tree{Root: root.Origin, Options: options})
	}
	r.known = known
	r.follower.SetTrees(append(trees, follow.Tree{Root: r.file("raw"), Options: gather.Options{NoGitIgnore: true, Workspace: r.dir}}))
	return nil
}

func (r *watch) followLoneFiles() error {
	return r.view(func(c *catalog.Catalog) error {
		r.followIfLone(slices.Collect(c.Sources.Under("")))
		return nil
	})
}

// followIfLone follows the origins of the sources that came from no followed folder.
func (r *watch) followIfLone(sources []*provenance.Source) {
	folders := listedAs(r.known.local...)
	for _, s := range sources {
		if followed(s) && !folders.covers(s) {
			r.follower.AddFile(s.Origin)
		}
	}
}

// listedAs is what an ingest that lists these folders whole has found, less the files.
func listedAs(roots ...journal.Root) *found {
	f := &found{listed: map[string]string{}}
	for _, root := range roots {
		f.listed[root.Origin+string(filepath.Separator)] = rawPath(filepath.Base(root.Origin)) + "/"
	}
	return f
}

// tell reports an ingest, less the failures that are known.
func (r *watch) tell(report *IngestReport, always bool) {
	report.Failed = slices.DeleteFunc(report.Failed, func(problem FileProblem) bool { return !r.isNews(problem) })
	if r.Report != nil && (always || len(report.Sources)+len(report.Failed)+len(report.Pages)+report.Removed > 0) {
		r.Report(report)
	}
}

func (r *watch) noticeAway(folder string) {
	r.notice("%s is missing; its sources stay, and it is watched again when it is back", folder)
}

func (r *watch) isNews(problem FileProblem) bool {
	known := r.failures[problem.Path] == problem.Reason
	r.failures[problem.Path] = problem.Reason
	return !known
}
