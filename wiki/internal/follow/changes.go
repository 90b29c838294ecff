package follow

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// Kind is what happened to a file.
type Kind int

// The kinds of change.
const (
	// Saved is a file that is new or may have new content.
	Saved Kind = iota
	Deleted
	// Ignored is a file that is still there, and that an ignore rule now leaves out.
	Ignored
	// Unreadable is a folder or file that could not be listed. What was known under it stands.
	Unreadable
	// Away is a followed folder that is missing, as on an unplugged disk. Its files are not Deleted.
	Away
)

// Change is something that happened to one file.
type Change struct {
	Kind Kind
	// Path starts with Root, and Rel is the rest of it, with slashes. A lone file has only Path.
	Path, Root, Rel string
	Size            int
	// Reason says why it is Unreadable.
	Reason string
}

// parentFolder is a folder that is watched for the sake of some lone files in it.
type parentFolder struct {
	info fs.FileInfo // nil while it is missing
	// files holds, by real path, the paths that each file is known by.
	files map[string][]string
}

// AddFile follows a lone file. If that is new, the next Changes has it.
func (f *Follower) AddFile(path string) {
	onDisk := resolve(path)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	folder := filepath.Dir(onDisk)
	if f.parents[folder] == nil {
		f.parents[folder] = &parentFolder{files: map[string][]string{}}
	}
	if files := f.parents[folder].files; !slices.Contains(files[onDisk], path) {
		files[onDisk] = append(files[onDisk], path)
		f.pending[onDisk] |= fsnotify.Write
	}
}

// resolve returns a path without links, as far as it exists. The system
// reports a folder under one name only, however many lead to it.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}

// Changes returns what has happened since it was last called: folder by folder
// in the order of SetTrees, then the lone files. If missed is set, the system
// dropped events and there may be more.
func (f *Follower) Changes(ctx context.Context) (changes []Change, missed bool, err error) {
	f.mutex.Lock()
	events, missed := f.pending, f.missed
	f.pending, f.missed = map[string]fsnotify.Op{}, false
	f.mutex.Unlock()

	// A watch stays with a folder that is moved, under the old name, so it is made anew.
	replaced := map[string]bool{}
	for path, op := range events {
		if f.watched[path] && op&(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) != 0 {
			replaced[path] = true
		}
	}
	for _, t := range f.trees {
		if t.info != nil && !stillAt(t.Root, t.info) {
			replaced[t.onDisk] = true
		}
	}
	for folder, s := range f.parents {
		if s.info != nil && !stillAt(folder, s.info) {
			replaced[folder], s.info = true, nil
		}
	}
	if missed || len(replaced) > 0 {
		f.unwatch(func(folder string) bool {
			stale := missed || under(folder, replaced)
			if stale {
				replaced[folder] = true
			}
			return stale
		})
	}

	listed := false
	for _, t := range f.trees {
		found, known := t.saves(events)
		if !known || t.info == nil || t.away || t.holdsAny(replaced) {
			if found, err = f.relist(ctx, t, events); err != nil {
				return nil, false, err
			}
			listed = true
		}
		changes = append(changes, found...)
	}
	if listed {
		f.unwatch(func(folder string) bool {
			return f.parents[folder] == nil && !slices.ContainsFunc(f.trees, func(t *tree) bool { return t.folders[folder] })
		})
	}
	lone, err := f.loneChanges(events)
	return append(changes, lone...), missed, err
}

func stillAt(path string, was fs.FileInfo) bool {
	now, err := os.Stat(path)
	return err == nil && os.SameFile(now, was)
}

// under reports whether a path is one of some folders or lies below one.
func under(path string, folders map[string]bool) bool {
	for ; !folders[path]; path = filepath.Dir(path) {
		if filepath.Dir(path) == path {
			return false
		}
	}
	return true
}

func (f *Follower) loneChanges(events map[string]fsnotify.Op) (changes []Change, err error) {
	for folder, s := range f.parents {
		if _, err := f.watch(folder); err != nil {
			return nil, err
		}
		if s.info == nil && f.watched[folder] || events[folder] != 0 {
			s.info, _ = os.Stat(folder)
			for onDisk := range s.files {
				events[onDisk] |= fsnotify.Write
			}
		}
	}
	for onDisk := range events {
		s := f.parents[filepath.Dir(onDisk)]
		if s == nil {
			continue
		}
		for _, path := range s.files[onDisk] {
			if info, err := os.Stat(path); err != nil {
				changes = append(changes, Change{Kind: Deleted, Path: path})
			} else if info.Mode().IsRegular() {
				changes = append(changes, Change{Path: path, Size: int(info.Size())})
			}
		}
	}
	return sorted(changes), nil
}

func sorted(changes []Change) []Change {
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}
