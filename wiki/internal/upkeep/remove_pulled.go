package upkeep

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// removals returns the versions of sources that were removed, here or in another clone.
func removals(w *files.Folder) (removed []journal.Removal, err error) {
	seen := map[journal.Removal]bool{}
	for _, kind := range removalKinds {
		for record, err := range kind.All(w.Journal) {
			if err != nil {
				return nil, err
			}
			if r := (journal.Removal{Path: record.Event.Path, Hash: record.Event.Hash}); !seen[r] {
				removed, seen[r] = append(removed, r), true
			}
		}
	}
	return removed, nil
}

var removalKinds = []journal.Kind[journal.Removal]{journal.Removals, journal.Withdrawals}

// CheckRemovals fails if the ledger still holds a source that another clone has removed.
func CheckRemovals(w *files.Folder) error {
	info, err := w.Root.Lstat(files.LedgerFile)
	if err != nil || !slices.ContainsFunc(removalKinds, func(kind journal.Kind[journal.Removal]) bool { return kind.ChangedSince(w.Journal, info.ModTime()) }) {
		return nil
	}
	removed, err := removals(w)
	if err != nil {
		return err
	}
	pulled, err := pulledRemovals(w, removed)
	if len(pulled) > 0 {
		return fmt.Errorf("another clone has removed %s; run `ibid rebuild` to take it out of this one", files.NameSources(pulled))
	}
	return err
}

// pulledRemovals returns the sources that the ledger holds and that another
// clone has removed. A git pull took their files, but not what this clone made of them.
func pulledRemovals(w *files.Folder, removed []journal.Removal) (sources []*provenance.Source, err error) {
	if len(removed) == 0 || !w.Root.Gone(removingFile) {
		return nil, nil
	}
	var candidates []*provenance.Source
	_ = w.Salvage(func(c *catalog.Catalog) { // a ledger that cannot be read has nothing to give back
		for _, r := range removed {
			if s := c.Sources.At(r.Path); s != nil && s.Hash == r.Hash {
				candidates = append(candidates, s)
			}
		}
	})
	for _, s := range candidates {
		events, err := journal.Versions.About(w.Journal, s.Path)
		if err != nil {
			return nil, err
		}
		returned := slices.ContainsFunc(events, func(r journal.Record[journal.Version]) bool { return r.Event.Hash == s.Hash })
		if hash, _ := w.HashOf(s.Path); !returned && hash != s.Hash {
			sources = append(sources, s)
		}
	}
	return sources, nil
}

// followRemovals rebuilds if another clone has removed a source, which an ingest would otherwise restore or prune into the history.
func followRemovals(ctx context.Context, w *derive.Writer) error {
	removed, err := removals(w.Folder)
	if err != nil {
		return err
	}
	pulled, err := pulledRemovals(w.Folder, removed)
	heirs, other := heirsOf(w.Folder, removed)
	if len(pulled)+len(heirs) > 0 {
		_, err = Rebuild(ctx, w)
	}
	return cmp.Or(err, other)
}

// beginPulledRemovals commits the workspace to finishing, after a rebuild, what another clone removed.
func beginPulledRemovals(w *derive.Writer) error {
	removed, err := removals(w.Folder)
	if err != nil {
		return err
	}
	sources, err := pulledRemovals(w.Folder, removed)
	if err != nil || len(sources) == 0 {
		return err
	}
	history, err := w.Journal.History()
	if err != nil {
		return err
	}
	inUse := map[string]bool{}
	for _, events := range history {
		for _, record := range events {
			inUse[record.Event.Hash] = true
		}
	}
	r, staged := &removal{Format: journal.Format, Pulled: true}, w.Root.Batch()
	for _, s := range sources {
		r.Names, r.Versions = append(r.Names, s.Path), append(r.Versions, s.Copy)
		if len(history[s.Path]) == 0 && w.Root.Gone(s.Path) { // else another file has taken its name
			r.Report.Sources = append(r.Report.Sources, s.Path)
		}
		var text []byte // which says what to cut from edits, and goes last
		if w.Salvage(func(c *catalog.Catalog) { text = []byte(c.Sources.Text(s)) }) != nil || inUse[s.Hash] {
			continue
		}
		name := files.HistoryPath(s.Hash, s.Path)
		if files.Hash(text) != s.Hash {
			name += files.TextSuffix
		}
		staged.Add(name, text)
		r.History = append(r.History, name)
	}
	slices.Sort(r.Report.Sources)
	return r.record(&staged)
}
