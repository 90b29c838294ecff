package publish

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// Each calls visit, one call at a time and in no order, for every markdown file under wiki/.
func (s Site) Each(ctx context.Context, visit func(path, content string)) error {
	return survey(ctx, s, func(content string) string { return content }, visit)
}

// survey is Each with a step that runs on every core.
func survey[T any](ctx context.Context, s Site, digest func(content string) T, visit func(path string, digested T)) error {
	var paths []string
	err := fs.WalkDir(s.Root, "wiki", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name()[0] == '.' { // an editor's own
			return fs.SkipDir
		} else if err == nil && entry.Type().IsRegular() && strings.HasSuffix(path, ".md") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var mutex sync.Mutex
	return inGroups(ctx, paths, func(group []string) error {
		for _, path := range group {
			content, err := s.read(path)
			if err != nil {
				return err
			}
			digested := digest(content)
			mutex.Lock()
			visit(path, digested)
			mutex.Unlock()
		}
		return nil
	})
}

// Harvest journals the additions on every page, so that they reach the page
// wherever a new ledger puts it. If several files are one page, as after a git
// merge, their additions are joined and the files removed.
func (s Site) Harvest(ctx context.Context) (changes Changes, err error) {
	notes, err := s.recordedNotes()
	if err != nil {
		return changes, err
	}
	owns := map[string]map[string]journal.Own{} // by key and path
	err = survey(ctx, s, pagefile.Parse, func(path string, f pagefile.File) {
		if f.Key == "" {
			return
		}
		if owns[f.Key] == nil {
			owns[f.Key] = map[string]journal.Own{}
		}
		owns[f.Key][path] = f.Over(notes[f.Key])
	})
	if err != nil {
		return changes, err
	}
	batch := s.Root.Batch()
	var doubled []string
	for key, files := range owns {
		var own journal.Own
		for _, path := range slices.Sorted(maps.Keys(files)) {
			if own = pagefile.Merge(own, files[path]); len(files) > 1 {
				doubled = append(doubled, path)
			}
		}
		if !pagefile.Same(own, notes[key]) {
			journal.Notes.Add(&batch, key, &journal.Note{Page: key, Own: own})
		}
	}
	if err := batch.Commit(); err != nil {
		return changes, err
	}
	changes, err = s.discard(doubled)
	changes.Orphaned = nil // no page is planned yet
	return changes, err
}

// discard removes files whose additions Harvest has journalled, setting aside those that were edited.
func (s Site) discard(paths []string) (changes Changes, err error) {
	slices.Sort(paths)
	keys := map[string]string{}
	for _, path := range paths {
		content, err := s.read(path)
		batch := s.Root.Batch()
		f := pagefile.Parse(content)
		if keys[path] = f.Key; err == nil && f.Edited && !f.Within(s.Merged[path]) {
			err = errors.Join(s.setAside(&batch, f.Key, path, content, &changes), batch.Commit())
		}
		if err == nil {
			err = s.Root.Remove("wiki", path)
		}
		if err != nil {
			return changes, err
		}
		changes.Removed = append(changes.Removed, path)
	}
	changes.Orphaned, err = s.orphaned(keys)
	return changes, err
}

// Sweep removes the pages that the ledger does not know. It follows Harvest and
// Publish. Files that people put under wiki/ themselves stay.
func (s Site) Sweep(ctx context.Context) (Changes, error) {
	state, err := s.Audit(ctx, false)
	if err != nil {
		return Changes{}, err
	}
	return s.discard(state.Stray)
}

// Audit lists, by path, where the files under wiki/ and the ledger disagree.
type Audit struct {
	Missing, Stray, Conflicted, Edited []string
	// Stale pages do not say what the ledger would have them say.
	Stale []string
}

// Audit compares the files with the ledger. With deep it renders every page.
func (s Site) Audit(ctx context.Context, deep bool) (audit Audit, err error) {
	unseen := map[string]string{indexPath: ""} // keys by path
	err = catalog.Inspect(s.Ledger, func(c *catalog.Catalog) {
		for p := range c.Pages.Under("") {
			unseen[p.Path()] = p.Key
		}
	})
	if err != nil {
		return audit, err
	}
	type state struct {
		pagefile.File
		empty, broken bool
	}
	var sound, strays []string
	err = survey(ctx, s, func(content string) state {
		f := pagefile.Parse(content)
		return state{f, content == "", f.Key == "" && pagefile.Broken(content, "")}
	}, func(path string, f state) {
		key, wanted := unseen[path]
		index := InIndex(path)
		switch {
		case f.empty:
			return
		case !wanted && !index:
			if f.Key != "" {
				strays = append(strays, path)
			}
		case f.Conflicted:
			audit.Conflicted = append(audit.Conflicted, path)
		case index && f.broken || !index && f.Edited:
			audit.Edited = append(audit.Edited, path)
		case !index && f.Key != key:
			audit.Stale = append(audit.Stale, path)
		case !index:
			sound = append(sound, key)
		}
		delete(unseen, path)
	})
	audit.Missing, audit.Stray = s.ignoringCase(unseen, strays)
	if err == nil && deep {
		var stale []string
		stale, err = s.stale(ctx, sound)
		audit.Stale = append(audit.Stale, stale...)
	}
	for _, list := range [][]string{audit.Missing, audit.Stray, audit.Conflicted, audit.Edited, audit.Stale} {
		slices.Sort(list)
	}
	return audit, err
}

// ignoringCase leaves out the pages that a disk which ignores case lists under another spelling.
func (s Site) ignoringCase(unseen map[string]string, strays []string) (missing, stray []string) {
	found := map[string]bool{}
	for path := range unseen {
		if info, err := s.Root.Lstat(path); err == nil && info.Size() > 0 {
			found[strings.ToLower(path)] = true
		} else {
			missing = append(missing, path)
		}
	}
	return missing, slices.DeleteFunc(strays, func(path string) bool { return found[strings.ToLower(path)] })
}

func (s Site) stale(ctx context.Context, keys []string) (paths []string, err error) {
	var mutex sync.Mutex
	err = inGroups(ctx, keys, func(group []string) error {
		pages, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) []rendered { return renderAll(c, group) })
		for i := 0; err == nil && i < len(pages); i++ {
			var content string
			content, err = s.read(pages[i].page.Path())
			if !pagefile.Parse(content).Says(pagefile.Parse(pages[i].bare)) {
				mutex.Lock()
				paths = append(paths, pages[i].page.Path())
				mutex.Unlock()
			}
		}
		return err
	})
	return paths, err
}

// MergedFrom returns, by path, the two files that git failed to merge into each
// conflicted page, as far as nobody had edited them. A merge breaks a page's
// checksum, but git's index has each side whole until the merge is committed.
func (s Site) MergedFrom(ctx context.Context) (map[string]string, error) {
	var paths []string
	var request strings.Builder
	err := s.Each(ctx, func(path, content string) {
		if _, _, conflicted := pagefile.Sides(content); conflicted && !strings.Contains(path, "\n") {
			paths = append(paths, path, path)
			fmt.Fprintf(&request, ":2:./%s\n:3:./%[1]s\n", path)
		}
	})
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "cat-file", "--batch=%(objectsize)")
	git.Dir, git.Stdin = s.Root.Path("."), strings.NewReader(request.String())
	printed, _ := git.Output() // without git's help, more is kept as an edit
	sides, replies := map[string]string{}, bufio.NewReader(bytes.NewReader(printed))
	for _, path := range paths {
		header, _ := replies.ReadString('\n')
		size, missing := strconv.Atoi(strings.TrimSpace(header))
		if missing != nil {
			continue
		}
		side, _ := io.ReadAll(io.LimitReader(replies, int64(size)+1))
		if f := pagefile.Parse(string(side)); f.Key != "" && !f.Edited || f.Key == "" && !pagefile.Broken(string(side), "") {
			sides[path] += string(side)
		}
	}
	return sides, ctx.Err()
}

// ownText returns all that ibid wrote, or is about to write, at a path.
func (s Site) ownText(path, next string) string { return next + "\n" + s.Merged[path] }
