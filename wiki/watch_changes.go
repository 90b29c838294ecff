package wiki

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/follow"
	"github.com/ibid-wiki/ibid/wiki/internal/gather"
)

// round is an ingest of just the files that changed, so that a save costs what that file costs.
type round struct {
	*ingest
	watch *watch
	// found counts as everything, so that a source which was removed stays out.
	found found
	// missing are the sources whose files went. Some may turn out to be renamed.
	missing []*provenance.Source
	// tangled says that a copy in raw/ was touched, and must be weighed against its origin.
	tangled bool
	commits map[string]string // by root
}

// ingestChanges brings the wiki up to date with some changes. The report is nil if it could not start.
func (r *watch) ingestChanges(ctx context.Context, changes []follow.Change) (report *IngestReport, err error) {
	err = r.write(ctx, "watch", func(w *writer) error {
		if err := w.followRemovals(ctx); err != nil {
			return err
		}
		run := &round{ingest: newIngest(w, r.ingestOptions()), watch: r, found: found{everything: true}, commits: map[string]string{}}
		run.known = r.known
		sources, err := catalog.Get(r.ledger, func(c *catalog.Catalog) []*provenance.Source { return r.sourcesOf(c, changes) })
		for i := 0; i < len(changes) && err == nil; i++ {
			err = run.consider(ctx, changes[i], sources[i])
		}
		if err != nil {
			return err
		}
		if run.tangled {
			run.ingest = newIngest(w, r.ingestOptions())
			report = &run.report
			return run.all(ctx)
		}
		report = &run.report
		return run.apply(ctx)
	})
	if err == nil {
		r.forgetMended(changes, report)
		if len(report.Sources)+report.Removed > 0 {
			err = r.useModels(ctx, r.ingestOptions(), report)
		}
	}
	return report, err
}

// nameOf is what a report calls a changed file.
func (r *watch) nameOf(change follow.Change) (name string, inRaw bool) {
	if change.Root == r.file("raw") {
		return path.Join("raw", change.Rel), true
	}
	return change.Path, false
}

// sourcesOf returns the source of each change, or nil.
func (r *watch) sourcesOf(c *catalog.Catalog, changes []follow.Change) []*provenance.Source {
	sources := make([]*provenance.Source, len(changes))
	for i, change := range changes {
		if name, inRaw := r.nameOf(change); inRaw {
			sources[i] = c.Sources.At(name)
		} else if s := c.Sources.From(name); s != nil && followed(s) {
			sources[i] = s
		}
	}
	return sources
}

func (r *watch) forgetMended(changes []follow.Change, report *IngestReport) {
	failed := map[string]bool{}
	for _, problem := range report.Failed {
		failed[problem.Path] = true
	}
	for _, change := range changes {
		if name, _ := r.nameOf(change); !failed[name] {
			delete(r.failures, name)
		}
	}
}

// consider adds to the round what a change asks for. s is its source, if it has one.
func (r *round) consider(ctx context.Context, change follow.Change, s *provenance.Source) error {
	name, inRaw := r.watch.nameOf(change)
	var root journal.Root
	if at := slices.IndexFunc(r.watch.known.local, func(root journal.Root) bool { return root.Origin == change.Root }); at >= 0 {
		root = r.watch.known.local[at]
	}
	switch {
	case change.Kind == follow.Away:
		r.watch.noticeAway(change.Path)
	case change.Kind == follow.Unreadable:
		r.report.Failed = append(r.report.Failed, FileProblem{change.Path, change.Reason})
	case inRaw:
		return r.considerCopy(ctx, change, s)
	case change.Kind == follow.Saved && change.Root != "":
		if _, known := r.commits[change.Root]; !known {
			r.commits[change.Root] = gather.Commit(change.Root)
		}
		r.found.inputs = append(r.found.inputs, &input{
			name: name, file: name, origin: name, size: change.Size, commit: r.commits[change.Root], encoding: root.Encoding,
			want: rawPath(filepath.Base(change.Root), change.Rel), keepSecrets: root.KeepSecrets,
		})
	case s == nil:
	case change.Kind == follow.Saved:
		r.found.inputs = append(r.found.inputs, &input{name: name, file: name, origin: name, size: change.Size, want: s.Path})
	case r.lost(s), listedAs(root).covers(s) && (change.Kind == follow.Ignored || gone(name)):
		r.missing = append(r.missing, s)
	}
	return nil
}

// considerCopy is consider for a file in raw/, where most changes are an ingest's own.
func (r *round) considerCopy(ctx context.Context, change follow.Change, s *provenance.Source) error {
	if change.Kind == follow.Ignored {
		return nil
	}
	name := path.Join("raw", change.Rel)
	if s != nil {
		r.watch.followIfLone([]*provenance.Source{s}) // another process may have ingested it
		_, disputed := r.watch.failures[s.Origin]
		if hash, err := r.hashKept(name); err == nil && hash == s.Hash && !disputed && s.Path == name {
			return nil
		}
		r.tangled = r.tangled || followed(s)
	}
	if !r.root.Gone(name) {
		return r.findInRaw(ctx, &r.found, name)
	}
	if s != nil && r.lost(s) {
		r.missing = append(r.missing, s)
	}
	return nil
}

func (r *round) apply(ctx context.Context) error {
	if len(r.found.inputs)+len(r.missing) == 0 {
		return nil
	}
	// A file that went while the round waited for its turn is the next round's business.
	r.found.inputs = slices.DeleteFunc(r.found.inputs, func(in *input) bool { return gone(in.file) })
	err := r.plan.prepare(&r.found)
	if err == nil {
		err = r.take(ctx, r.found.inputs)
	}
	if err == nil {
		err = r.dropMissing(ctx)
	}
	if err = errors.Join(err, r.logSources()); err == nil && len(r.report.Sources)+r.report.Removed > 0 {
		err = r.finish(ctx)
	}
	r.report.Pages, r.report.NewPages = r.written(), sortedSet(r.changes.Created)
	return err
}

func (r *round) dropMissing(ctx context.Context) error {
	seen := map[uint32]bool{}
	missing := slices.DeleteFunc(r.missing, func(s *provenance.Source) bool {
		again := seen[s.ID]
		seen[s.ID] = true
		return again || r.plan.accounted[s.ID]
	})
	switch missing = r.lessUnmounted(missing); {
	case len(missing) == 0:
		return nil
	case !r.options.Prune:
		r.notice("the wiki keeps %s, whose file is gone or now left out; --prune withdraws such sources", some(missing))
		return nil
	}
	r.report.Removed = len(missing)
	return r.prune(ctx, missing)
}
