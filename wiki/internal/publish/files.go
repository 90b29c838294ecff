package publish

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// noted is what the journal last recorded of people's additions, by page key.
type noted map[string]journal.Own

func (s Site) noted() (noted, error) {
	all := noted{}
	for record, err := range journal.Notes.All(s.Journal) {
		if err != nil {
			return nil, err
		}
		all[record.Event.Page] = record.Event.Own
	}
	return all, nil
}

// read returns a page's file, or "" if there is none.
func (s Site) read(path string) (string, error) {
	data, err := os.ReadFile(s.file(path))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}

// keep journals whatever a person did to a page's file and returns their additions.
func (s Site) keep(key, path, content string, recorded journal.Own, changes *Changes) (journal.Own, error) {
	if content == "" {
		return recorded, nil
	}
	found := pagefile.Parse(content)
	batch := disk.Batch{Scratch: s.Scratch}
	if found.Edited {
		journal.Edits.Add(s.Journal, &batch, key, &journal.Edit{Page: key, Path: path, Content: content})
		changes.SetAside = append(changes.SetAside, path)
		if pagefile.Same(found.Own, journal.Own{}) { // a mangled file does not withdraw a note
			found.Own = recorded
		}
	}
	if !pagefile.Same(found.Own, recorded) {
		journal.Notes.Add(s.Journal, &batch, key, &journal.Note{Page: key, Own: found.Own})
	}
	return found.Own, batch.Commit()
}

// retire removes the files of pages that moved or ended.
func (s Site) retire(retired map[string]string) (changes Changes, err error) {
	if len(retired) == 0 {
		return changes, nil
	}
	notes, err := s.noted()
	if err != nil {
		return changes, err
	}
	for _, path := range slices.Sorted(maps.Keys(retired)) {
		content, err := s.read(path)
		if err != nil {
			return changes, err
		}
		if _, err := s.keep(retired[path], path, content, notes[retired[path]], &changes); err != nil {
			return changes, err
		}
		if err := disk.Remove(s.file("wiki"), s.file(path)); err != nil {
			return changes, err
		}
		if content != "" {
			changes.Removed = append(changes.Removed, path)
		}
	}
	// From here another page may take one of these paths, so they must not be removed twice.
	return changes, catalog.Update(s.Ledger, func(c *catalog.Catalog) error {
		c.ClearRetired()
		c.Tx.SetCount(indexStale, c.Tx.Count(indexStale)+1)
		return nil
	})
}

// rendered is a page ready for its file.
type rendered struct {
	page    *catalog.Page
	content page.Content
	// formerKey is the key that a renamed source's page had.
	formerKey string
}

// render writes the pages of those keys that have one, and returns their slots.
func (s Site) render(ctx context.Context, keys []string, changes *Changes) (slots []string, err error) {
	notes, err := s.noted()
	if err != nil {
		return nil, err
	}
	var mutex sync.Mutex
	done := 0
	err = inGroups(ctx, keys, func(group []string) error {
		pages, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) []rendered { return renderAll(c, group) })
		var local Changes
		for i := 0; err == nil && i < len(pages); i++ {
			err = s.write(pages[i], notes, &local)
		}
		mutex.Lock()
		defer mutex.Unlock()
		changes.Add(local)
		for _, r := range pages {
			slots = append(slots, r.page.Slot())
		}
		done += len(group)
		s.Progress(done, len(keys))
		return err
	})
	return slots, err
}

func renderAll(c *catalog.Catalog, keys []string) (pages []rendered) {
	for _, key := range keys {
		p := c.Page(key)
		if p == nil {
			continue
		}
		r := rendered{page: p, content: page.Render(c, p)}
		if path, ok := strings.CutPrefix(key, catalog.SourceKey); ok {
			if source := c.SourceAt(path); source != nil && source.RenamedFrom != "" {
				r.formerKey = catalog.SourceKey + source.RenamedFrom
			}
		}
		pages = append(pages, r)
	}
	return pages
}

func (s Site) write(r rendered, notes noted, changes *Changes) error {
	key, path := r.page.Key, r.page.Path()
	old, err := s.read(path)
	if err != nil {
		return err
	}
	file := pagefile.File{
		Type: r.page.Type, Title: r.page.Title, Description: r.page.Description,
		Aliases: r.content.Aliases, Sources: r.content.Sources, Body: r.content.Body, Own: notes[key],
	}
	text := file.String()
	if text == old {
		return nil
	}
	if _, known := notes[key]; !known && old == "" && r.formerKey != "" {
		file.Own = notes[r.formerKey]
	} else if file.Own, err = s.keep(key, path, old, notes[key], changes); err != nil {
		return err
	}
	if !pagefile.Same(file.Own, notes[key]) {
		text = file.String()
	}
	return s.put(path, old, text, changes)
}

// put writes a file under wiki/ unless it already reads so.
func (s Site) put(path, old, text string, changes *Changes) error {
	if text == old {
		return nil
	}
	if err := disk.Replace(s.Scratch, s.file(path), []byte(text)); err != nil {
		return err
	}
	changes.Written = append(changes.Written, path)
	if old == "" {
		changes.Created = append(changes.Created, path)
	}
	return nil
}
