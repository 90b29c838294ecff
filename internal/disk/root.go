package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// ErrLink means that a path is, or leads through, a symbolic link.
var ErrLink = errors.New("is a symbolic link, which ibid does not follow inside a workspace; put the real file or folder in its place")

// Root is a folder whose files are named by slash paths within it. A workspace
// may be a clone of someone else's, so no name leads out of it: os.Root sees to
// that. Links that stay inside are refused too, as one could lead into .git.
type Root struct {
	root *os.Root
	// Scratch is the folder for unfinished files.
	Scratch string
	// plain holds the folders that were found not to be links.
	plain sync.Map
}

// Open opens dir, which may itself be reached through links.
func Open(dir, scratch string) (*Root, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Root{root: root, Scratch: scratch}, nil
}

// Close releases the folder.
func (r *Root) Close() error { return r.root.Close() }

// Path is where a file is on disk, for messages and for other programs.
func (r *Root) Path(name string) string {
	return filepath.Join(r.root.Name(), filepath.FromSlash(name))
}

// Enter fails if folder, or one above it, is a link. One that is absent passes.
func (r *Root) Enter(folder string) error {
	if _, known := r.plain.Load(folder); known || folder == path.Dir(folder) {
		return nil
	}
	info, err := r.Lstat(folder)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s %w", r.Path(folder), ErrLink)
	case info.IsDir():
		r.plain.Store(folder, true)
	}
	return nil
}

// Lstat describes a file, or a link itself.
func (r *Root) Lstat(name string) (fs.FileInfo, error) {
	if err := r.Enter(path.Dir(name)); err != nil {
		return nil, err
	}
	return r.root.Lstat(name)
}

// Gone reports whether nothing has a name, not even a link.
func (r *Root) Gone(name string) bool {
	_, err := r.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}

// Same reports whether two names are one file, as they are on a disk that ignores case.
func (r *Root) Same(a, b string) bool {
	first, err := r.Lstat(a)
	second, other := r.Lstat(b)
	return err == nil && other == nil && os.SameFile(first, second)
}

// OpenFile opens a plain file or a folder. A link is no file: its error matches
// both ErrLink and fs.ErrNotExist. A pipe is refused, as opening it would hang.
func (r *Root) OpenFile(name string, flag int) (*os.File, error) {
	info, err := r.Lstat(name)
	switch {
	case err != nil && (flag&os.O_CREATE == 0 || !errors.Is(err, fs.ErrNotExist)):
		return nil, err
	case err != nil:
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, linkError(r.Path(name))
	case info.Mode()&(fs.ModeDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0:
		return nil, fmt.Errorf("%s is a device, pipe or socket; delete it", r.Path(name))
	}
	return r.root.OpenFile(name, flag, 0o644)
}

type linkError string

func (e linkError) Error() string        { return string(e) + " " + ErrLink.Error() }
func (e linkError) Is(target error) bool { return target == ErrLink || target == fs.ErrNotExist }

// Open implements fs.FS.
func (r *Root) Open(name string) (fs.File, error) {
	if err := r.Enter(name); err != nil {
		return nil, err
	}
	file, err := r.OpenFile(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Read returns the content of a file that OpenFile allows.
func (r *Root) Read(name string) ([]byte, error) {
	file, err := r.OpenFile(name, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(file); err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

// ReadDir lists a folder in order of name.
func (r *Root) ReadDir(folder string) ([]fs.DirEntry, error) {
	return fs.ReadDir(struct{ fs.FS }{r}, folder) // wrapped, or fs.ReadDir would call this method
}

// MkdirAll makes a folder and those above it.
func (r *Root) MkdirAll(folder string) error {
	if err := r.Enter(folder); err != nil {
		return err
	}
	return r.root.MkdirAll(folder, 0o755)
}

// RemoveAll deletes a file, a link, or a folder with all that it holds.
func (r *Root) RemoveAll(name string) error {
	if err := r.Enter(path.Dir(name)); err != nil {
		return err
	}
	return r.root.RemoveAll(name)
}

// Lock returns a file lock that is not yet taken. flock opens by path, so the
// file is made here, and flock is not allowed to make one.
func (r *Root) Lock(name string) (*flock.Flock, error) {
	file, err := r.OpenFile(name, os.O_RDONLY|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	return flock.New(r.Path(name), flock.SetFlag(os.O_RDONLY)), file.Close()
}
