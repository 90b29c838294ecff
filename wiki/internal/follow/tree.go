package follow

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/fsnotify/fsnotify"

	"github.com/ibid-wiki/ibid/wiki/internal/gather"
)

// Tree is a folder to follow, with all below it that a walk with Options lists.
type Tree struct {
	Root    string
	Options gather.Options
}

// tree is a Tree and what was last seen of it.
type tree struct {
	Tree
	listing
	away bool
}

// listing holds paths without links.
type listing struct {
	onDisk     string
	info       fs.FileInfo
	files      map[string]stamp
	folders    map[string]bool
	skipped    map[string]bool
	unreadable map[string]string // the reason, by path
}

type stamp struct{ size, modified int64 }

// SetTrees says which folders to follow. The next Changes has every file of
// one that is new or has new options.
func (f *Follower) SetTrees(wanted []Tree) {
	trees := make([]*tree, len(wanted))
	for i, want := range wanted {
		if at := slices.IndexFunc(f.trees, func(t *tree) bool { return t.Root == want.Root }); at >= 0 && reflect.DeepEqual(f.trees[at].Tree, want) {
			trees[i] = f.trees[at]
		} else {
			trees[i] = &tree{Tree: want}
		}
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.trees = trees
}

func isIgnoreFile(path string) bool {
	return filepath.Base(path) == ".gitignore" || filepath.Base(path) == ".ibidignore"
}

// affectedBy reports whether an event may change what the tree holds.
func (t *tree) affectedBy(path string, op fsnotify.Op) bool {
	if t.onDisk == "" || filepath.Base(path) == ".git" || !under(path, map[string]bool{t.onDisk: true}) {
		return false
	}
	return op != fsnotify.Write || isIgnoreFile(path) || !t.skipped[path] && !t.folders[path]
}

func (t *tree) holdsAny(folders map[string]bool) bool {
	for folder := range folders {
		if t.folders[folder] {
			return true
		}
	}
	return false
}

func (t *tree) change(kind Kind, path string) Change {
	rel, _ := filepath.Rel(t.onDisk, path)
	return Change{Kind: kind, Path: filepath.Join(t.Root, rel), Root: t.Root, Rel: filepath.ToSlash(rel), Size: int(t.files[path].size)}
}

// saves returns the changes without listing the tree, and reports whether it
// could: when all that happened is that known files were saved.
func (t *tree) saves(events map[string]fsnotify.Op) (changes []Change, known bool) {
	for path, op := range events {
		if !t.affectedBy(path, op) || path != t.onDisk && !t.folders[filepath.Dir(path)] {
			continue
		}
		info, err := os.Lstat(path)
		_, listed := t.files[path]
		switch {
		case listed && err == nil && info.Mode().IsRegular():
			t.files[path] = stamp{info.Size(), info.ModTime().UnixNano()}
			changes = append(changes, t.change(Saved, path))
		case listed || err == nil || t.folders[path] || t.skipped[path] || isIgnoreFile(path):
			return nil, false
		}
	}
	return sorted(changes), true
}

// relist lists a tree again and returns how it differs.
func (f *Follower) relist(ctx context.Context, t *tree, events map[string]fsnotify.Op) (changes []Change, err error) {
	now, err := f.list(ctx, t)
	if err != nil {
		return nil, err
	}
	// A disk that is unmounted leaves another, empty folder in its place.
	if now.info == nil || len(now.files) == 0 && len(t.files) > 0 && !os.SameFile(now.info, t.info) {
		if !t.away {
			changes = []Change{{Kind: Away, Path: t.Root, Root: t.Root}}
		}
		t.away = true
		return changes, nil
	}
	for path := range t.files {
		if _, listed := now.files[path]; listed {
			continue
		}
		if _, err := os.Lstat(path); now.hides(path) {
			now.files[path] = t.files[path]
		} else if err == nil {
			changes = append(changes, t.change(Ignored, path))
		} else {
			changes = append(changes, t.change(Deleted, path))
		}
	}
	before := t.listing
	f.mutex.Lock()
	t.listing, t.away = now, false
	f.mutex.Unlock()
	for path, is := range now.files {
		if was, listed := before.files[path]; !listed || is != was || events[path] != 0 {
			if info, err := os.Lstat(path); err == nil && !f.isOutput(info) {
				changes = append(changes, t.change(Saved, path))
			}
		}
	}
	for path, reason := range now.unreadable {
		change := t.change(Unreadable, path)
		change.Reason = reason
		changes = append(changes, change)
	}
	return sorted(changes), nil
}

// hides reports whether a path lies in something that could not be read.
func (l listing) hides(path string) bool {
	for unreadable := range l.unreadable {
		if under(path, map[string]bool{unreadable: true}) {
			return true
		}
	}
	return false
}

// list walks a tree and watches its folders. It walks again after adding a
// watch, so that nothing is saved unseen between the two. A tree that is
// missing has no info.
func (f *Follower) list(ctx context.Context, t *tree) (l listing, err error) {
	onDisk := resolve(t.Root)
	if info, err := os.Stat(onDisk); err != nil || !info.IsDir() {
		return listing{}, nil
	}
	f.mutex.Lock()
	if t.onDisk == "" {
		t.onDisk = onDisk // so that its events are heeded from the first watch on
	}
	f.mutex.Unlock()
	const mostWalks = 3 // a folder made later raises an event in its parent
	for walks, added := 0, true; added && walks < mostWalks; walks++ {
		files, skipped, err := gather.Walk(ctx, onDisk, t.Options)
		if err != nil {
			return listing{}, ctx.Err()
		}
		l = listing{onDisk: onDisk, files: map[string]stamp{}, folders: map[string]bool{}, skipped: map[string]bool{}, unreadable: map[string]string{}}
		l.info, _ = os.Stat(onDisk)
		for _, file := range files {
			l.files[file.Path] = stamp{file.Size, file.ModTime.UnixNano()}
		}
		for _, skip := range skipped {
			if l.skipped[skip.Path] = true; skip.Failed {
				l.unreadable[skip.Path] = skip.Reason
			}
		}
		if added, err = f.watchFolders(l); err != nil {
			return listing{}, err
		}
	}
	return l, nil
}

// watchFolders finds and watches a listing's folders, empty ones too, and reports whether any is new.
func (f *Follower) watchFolders(l listing) (added bool, err error) {
	err = filepath.WalkDir(l.onDisk, func(path string, entry fs.DirEntry, unreadable error) error {
		if unreadable != nil || !entry.IsDir() {
			return nil
		}
		if l.skipped[path] || entry.Name() == ".git" {
			return fs.SkipDir
		}
		l.folders[path] = true
		fresh, err := f.watch(path)
		added = added || fresh
		return err
	})
	return added, err
}
