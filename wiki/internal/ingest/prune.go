package ingest

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// dropVanished deals with the sources that this run looked for and did not find.
func (r *Run) dropVanished(ctx context.Context, f *found) error {
	var vanished []*provenance.Source
	err := r.Inspect(func(c *catalog.Catalog) {
		folders := f.listed
		if f.everything {
			folders = map[string]string{"": ""}
		}
		seen := map[uint32]bool{}
		for _, folder := range folders {
			for s := range c.Sources.Under(folder) {
				if seen[s.ID] || s.First >= r.firstChunk || r.intake.accounted[s.ID] {
					continue
				}
				if seen[s.ID] = true; f.covers(s) || f.everything && r.lost(s) {
					vanished = append(vanished, s)
				}
			}
		}
	})
	switch vanished = r.withoutUnmounted(vanished); {
	case err != nil || len(vanished) == 0:
		return err
	case !r.Options.Prune:
		verb := "are"
		if len(vanished) == 1 {
			verb = "is"
		}
		r.Notice("%s can no longer be found, or %s now left out; --prune withdraws such sources", files.NameSources(vanished), verb)
		return nil
	}
	for _, s := range vanished {
		if r.intake.claimed[s.ID] && r.Report.Unchanged > 0 { // its copy in raw/ was counted
			r.Report.Unchanged--
		}
	}
	if r.Report.Removed = len(vanished); r.Options.DryRun {
		return nil
	}
	return r.prune(ctx, vanished)
}

// lost reports whether a source was deleted from raw/, or from a folder that is
// itself still there. A missing folder may only be an unplugged disk.
func (r *Run) lost(s *provenance.Source) bool {
	return r.Root.Gone(s.Path) || files.Followed(s.Copy) && files.Gone(s.Origin) && !files.Gone(filepath.Dir(s.Origin))
}

func (r *Run) prune(ctx context.Context, sources []*provenance.Source) error {
	staged := r.Root.Batch()
	for _, s := range sources {
		if err := r.KeepVersion(&staged, s); err != nil {
			return err
		}
		last := s.Copy
		if edited, err := r.Root.Read(s.Path); err == nil && files.Hash(edited) != s.Hash {
			last.Hash = r.KeepMasked(ctx, &staged, s.Copy, edited)
		}
		journal.Versions.Add(&staged, s.Path, &journal.Version{Copy: last, Pruned: true})
	}
	if err := staged.Commit(); err != nil {
		return err
	}
	var paths []string
	for _, s := range sources {
		if err := r.Root.Remove("raw", s.Path); err != nil {
			return err
		}
		paths = append(paths, s.Path)
	}
	err := r.Update(func(c *catalog.Catalog) {
		for _, s := range sources {
			c.Remove(s)
		}
	})
	if err != nil {
		return err
	}
	return r.LogList("prune", "source", paths)
}

// withoutUnmounted leaves out, and tells of, the sources whose folder looks like a disk that is not mounted.
func (r *Run) withoutUnmounted(vanished []*provenance.Source) []*provenance.Source {
	kept, known := map[string]int{}, map[string]bool{}
	empty := func(folder string) bool {
		if _, ok := known[folder]; !ok {
			known[folder] = holdsNothing(folder)
		}
		return known[folder]
	}
	vanished = slices.DeleteFunc(vanished, func(s *provenance.Source) bool {
		if !files.Followed(s.Copy) || !files.Gone(s.Origin) {
			return false
		}
		folder := filepath.Dir(s.Origin)
		for files.Gone(folder) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
		nested := false
		for _, root := range r.known.Local {
			if below, err := filepath.Rel(root.Origin, folder); err == nil && filepath.IsLocal(below) {
				if nested = !empty(root.Origin); !nested {
					folder = root.Origin
					break
				}
			}
		}
		if !empty(folder) || nested && r.emptiedByHand(folder, s) {
			return false
		}
		kept[folder]++
		return true
	})
	for _, folder := range slices.Sorted(maps.Keys(kept)) {
		r.Notice("%s is empty, as it would be if a disk were not mounted there, so the wiki keeps the %s from it; if you deleted the files, use `ibid rm`",
			folder, display.Count(kept[folder], "source"))
	}
	return vanished
}

// holdsNothing allows for what stands in a mount point: empty folders and markers, and a system's own files.
func holdsNothing(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		if name := entry.Name(); name[0] == '.' || slices.Contains([]string{"lost+found", "desktop.ini", "Thumbs.db"}, name) {
			return false
		} else if entry.IsDir() {
			return !holdsNothing(filepath.Join(folder, name))
		}
		info, err := entry.Info()
		return err == nil && info.Size() > 0
	})
}

// emptiedByHand reports whether an empty folder has changed since a source was read
// from it. Deleting a file changes its folder; unmounting a disk uncovers an older one.
func (r *Run) emptiedByHand(folder string, s *provenance.Source) bool {
	info, missing := os.Stat(folder)
	events, err := journal.Versions.About(r.Journal, s.Path)
	const coarseClock = 2 * time.Second // of some disks
	return missing == nil && err == nil && info.ModTime().After(journal.Latest(events).Time.Add(-coarseClock))
}
