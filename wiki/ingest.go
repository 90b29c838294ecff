package wiki

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/gather"
)

// IngestOptions says what to ingest. With no Paths and no Files, Ingest takes
// whatever changed in raw/ or at an origin on this machine.
type IngestOptions struct {
	// Paths are files, folders, web addresses and git addresses.
	Paths []string
	// Files are contents that have no origin, such as standard input or an upload.
	Files []File
	// Exclude holds patterns in gitignore syntax. They add to those that a folder
	// was given before, until DropExclude names them.
	Exclude, DropExclude []string
	// KeepSecrets stores Paths and Files with their passwords and keys, and is remembered.
	// MaskSecrets ends that for the whole workspace.
	KeepSecrets, MaskSecrets bool
	// Title, Date and Encoding override what the files say of themselves, and are remembered.
	// Date is YYYY-MM-DD, YYYY-MM or YYYY.
	Title, Date, Encoding string
	// Prune withdraws the sources whose origin is gone. The history keeps their last version.
	Prune bool
	// DryRun reports what would change and changes nothing.
	DryRun bool
	// NoCompile leaves the new sources for a later Compile, even if a model is named.
	NoCompile bool
	// Hold keeps what the model writes off the pages until it is approved.
	Hold bool
	// Budget, if not zero, stops the model after about so many tokens.
	Budget int
	// Later, if set, limits the wait for servers to Options.Timeout. What is unfinished by then
	// goes on until ctx ends or the workspace is closed, and Later is told what came of it.
	Later func(*IngestReport)

	patience time.Duration // if set, a shorter wait than that
}

// File is a named content.
type File struct {
	Name string
	Data []byte
}

// IngestReport says what an ingest did.
type IngestReport struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	Renamed   int `json:"renamed"`
	Removed   int `json:"removed"`
	// Skipped were left out on purpose; Failed could not be read.
	Skipped []FileProblem `json:"skipped"`
	Failed  []FileProblem `json:"failed"`
	// Masked are the secrets in what was added, updated or cleaned.
	Masked []MaskedSecret `json:"masked"`
	// Cleaned are the paths in raw/ whose secrets had been stored by an earlier run, and are now masked or removed.
	Cleaned []string `json:"cleaned"`
	// Sources are the paths in raw/ that were added, updated or renamed to.
	Sources []string `json:"sources"`
	// Pages are the paths written, and NewPages those among them that are new.
	Pages    []string `json:"pages"`
	NewPages []string `json:"new_pages"`
	// Conflicts counts the open conflicts in the whole workspace.
	Conflicts int `json:"conflicts"`
	// Compiled says what the model did, if one was named.
	Compiled *CompileReport `json:"compiled,omitempty"`
	Usage    Usage          `json:"usage"`
	// Warnings say what kept a model from its work.
	Warnings []string `json:"warnings,omitempty"`
}

// FileProblem names a file and why it did not go in.
type FileProblem struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// A commit takes about this much text, or this many files.
const (
	batchBytes = 2 << 20
	batchFiles = 4000
)

// ingest is one run of Ingest.
type ingest struct {
	*writer
	options IngestOptions
	report  IngestReport
	plan    intake

	known      folders
	roots      []journal.Root // to record
	dropped    []string       // the patterns that were dropped
	skipped    map[FileProblem]bool
	exposed    []string // the files in raw/ that keep their secrets
	firstChunk uint32   // the first that this run added
	logged     []*provenance.Source
}

// Ingest adds and updates sources and brings the wiki up to date. A file that
// cannot be read is reported and does not stop the others. If ctx ends, what
// was committed stays, and the next Ingest carries on.
func (w *Workspace) Ingest(ctx context.Context, options IngestOptions) (*IngestReport, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	write := w.write
	if options.DryRun {
		write = w.lock
	}
	var report *IngestReport
	err := write(ctx, "ingest", func(writer *writer) error {
		run := newIngest(writer, options)
		report = &run.report
		return run.all(ctx)
	})
	if err == nil && !options.DryRun {
		err = w.useModels(ctx, options, report)
	}
	return report, err
}

func (o IngestOptions) validate() error {
	_, unknown := htmlindex.Get(o.Encoding)
	switch {
	case o.Date != "" && !isDate(o.Date):
		return invalid("the date %q is not YYYY-MM-DD, YYYY-MM or YYYY", o.Date)
	case o.Encoding != "" && unknown != nil:
		return invalid("there is no encoding %q; give --encoding a name such as windows-1252, gb18030, big5, shift_jis or utf-16le", o.Encoding)
	case o.Title+o.Date != "" && len(o.Paths)+len(o.Files) == 0:
		return invalid("--title and --date need the path of what they describe")
	case o.KeepSecrets && (o.MaskSecrets || len(o.Paths)+len(o.Files) == 0):
		return invalid("--keep-secrets needs the path of what may keep them, and does not go with --mask-secrets")
	case slices.Contains(o.Paths, ""):
		return invalid("a path is empty; the current folder is \".\"")
	}
	return nil
}

// Futile reports whether it is plain beforehand that nothing would go in: the
// options are wrong, or none of the paths exists. It is then not worth making a workspace.
func (o IngestOptions) Futile() bool {
	hopeful := func(path string) bool { return gather.IsURL(path) || !gone(path) }
	return o.validate() != nil || len(o.Files) == 0 && len(o.Paths) > 0 && !slices.ContainsFunc(o.Paths, hopeful)
}

// newIngestReport has empty lists, which JSON shows as [] and not as null.
func newIngestReport() *IngestReport {
	return &IngestReport{
		Skipped: []FileProblem{}, Failed: []FileProblem{}, Masked: []MaskedSecret{}, Cleaned: []string{},
		Sources: []string{}, Pages: []string{}, NewPages: []string{},
	}
}

func newIngest(w *writer, options IngestOptions) *ingest {
	run := &ingest{writer: w, options: options, report: *newIngestReport(), skipped: map[FileProblem]bool{}, firstChunk: math.MaxUint32}
	run.plan = intake{
		Workspace: w.Workspace, host: thisHost(), claimed: map[uint32]bool{}, accounted: map[uint32]bool{}, taken: map[string]bool{},
		handled: map[string]bool{}, folders: map[string]bool{}, spelling: map[string]string{}, found: &found{},
		given: journal.Given{Title: options.Title, Date: options.Date, Encoding: options.Encoding, KeepSecrets: options.KeepSecrets},
	}
	return run
}

func isDate(text string) bool {
	for _, layout := range []string{time.DateOnly, "2006-01", "2006"} {
		if _, err := time.Parse(layout, text); err == nil {
			return true
		}
	}
	return false
}

func (r *ingest) all(ctx context.Context) error {
	if !r.options.DryRun {
		if err := r.followRemovals(ctx); err != nil {
			return err
		}
	}
	if !r.options.KeepSecrets {
		if err := r.clean(ctx, r.options.MaskSecrets); err != nil {
			return err
		}
	}
	found, err := r.find(ctx)
	if err == nil {
		err = r.checkDropped()
	}
	if err == nil && r.options.Title != "" && len(found.inputs) > 1 {
		err = invalid("--title names one source, and these are %d files", len(found.inputs))
	}
	if err == nil {
		err = errors.Join(r.plan.prepare(found), r.recordRoots())
	}
	if err == nil {
		err = r.take(ctx, found.inputs)
		r.reportEncodings()
	}
	if err == nil {
		err = r.dropVanished(ctx, found)
	}
	if err == nil {
		err = r.failIfBarren()
	}
	if r.options.DryRun {
		return err
	}
	if err = errors.Join(err, r.logSources()); err == nil {
		err = r.finish(ctx)
	}
	r.report.Pages, r.report.NewPages = r.written(), sortedSet(r.changes.Created)
	return err
}

// failIfBarren makes it a failure to have named only what is skipped, or to be left with no source at all.
func (r *ingest) failIfBarren() error {
	report := &r.report
	if len(r.options.Paths)+len(r.options.Files) == 0 || len(report.Skipped) == 0 || len(report.Sources)+len(report.Failed)+report.Unchanged+report.Removed > 0 {
		return nil
	}
	return r.view(func(c *catalog.Catalog) error {
		first := report.Skipped[0]
		if sources, _ := c.Sources.Totals(); sources == 0 || slices.Contains(r.options.Paths, first.Path) {
			report.Failed = []FileProblem{{first.Path, "it was skipped (" + first.Reason + "), which leaves nothing to read; name a document, or a folder that holds some"}}
			report.Skipped = report.Skipped[1:]
		}
		return nil
	})
}

// take reads and commits the inputs in batches, reading the next while one is committed.
func (r *ingest) take(ctx context.Context, inputs []*input) error {
	total, done := 0, 0
	for _, in := range inputs {
		total += in.size
	}
	batches := make(chan []*input)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(batches)
		for len(inputs) > 0 {
			n, size := 0, 0
			for ; n < len(inputs) && n < batchFiles && size < batchBytes; n++ {
				size += inputs[n].size
			}
			if err := r.plan.read(ctx, inputs[:n]); err != nil {
				return err
			}
			select {
			case batches <- inputs[:n]:
			case <-ctx.Done():
				return ctx.Err()
			}
			inputs = inputs[n:]
		}
		return nil
	})
	group.Go(func() error {
		r.progress("reading", "bytes", 0, total)
		for batch := range batches {
			if err := r.commit(ctx, batch); err != nil {
				return err
			}
			for _, in := range batch {
				done += in.size
				*in = input{} // its text and analysis are no longer needed
			}
			r.progress("reading", "bytes", done, total)
		}
		return nil
	})
	return group.Wait()
}

// finish does all that follows from new chunks and needs no model. useModels
// does the rest, once the wiki can be used and other writers can have their turn.
func (r *ingest) finish(ctx context.Context) error {
	err := inTurn(ctx, r.derive, r.embed, r.publish, func(ctx context.Context) error { return r.clean(ctx, false) })
	r.reportExposed(r.exposed)
	if err != nil {
		return err
	}
	return r.view(func(c *catalog.Catalog) error {
		r.report.Conflicts = r.openConflicts(c)
		return nil
	})
}

// derive brings all that pages are written from in line with the new chunks. It calls no model.
func (r *ingest) derive(ctx context.Context) error {
	if len(r.report.Sources) > 0 {
		if err := r.update(func(c *catalog.Catalog) { c.Settle(false) }); err != nil {
			return err
		}
	}
	if err := r.findDisputes(ctx); err != nil {
		return err
	}
	return inTurn(ctx, r.restoreWritten, r.restoreAnswers)
}

// inTurn runs steps until one fails.
func inTurn(ctx context.Context, steps ...func(context.Context) error) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// loggedSingly is the most sources that get a log entry each.
const loggedSingly = 20

func (r *ingest) logSources() error {
	if count := len(r.report.Sources); count > loggedSingly {
		return r.log("ingest", display.Count(count, "source"),
			fmt.Sprintf("%d added, %d updated and %d renamed, from %s to %s", r.report.Added, r.report.Updated, r.report.Renamed, r.report.Sources[0], r.report.Sources[count-1]))
	}
	for _, s := range r.logged {
		if err := r.log("ingest", s.Title, s.Path+": "+display.Count(s.Claims, "claim")); err != nil {
			return err
		}
	}
	return nil
}
