// Package writing has a model, an agent or a person write the wiki's articles. A writer first reads a [Window] of
// passages and says which pages they belong on. Each page with fresh evidence is then a [Task]. Whoever writes,
// a draft becomes a revision by one path: an [Edit] is checked, and the [Store] saves it.
//
// A Store writes the journal and the ledger, and no page. A [Run] calls the chat model and the judge that it is given.
package writing

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// A commit mirrors about this many events, takes in about this many chunks, or refreshes this many articles.
const (
	eventsPerCommit   = 500
	chunksPerCommit   = 4000
	articlesPerCommit = 100
)

// Store is a workspace as this package sees it. Only its writer may change it.
type Store struct{ *files.Folder }

// Used reports whether anybody has ever written, or set out to write, in the workspace.
func (s Store) Used() (bool, error) {
	if journal.Plans.Used(s.Journal) || journal.Revisions.Used(s.Journal) {
		return true, nil
	}
	return catalog.Get(s.Ledger, func(c *catalog.Catalog) bool { return c.Articles.Reached() > 0 })
}

// Restore brings the ledger's articles into line with the journal and the sources. It calls no model.
func (s Store) Restore(ctx context.Context) error {
	return files.InTurn(ctx, s.mirror, s.takeIn, s.Refresh)
}

// Ready is Restore for a writer who has been away: it does nothing unless sources have come or a rebuild has emptied the ledger.
func (s Store) Ready(ctx context.Context) error {
	behind, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) bool {
		return c.Articles.Reached() < c.Claims.NextChunk() || c.Articles.IsStale()
	})
	if !behind {
		return err
	}
	return s.Restore(ctx)
}

// mirror adds the journal's events that the ledger lacks, and drops those that the journal has lost.
func (s Store) mirror(ctx context.Context) error {
	known, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) map[string]bool {
		return lists.Set(c.Articles.Files(), func(file string) string { return file })
	})
	if err == nil {
		err = mirror(ctx, s, journal.Plans, known, func(c *catalog.Catalog, r journal.Record[journal.Plan]) []*provenance.Source {
			return c.Articles.AddPlan(r)
		})
	}
	if err == nil {
		err = mirror(ctx, s, journal.Revisions, known, func(c *catalog.Catalog, r journal.Record[journal.Revision]) []*provenance.Source {
			c.Articles.AddRevision(r)
			return nil
		})
	}
	if err != nil || len(known) == 0 {
		return err
	}
	return s.Update(func(c *catalog.Catalog) {
		var sources []*provenance.Source
		for _, file := range slices.Sorted(maps.Keys(known)) {
			sources = append(sources, c.Articles.DropFile(file)...)
		}
		fileAgain(c, sources)
	})
}

// mirror adds the events of one kind that are not known, and takes those that are out of known.
func mirror[T any](ctx context.Context, s Store, kind journal.Kind[T], known map[string]bool, add func(*catalog.Catalog, journal.Record[T]) []*provenance.Source) error {
	names, err := kind.Files(s.Journal)
	if err != nil {
		return err
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		defer delete(known, name)
		return known[name]
	})
	for group := range slices.Chunk(names, eventsPerCommit) {
		records := make([]journal.Record[T], len(group))
		for i, name := range group {
			if records[i], err = kind.Load(s.Journal, name); err != nil {
				return err
			}
		}
		err = s.Update(func(c *catalog.Catalog) {
			var sources []*provenance.Source
			for _, record := range records {
				sources = append(sources, add(c, record)...)
			}
			fileAgain(c, sources)
		})
		if err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
	}
	return nil
}

func fileAgain(c *catalog.Catalog, sources []*provenance.Source) {
	slices.SortFunc(sources, func(a, b *provenance.Source) int { return int(a.ID) - int(b.ID) })
	for _, source := range slices.Compact(sources) {
		c.Articles.File(source)
	}
}

// arriving returns the sources that the articles have yet to take in, up to about so many chunks of them, and the chunk after those.
func arriving(c *catalog.Catalog, chunks uint32) (sources []*provenance.Source, next uint32) {
	for next = max(c.Articles.Reached(), 1); next < c.Claims.NextChunk() && chunks > 0; {
		if source := c.Sources.Get(c.Claims.Chunk(next).Source); source != nil {
			sources, next = append(sources, source), max(source.Last, next+1)
			chunks -= min(chunks, source.Last-source.First)
		} else {
			next++
		}
	}
	return sources, next
}

func (s Store) takeIn(ctx context.Context) error {
	for {
		var sources []*provenance.Source
		var reached, next uint32
		err := s.View(func(c *catalog.Catalog) error {
			reached = c.Articles.Reached()
			sources, next = arriving(c, chunksPerCommit)
			return ctx.Err()
		})
		if err != nil || next == reached {
			return err
		}
		versions := make([][]journal.Copy, len(sources))
		for i, source := range sources {
			if versions[i], err = s.lineage(source.Path); err != nil {
				return err
			}
		}
		err = s.Update(func(c *catalog.Catalog) {
			for i, source := range sources {
				c.Articles.Arrive(source, versions[i])
			}
			c.Articles.SetReached(next)
		})
		if err != nil {
			return err
		}
	}
}

// lineage returns all that the source at a path has been, under any name.
func (s Store) lineage(path string) ([]journal.Copy, error) {
	history := journal.History{}
	for paths := []string{path}; len(paths) > 0; paths = paths[1:] {
		if _, read := history[paths[0]]; read || paths[0] == "" {
			continue
		}
		events, err := journal.Versions.About(s.Journal, paths[0])
		if err != nil {
			return nil, err
		}
		history[paths[0]] = events
		paths = append(paths, lists.Map(events, func(r journal.Record[journal.Version]) string { return r.Event.RenamedFrom })...)
	}
	return lists.Map(history.Lineage(path), func(r journal.Record[journal.Version]) journal.Copy { return r.Event.Copy }), nil
}

// Refresh brings up to date what is derived from the articles that have changed.
func (s Store) Refresh(ctx context.Context) error {
	more, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) bool { return c.Articles.IsStale() })
	for more && err == nil {
		err = errors.Join(s.Update(func(c *catalog.Catalog) { more = c.Articles.Refresh(articlesPerCommit) }), ctx.Err())
	}
	return err
}
