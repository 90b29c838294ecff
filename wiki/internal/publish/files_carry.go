package publish

import (
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// carry moves the additions on a renamed source's pages, whose keys hold its path, to their new keys.
func (s Site) carry(keys []string, notes noted, changes *Changes) error {
	if len(notes) == 0 {
		return nil
	}
	renamed, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) map[string]string {
		renamed := map[string]string{}
		for _, key := range keys {
			if path, ok := strings.CutPrefix(key, provenance.SourceKey); ok {
				source := c.Sources.At(path)
				if source == nil || source.RenamedFrom == "" || source.First < c.Owed.Published() {
					continue
				}
				if heir := c.Sources.At(source.RenamedFrom); heir == nil || heir.Path != source.RenamedFrom { // SourceAt ignores case
					renamed[source.RenamedFrom] = source.Path
				}
			}
		}
		return renamed
	})
	if err != nil || len(renamed) == 0 {
		return err
	}
	batch := s.Root.Batch()
	for _, key := range slices.Sorted(maps.Keys(notes)) {
		kind, rest, _ := strings.Cut(key, ":")
		for end := len(rest); end > 0 && !pagefile.Same(notes[key], journal.Own{}); end = strings.LastIndexAny(rest[:end], ":#\x00") {
			if path, ok := renamed[rest[:end]]; ok {
				moved := kind + ":" + path + rest[end:]
				own, err := s.vacate(moved, notes, changes)
				if err != nil {
					return err
				}
				notes[moved], notes[key] = pagefile.Merge(own, notes[key]), journal.Own{}
				journal.Notes.Add(&batch, moved, &journal.Note{Page: moved, Own: notes[moved]})
				journal.Notes.Add(&batch, key, &journal.Note{Page: key})
			}
		}
	}
	return batch.Commit()
}

// vacate removes the file, if there is one, of a page that is to be given more
// additions, as the file would have the last word. It returns those that it had.
func (s Site) vacate(key string, notes noted, changes *Changes) (journal.Own, error) {
	p, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) *directory.Page { return c.Pages.Get(key) })
	if err != nil || p == nil {
		return notes[key], err
	}
	content, err := s.read(p.Path())
	if err != nil || content == "" {
		return notes[key], err
	}
	own, err := s.keep(key, p.Path(), content, "", notes, changes)
	if err != nil {
		return own, err
	}
	return own, s.Root.Remove("wiki", p.Path())
}
