package export

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// marker shows that ibid made a folder, and lists the files that are ibid's
// there, one to a line. A file is listed before it is written, so that an
// interrupted export leaves none that the next cannot clear away.
const marker = ".ibid-export"

// folder is an export's destination. It is safe for concurrent use.
type folder struct {
	root *os.Root
	list *os.File

	mutex            sync.Mutex
	earlier, written map[string]bool
	made             map[string]bool // subfolders
}

// checkPlace refuses a folder that is the workspace, or lies in a part of it that ibid keeps.
func checkPlace(dir, workspace string) error {
	existing := dir
	for _, err := os.Lstat(existing); err != nil && existing != filepath.Dir(existing); _, err = os.Lstat(existing) {
		existing = filepath.Dir(existing)
	}
	resolved, err := filepath.EvalSymlinks(existing)
	if err != nil {
		return err
	}
	missing, _ := filepath.Rel(existing, dir)
	for at := filepath.Join(resolved, missing); at != filepath.Dir(at); at = filepath.Dir(at) {
		for _, kept := range []string{"raw", "wiki", ".ibid"} {
			if sameFile(at, filepath.Join(workspace, kept)) || strings.EqualFold(filepath.Base(at), kept) && sameFile(filepath.Dir(at), workspace) {
				return fmt.Errorf("%s is inside the workspace's %s/; export to another folder", dir, kept)
			}
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	x, missingA := os.Stat(a)
	y, missingB := os.Stat(b)
	return missingA == nil && missingB == nil && os.SameFile(x, y)
}

// openFolder takes a folder that is missing, empty or an earlier export.
func openFolder(dir string) (*folder, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("%w; export to another folder", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{root: root, earlier: map[string]bool{}, written: map[string]bool{}, made: map[string]bool{}}
	listed, err := root.ReadFile(marker)
	if entries, _ := os.ReadDir(dir); errors.Is(err, fs.ErrNotExist) && len(entries) > 0 {
		err = fmt.Errorf("%s holds files and is not an earlier export; name a new or empty folder", dir)
	} else if err == nil || errors.Is(err, fs.ErrNotExist) {
		f.list, err = root.OpenFile(marker, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	}
	if err != nil {
		return nil, errors.Join(err, root.Close())
	}
	for name := range strings.Lines(string(listed)) {
		f.earlier[strings.TrimRight(name, "\r\n")] = true
	}
	return f, nil
}

// reserve records a file as ibid's and makes room for it.
func (f *folder) reserve(name string) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if !f.earlier[name] {
		if _, err := f.root.Lstat(name); err == nil && !f.listedInAnotherCase(name) {
			return fmt.Errorf("%s in %s is not from an export; move it away", name, f.root.Name())
		}
		if _, err := f.list.WriteString(name + "\n"); err != nil {
			return err
		}
	}
	f.written[name] = true
	if parent := path.Dir(name); !f.made[parent] {
		f.made[parent] = true
		return f.root.MkdirAll(parent, 0o755)
	}
	return nil
}

// listedInAnotherCase finds the earlier file that a disk which ignores case takes name for, and forgets it.
func (f *folder) listedInAnotherCase(name string) bool {
	before := len(f.earlier)
	maps.DeleteFunc(f.earlier, func(earlier string, _ bool) bool { return strings.EqualFold(earlier, name) })
	return len(f.earlier) < before
}

func (f *folder) write(name string, fill func(io.Writer) error) error {
	if err := f.reserve(name); err != nil {
		return err
	}
	file, err := f.root.Create(name)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	return errors.Join(fill(buffered), buffered.Flush(), file.Close())
}

func (f *folder) writeText(name, text string) error {
	return f.write(name, func(out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	})
}

// sweep removes what an earlier export wrote and this one did not, such as the pages of a withdrawn source.
func (f *folder) sweep() error {
	for name := range f.earlier {
		if f.written[name] || !fs.ValidPath(name) {
			continue
		}
		if err := f.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for parent := path.Dir(name); parent != "." && f.root.Remove(parent) == nil; { // only an empty folder goes
			parent = path.Dir(parent)
		}
	}
	return f.root.WriteFile(marker, []byte(strings.Join(slices.Sorted(maps.Keys(f.written)), "\n")+"\n"), 0o644)
}

func (f *folder) close() error { return errors.Join(f.list.Close(), f.root.Close()) }
