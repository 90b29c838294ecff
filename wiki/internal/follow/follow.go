// Package follow says which files have changed in some folders, once a burst of saves is over. It
// sees the files that an ingest of those folders would. It lists them with package gather, and writes nothing.
//
// The system's events only say where to look. What is there is read from the
// disk afterwards, so a save by way of a temporary file is one change, and a
// file that came and went is none.
package follow

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

// These are multiples of the settling time.
const (
	// longestBurst keeps a file that is never still from holding up the others.
	longestBurst = 20
	// idleRound is how often to look for what raises no event, such as a folder that has come back.
	idleRound = 4
)

// Follower follows folders and lone files. One goroutine may use it.
type Follower struct {
	settle   time.Duration
	outputs  []fs.FileInfo
	system   *fsnotify.Watcher
	watched  map[string]bool // folders, by real path
	gotEvent chan struct{}

	// mutex guards the rest, which the goroutine that receives events reads.
	// It is never held across a call to system, which may wait for that goroutine.
	mutex   sync.Mutex
	trees   []*tree
	parents map[string]*parentFolder
	pending map[string]fsnotify.Op
	modes   map[string]fs.FileMode
	missed  bool
}

// New returns a follower for which a burst is over after settle without an
// event. Writes to outputs are not changes.
func New(settle time.Duration, outputs []fs.FileInfo) (*Follower, error) {
	system, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("start watching: %w", explainLimit(err))
	}
	f := &Follower{
		settle: settle, outputs: outputs, system: system, watched: map[string]bool{}, gotEvent: make(chan struct{}, 1),
		parents: map[string]*parentFolder{}, pending: map[string]fsnotify.Op{}, modes: map[string]fs.FileMode{},
	}
	go f.receive()
	return f, nil
}

// Close gives the watches back to the system.
func (f *Follower) Close() error { return f.system.Close() }

func (f *Follower) receive() {
	for open := true; open; {
		var event fsnotify.Event
		var lost error
		select {
		case event, open = <-f.system.Events:
		case lost, open = <-f.system.Errors:
		}
		if open && f.note(event, lost) {
			select {
			case f.gotEvent <- struct{}{}:
			default:
			}
		}
	}
}

// note records an event, or that some were lost, and reports whether that matters.
func (f *Follower) note(event fsnotify.Event, lost error) bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if lost != nil {
		overflow := errors.Is(lost, fsnotify.ErrEventOverflow) // the others concern one folder that has just gone
		f.missed = f.missed || overflow
		return overflow
	}
	path := filepath.Clean(event.Name)
	parent := f.parents[filepath.Dir(path)]
	if f.parents[path] == nil && (parent == nil || parent.files[path] == nil) &&
		!slices.ContainsFunc(f.trees, func(t *tree) bool { return t.affectedBy(path, event.Op) }) {
		return false
	}
	if info, err := os.Lstat(path); err == nil {
		if f.isOutput(info) {
			return false
		}
		// Indexers touch attributes all day. Only a new mode can make a file readable.
		if event.Op == fsnotify.Chmod {
			if mode, seen := f.modes[path]; seen && mode == info.Mode() {
				return false
			}
			f.modes[path] = info.Mode()
		}
	} else {
		delete(f.modes, path)
	}
	f.pending[path] |= event.Op
	return true
}

func (f *Follower) isOutput(info fs.FileInfo) bool {
	return slices.ContainsFunc(f.outputs, func(output fs.FileInfo) bool { return os.SameFile(info, output) })
}

// Wait returns when it is time to ask for Changes again: after a burst of
// events has settled, or after a while without any.
func (f *Follower) Wait(ctx context.Context) error {
	timer := time.NewTimer(idleRound * f.settle)
	defer timer.Stop()
	var enough <-chan time.Time
	for {
		select {
		case <-f.gotEvent:
			if timer.Reset(f.settle); enough == nil {
				enough = time.After(longestBurst * f.settle)
			}
		case <-timer.C:
			return nil
		case <-enough:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// watch starts watching a folder and reports whether that is new. One that has
// gone or cannot be read is passed over: listing it says so.
func (f *Follower) watch(folder string) (added bool, err error) {
	if f.watched[folder] {
		return false, nil
	}
	switch err := f.system.Add(folder); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENOTDIR):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("watch %s, after %d other folders: %w", folder, len(f.watched), explainLimit(err))
	}
	f.watched[folder] = true
	return true, nil
}

// unwatch stops watching the folders that match.
func (f *Follower) unwatch(matches func(folder string) bool) {
	for folder := range f.watched {
		if matches(folder) {
			_ = f.system.Remove(folder) // the system has already dropped one that was deleted
			delete(f.watched, folder)
		}
	}
}

// explainLimit rewords the system's ways of saying that it can watch no more.
func explainLimit(err error) error {
	const fewer = "or list the folders that you do not need in .ibidignore"
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return errors.New("the system's limit on watched folders is reached; raise it with `sudo sysctl fs.inotify.max_user_watches=524288`, " + fewer)
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE):
		return errors.New("the system's limit on open files or watchers is reached; raise it with `ulimit -n` " +
			"(on Linux, `sudo sysctl fs.inotify.max_user_instances=1024`), " + fewer)
	}
	return err
}
