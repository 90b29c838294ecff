// Package disk writes files so that a crash leaves either the old content or the new.
package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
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
	// Scratch is a folder on the same disk for unfinished files.
	Scratch string
	staged  []staged
	err     error
}

type staged struct{ aside, path string }

// Add stages a file. Commit reports any failure.
func (b *Batch) Add(path string, data []byte) {
	if b.err != nil {
		return
	}
	aside, err := stage(b.Scratch, data)
	if err != nil {
		b.err = fmt.Errorf("write %s: %w", path, err)
		return
	}
	b.staged = append(b.staged, staged{aside, path})
}

// Commit makes the staged files durable at their paths and empties the batch.
func (b *Batch) Commit() error {
	files, err := b.staged, b.err
	b.staged, b.err = nil, nil
	asides, folders := make([]string, len(files)), map[string]bool{}
	for i, file := range files {
		asides[i] = file.aside
	}
	if err == nil {
		err = flush(asides)
	}
	for _, file := range files {
		if err == nil {
			err = move(file.aside, file.path)
			folders[filepath.Dir(file.path)] = true
		}
		if err != nil {
			_ = os.Remove(file.aside)
		}
	}
	if err != nil {
		return err
	}
	_ = flush(slices.Collect(maps.Keys(folders))) // Windows and some network disks cannot flush a folder
	return nil
}

// Write writes one file durably.
func Write(scratch, path string, data []byte) error {
	b := Batch{Scratch: scratch}
	b.Add(path, data)
	return b.Commit()
}

// Replace writes one file whole, without waiting for the disk. It suits files
// that can be made again.
func Replace(scratch, path string, data []byte) error {
	aside, err := stage(scratch, data)
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	if err = move(aside, path); err != nil {
		_ = os.Remove(aside)
	}
	return err
}

// Remove deletes a file, if it exists, and the folders below top that this leaves empty.
func Remove(top, path string) error {
	if err := fault.At("file remove"); err != nil {
		return err
	}
	if err := Patiently(func() error { return os.Remove(path) }); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for folder := filepath.Dir(path); len(folder) > len(top) && os.Remove(folder) == nil; {
		folder = filepath.Dir(folder)
	}
	return nil
}

func stage(scratch string, data []byte) (string, error) {
	if err := fault.At("file write"); err != nil {
		return "", err
	}
	aside := filepath.Join(scratch, strconv.FormatUint(rand.Uint64(), 36))
	err := withFolder(aside, func() error { return os.WriteFile(aside, data, 0o644) })
	if err != nil {
		_ = os.Remove(aside)
	}
	return aside, err
}

func move(from, to string) error {
	if err := fault.At("file rename"); err != nil {
		return err
	}
	return withFolder(to, func() error { return Patiently(func() error { return os.Rename(from, to) }) })
}

// Move renames a file that is already on the disk over another, durably.
func Move(from, to string) error {
	err := move(from, to)
	if err == nil {
		_ = flush([]string{filepath.Dir(to)})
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

// withFolder runs create, making path's folder if that is what it lacks.
func withFolder(path string, create func() error) error {
	err := create()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o755); err == nil {
			err = create()
		}
	}
	return err
}

func flushEach(paths []string) error {
	mode := os.O_RDONLY
	if runtime.GOOS == "windows" {
		mode = os.O_RDWR
	}
	for _, path := range paths {
		file, err := os.OpenFile(path, mode, 0)
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// Read reads a file, but treats a symbolic link as no file: a workspace may be
// a clone of someone else's, and its links may lead anywhere.
func Read(path string) ([]byte, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, &fs.PathError{Op: "read the link", Path: path, Err: fs.ErrNotExist}
	}
	return os.ReadFile(path)
}
