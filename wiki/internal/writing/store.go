package writing

import (
	"context"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// A commit mirrors about this many events, or cuts about this many chunks into windows.
const (
	eventsPerCommit = 2000
	chunksPerCommit = 4000
)

// Store is a workspace as this package sees it. Only its writer may change it.
type Store struct {
	Ledger  catalog.File
	Journal journal.Journal
}

func (s Store) update(write func(*catalog.Catalog)) error { return catalog.Update(s.Ledger, write) }

// Used reports whether a model has ever been used in the workspace.
func (s Store) Used() (bool, error) {
	if journal.Readings.Used(s.Journal) || journal.Leads.Used(s.Journal) {
		return true, nil
	}
	return catalog.Get(s.Ledger, func(c *catalog.Catalog) bool { return c.Windows.Reached() > 0 })
}

// uncut returns the sources that have no windows yet, up to about so many chunks of them, and the chunk after those.
func uncut(c *catalog.Catalog, chunks uint32) (sources []*provenance.Source, next uint32) {
	for next = max(c.Windows.Reached(), 1); next < c.Claims.NextChunk() && chunks > 0; {
		if source := c.Sources.Get(c.Claims.Chunk(next).Source); source != nil {
			sources, next = append(sources, source), max(source.Last, next+1)
			chunks -= min(chunks, source.Last-source.First)
		} else {
			next++
		}
	}
	return sources, next
}

// Restore cuts the sources that are new since it last ran into windows, and
// files what the journal holds for them. Its first run mirrors the journal.
func (s Store) Restore(ctx context.Context) error {
	windowed, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) uint32 { return c.Windows.Reached() })
	if err == nil && windowed == 0 {
		if err = mirror(ctx, s, journal.Readings, func(c *catalog.Catalog, e *journal.Reading) { c.Windows.AddReading(e) }); err == nil {
			err = mirror(ctx, s, journal.Leads, func(c *catalog.Catalog, e *journal.Lead) { c.Leads.Add(e) })
		}
	}
	for err == nil {
		var sources []*provenance.Source
		var next uint32
		err = catalog.View(s.Ledger, func(c *catalog.Catalog) error {
			sources, next = uncut(c, chunksPerCommit)
			return ctx.Err()
		})
		if err != nil || next == windowed {
			return err
		}
		tags := make([][]string, len(sources))
		for i, source := range sources {
			if tags[i], err = s.lineage(source); err != nil {
				return err
			}
		}
		err = s.update(func(c *catalog.Catalog) {
			var owed, touched []string
			for i, source := range sources {
				owed, touched = append(owed, fileSource(c, source, tags[i])...), append(touched, c.Sources.PageKeys(source)...)
			}
			if c.Leads.Any() {
				owed = append(owed, touched...)
			}
			c.Owed.Add(owed)
			c.Leads.Owe(append(touched, owed...))
			c.Windows.SetReached(next)
		})
		windowed = next
	}
	return err
}

// mirror copies every event of a kind from the journal into the ledger.
func mirror[T any](ctx context.Context, s Store, kind journal.Kind[T], add func(*catalog.Catalog, *T)) error {
	var events []T
	commit := func() error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return s.update(func(c *catalog.Catalog) {
			for i := range events {
				add(c, &events[i])
			}
			events = nil
		})
	}
	for record, err := range kind.All(s.Journal) {
		if events = append(events, record.Event); err == nil && len(events) == eventsPerCommit {
			err = commit()
		}
		if err != nil {
			return err
		}
	}
	return commit()
}

// lineage returns the tags of the paths that a source has had.
func (s Store) lineage(source *provenance.Source) (tags []string, err error) {
	paths := []string{source.Path}
	if source.RenamedFrom != "" {
		paths = append(paths, source.RenamedFrom)
	}
	for i := 0; i < len(paths); i++ {
		tags = append(tags, written.SourceTag(paths[i]))
		versions, err := journal.Versions.About(s.Journal, paths[i])
		if err != nil {
			return nil, err
		}
		for _, v := range versions {
			if from := v.Event.RenamedFrom; from != "" && !slices.Contains(paths, from) {
				paths = append(paths, from)
			}
		}
	}
	return tags, nil
}

// SaveReading journals what came of a task's windows, then files it.
func (s Store) SaveReading(task *Task, by journal.Writing, outcomes []*Outcome) error {
	batch := s.Journal.Root.Batch()
	var readings []*journal.Reading
	for _, w := range task.Pack {
		r := &journal.Reading{Writing: by, Window: w.ID, Source: written.SourceTag(task.Claims[0].Source().Path)}
		for _, claim := range task.Claims {
			if holds(w, claim.Ref()) {
				r.Sentences = append(r.Sentences, claim.ID())
			}
		}
		for _, o := range outcomes {
			if len(o.Cited) > 0 && holds(w, o.Cited[0].Ref()) {
				r.Statements, r.Judgements = append(r.Statements, o.Statement), append(r.Judgements, o.judgements...)
				if o.waits {
					r.Statements = append(r.Statements, journal.Statement{Text: o.respelled, Cites: o.Cites, Subjects: o.Subjects, Waits: true})
				}
			}
		}
		journal.Readings.Add(&batch, w.ID, r)
		readings = append(readings, r)
	}
	if err := batch.Commit(); err != nil {
		return err
	}
	return s.fileReadings(readings)
}

func (s Store) fileReadings(readings []*journal.Reading) error {
	return s.update(func(c *catalog.Catalog) {
		var owed []string
		for _, r := range readings {
			c.Windows.AddReading(r)
			c.Windows.Release(r.Window)
			for _, w := range slices.Collect(c.Windows.Called(r.Window)) {
				keys, _ := fileWindow(c, w, []string{written.SourceTag(c.Sources.Get(w.Source).Path)})
				owed = append(owed, keys...)
			}
		}
		c.Owed.Add(owed)
		c.Leads.Owe(owed)
	})
}

// unjournalled splits windows into those that the journal has no reading of,
// and the readings of the others, which a crash or a merge kept from the ledger.
func (s Store) unjournalled(windows []written.Window) (unread []written.Window, found []*journal.Reading, err error) {
	for _, w := range windows {
		records, err := journal.Readings.About(s.Journal, w.ID)
		if err != nil {
			return nil, nil, err
		}
		for i := range records {
			found = append(found, &records[i].Event)
		}
		if len(records) == 0 {
			unread = append(unread, w)
		}
	}
	return unread, found, nil
}

// Forget deletes all that was written from any version of some sources, but
// for the readings of windows that another source has too.
func (s Store) Forget(sources []*provenance.Source) error {
	var tags []string
	going := map[uint32]bool{}
	for _, source := range sources {
		own, err := s.lineage(source)
		if err != nil {
			return err
		}
		tags, going[source.ID] = append(tags, own...), true
	}
	windows := map[string]bool{}
	var leads []*journal.Lead
	err := catalog.View(s.Ledger, func(c *catalog.Catalog) error {
		for _, source := range sources {
			for w := range c.Windows.Of(source) {
				windows[w.ID] = true
			}
		}
		for _, tag := range tags {
			for _, id := range c.Windows.ReadAt(tag) {
				windows[id] = true
			}
			leads = append(leads, c.Leads.From(tag)...)
		}
		maps.DeleteFunc(windows, func(id string, _ bool) bool {
			for w := range c.Windows.Called(id) {
				if !going[w.Source] {
					return true
				}
			}
			return false
		})
		return nil
	})
	if err != nil {
		return err
	}
	for id := range windows {
		if err := journal.Readings.Forget(s.Journal, id); err != nil {
			return err
		}
	}
	for _, lead := range leads {
		if err := s.forgetLead(lead); err != nil {
			return err
		}
	}
	return s.update(func(c *catalog.Catalog) {
		for id := range windows {
			c.Windows.DropReadings(id)
		}
		for _, lead := range leads {
			c.Leads.Drop(lead)
			c.Leads.Owe([]string{lead.Page})
		}
	})
}

func (s Store) forgetLead(lead *journal.Lead) error {
	records, err := journal.Leads.About(s.Journal, lead.Page)
	for _, record := range records {
		if err == nil && record.Event.Basis == lead.Basis && slices.Equal(record.Event.Sources, lead.Sources) {
			err = s.Journal.Delete(record.File)
		}
	}
	return err
}
