// Package disk keeps file access within one folder, and writes files so that a crash leaves either the
// old content or the new. It imports only package fault from ibid.
package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/ibid-wiki/ibid/internal/fault"
)

// Batch writes files aside, then moves them into place in the order given.
// It shares one flush among them where the system allows.
type Batch struct {
	root *Root
	// Scratch is the folder for unfinished files.
	Scratch string
	staged  []staged
	err     error
}

type staged struct{ aside, name string }

// Batch returns an empty batch.
func (r *Root) Batch() Batch { return Batch{root: r, Scratch: r.Scratch} }

// Add stages a file. Commit reports any failure.
func (b *Batch) Add(name string, data []byte) {
	if b.err != nil {
		return
	}
	aside, err := b.root.stage(b.Scratch, data)
	if err != nil {
		b.err = fmt.Errorf("write %s: %w", name, err)
		return
	}
	b.staged = append(b.staged, staged{aside, name})
}

// Len counts the files that are staged.
func (b *Batch) Len() int { return len(b.staged) }

// Commit makes the staged files durable at their paths and empties the batch.
func (b *Batch) Commit() error {
	files, err := b.staged, b.err
	b.staged, b.err = nil, nil
	asides, folders := make([]string, len(files)), map[string]bool{}
	for i, file := range files {
		asides[i] = file.aside
	}
	if err == nil {
		err = b.root.flush(asides)
	}
	for _, file := range files {
		if err == nil {
			err = b.root.move(file.aside, file.name)
			folders[path.Dir(file.name)] = true
		}
		if err != nil {
			_ = b.root.root.Remove(file.aside)
		}
	}
	if err != nil {
		return err
	}
	_ = b.root.flush(slices.Collect(maps.Keys(folders))) // Windows and some network disks cannot flush a folder
	return nil
}

// Write writes one file durably.
func (r *Root) Write(name string, data []byte) error {
	b := r.Batch()
	b.Add(name, data)
	return b.Commit()
}

// Replace writes one file whole, without waiting for the disk. It suits files
// that can be made again.
func (r *Root) Replace(name string, data []byte) error {
	aside, err := r.stage(r.Scratch, data)
	if err != nil {
		return fmt.Errorf("write %s: %w", name, err)
	}
	if err = r.move(aside, name); err != nil {
		_ = r.root.Remove(aside)
	}
	return err
}

// Remove deletes a file, if it exists, and the folders below top that this leaves empty.
func (r *Root) Remove(top, name string) error {
	if err := cmp.Or(fault.At("file remove"), r.Enter(path.Dir(name))); err != nil {
		return err
	}
	if err := Patiently(func() error { return r.root.Remove(name) }); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for folder := path.Dir(name); len(folder) > len(top) && r.root.Remove(folder) == nil; {
		folder = path.Dir(folder)
	}
	return nil
}

func (r *Root) stage(scratch string, data []byte) (string, error) {
	if err := fault.At("file write"); err != nil {
		return "", err
	}
	aside := path.Join(scratch, strconv.FormatUint(rand.Uint64(), 36))
	err := r.withFolder(aside, func() error { return r.root.WriteFile(aside, data, 0o644) })
	if err != nil {
		_ = r.root.Remove(aside)
	}
	return aside, err
}

func (r *Root) move(from, to string) error {
	if err := fault.At("file rename"); err != nil {
		return err
	}
	return r.withFolder(to, func() error { return Patiently(func() error { return r.root.Rename(from, to) }) })
}

// Move renames a file that is already on the disk over another, durably.
func (r *Root) Move(from, to string) error {
	err := r.move(from, to)
	if err == nil {
		_ = r.flush([]string{path.Dir(to)})
	}
	return err
}

// Patiently repeats a rename, removal or truncation while Windows refuses it
// because a reader, an editor or a virus scanner has the file open or mapped.
func Patiently(change func() error) error {
	const accessDenied, sharingViolation, userMappedFile = 5, 32, 1224
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		err := change()
		code, _ := errors.AsType[syscall.Errno](err)
		inUse := runtime.GOOS == "windows" && (code == accessDenied || code == sharingViolation || code == userMappedFile)
		if !inUse || time.Now().After(deadline) {
			return err
		}
	}
}

// withFolder runs create, making name's folder if that is what it lacks.
func (r *Root) withFolder(name string, create func() error) error {
	if err := r.Enter(path.Dir(name)); err != nil {
		return err
	}
	err := create()
	if errors.Is(err, fs.ErrNotExist) {
		if err = r.MkdirAll(path.Dir(name)); err == nil {
			err = create()
		}
	}
	return err
}

func (r *Root) flushEach(names []string) error {
	mode := os.O_RDONLY
	if runtime.GOOS == "windows" {
		mode = os.O_RDWR
	}
	for _, name := range names {
		file, err := r.root.OpenFile(name, mode, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}
