package wiki

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// commit writes a batch in the order that lets any crash be recovered from:
// the history, the sources, the journal, then the ledger.
func (r *ingest) commit(ctx context.Context, inputs []*input) error {
	drafted := slices.DeleteFunc(slices.Clone(inputs), func(in *input) bool { return in.draft == nil })
	if !r.options.DryRun {
		if err := r.store(ctx, inputs, drafted); err != nil {
			return err
		}
		if err := r.index(drafted); err != nil {
			return err
		}
	}
	for _, in := range inputs {
		r.count(in)
	}
	return nil
}

func (r *ingest) store(ctx context.Context, inputs, drafted []*input) error {
	files := r.root.Batch()
	for _, in := range inputs {
		if in.draft != nil && in.old != nil && in.old.Hash != in.hash {
			if err := r.keepVersion(&files, in.old); err != nil {
				return err
			}
		}
		if in.outcome < unchanged || in.copyHash == in.hash {
			continue
		}
		if in.copyData != nil && in.copyHash != in.old.Hash { // a version that never reached the ledger
			r.keepMasked(ctx, &files, in.old.Copy, in.copyData)
		}
		files.Add(in.copy.Path, in.data)
	}
	for _, in := range drafted {
		if err := r.journalVersion(&files, in); err != nil {
			return err
		}
	}
	if err := files.Commit(); err != nil {
		return err
	}
	for _, in := range drafted {
		var err error
		if in.moved() && !r.root.Same(in.old.Path, in.copy.Path) {
			err = r.root.Remove("raw", in.old.Path)
		} else if in.returns {
			err = journal.Removals.Forget(r.journal, in.origin)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *input) moved() bool { return in.old != nil && in.old.Path != in.copy.Path }

// journalVersion stages the events about an input that the journal lacks.
func (r *ingest) journalVersion(files *disk.Batch, in *input) error {
	if !in.journalled() {
		event := journal.Version{Copy: in.copy}
		if in.old != nil && in.old.Hash != in.hash {
			event.Follows = in.old.Hash
		}
		journal.Versions.Add(files, in.copy.Path, &event)
	} else if in.moved() {
		if events, err := journal.Versions.About(r.journal, in.old.Path); err != nil || len(events) == 0 || journal.Latest(events).Ended() {
			return err
		}
	}
	if in.moved() {
		journal.Versions.Add(files, in.old.Path, &journal.Version{Copy: in.old.Copy, MovedTo: in.copy.Path})
	}
	return nil
}

// index puts the drafts of inputs in the ledger, in place of their older versions.
func (r *ingest) index(drafted []*input) error {
	if len(drafted) == 0 {
		return nil
	}
	batch, err := catalog.Get(r.ledger, (*catalog.Catalog).NewBatch)
	if err != nil {
		return err
	}
	for _, in := range drafted {
		batch.Add(in.draft)
	}
	err = r.update(func(c *catalog.Catalog) {
		for _, in := range drafted {
			for _, replaced := range []*provenance.Source{in.old, in.double} {
				if replaced != nil {
					c.Remove(replaced)
				}
			}
		}
		c.Write(batch)
		if slices.ContainsFunc(drafted, func(in *input) bool { return in.draft.Source.Exposed && !ownWork(in.copy) }) {
			c.Sources.SetUnscreened(true)
		}
	})
	if err != nil {
		return err
	}
	r.firstChunk = min(r.firstChunk, drafted[0].draft.Source.First)
	for _, in := range drafted[:min(len(drafted), loggedSingly-len(r.logged))] {
		r.logged = append(r.logged, in.draft.Source)
	}
	return nil
}

func (r *ingest) count(in *input) {
	switch report := &r.report; in.outcome {
	case skipped:
		report.Skipped = append(report.Skipped, FileProblem{in.name, in.reason})
	case failed:
		report.Failed = append(report.Failed, FileProblem{in.name, in.reason})
	case unchanged:
		report.Unchanged++
	case updated:
		report.Updated++
	case renamed:
		report.Renamed++
	case added:
		if report.Added++; in.copy.Path != in.want {
			r.notice("%s is taken, so %s is stored as %s", in.want, in.name, in.copy.Path)
		}
		if in.returns {
			r.notice("%s was removed and is back, as you named it or its folder; list it in .ibidignore to keep it out", in.name)
		}
	}
	if in.draft == nil {
		return
	}
	r.report.Sources = append(r.report.Sources, in.copy.Path)
	if in.masked.changed() {
		r.report.Masked = append(r.report.Masked, in.masked.list(in.name)...)
	}
	if in.draft.Source.Exposed && ownWork(in.copy) {
		r.exposed = append(r.exposed, in.copy.Path)
	}
	if blank := in.draft.Outline.BlankPages; len(blank) > 0 {
		r.notice("%s has no text on %s, which may be scans; its source page lists them", in.name, display.Count(len(blank), "page"))
	}
}

const historyFolder = ".ibid/history"

// historyPath is where the history keeps the version of a source that has a hash.
func historyPath(hash, source string) string { return historyFolder + "/" + hash + extension(source) }

// textSuffix ends the name of a text that stands in for its lost file in the history.
const textSuffix = ".text"

// keepVersion stages a source's indexed version for the history. If raw/ no
// longer holds it, or holds its secrets, its text stands in.
func (w *writer) keepVersion(files *disk.Batch, s *provenance.Source) error {
	name := historyPath(s.Hash, s.Path)
	if _, err := w.root.Lstat(name); err == nil {
		return nil
	}
	data, err := w.root.Read(s.Path)
	if err != nil || hashOf(data) != s.Hash || s.Exposed {
		text, err := catalog.Get(w.ledger, func(c *catalog.Catalog) string { return c.Sources.Text(s) })
		if err != nil {
			return err
		}
		if data = []byte(text); hashOf(data) != s.Hash {
			name += textSuffix
		}
	}
	files.Add(name, data)
	return nil
}
