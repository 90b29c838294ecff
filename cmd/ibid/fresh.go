package main

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/ibid-wiki/ibid/wiki"
)

// freshWorkspace is what making a workspace added to the disk.
type freshWorkspace struct {
	dir string
	// entries are the new names in dir, and folders the new ones among dir and those above it, innermost first.
	entries, folders []string
}

// initWorkspace is wiki.Init. It returns nil if the workspace was there already.
func initWorkspace(dir string) (*freshWorkspace, error) {
	fresh := &freshWorkspace{dir: dir}
	for folder := filepath.Clean(dir); folder != filepath.Dir(folder) && !exists(folder); folder = filepath.Dir(folder) {
		fresh.folders = append(fresh.folders, folder)
	}
	before := namesIn(dir)
	if created, err := wiki.Init(dir); !created || err != nil {
		return nil, err
	}
	fresh.entries = slices.DeleteFunc(namesIn(dir), func(name string) bool { return slices.Contains(before, name) })
	return fresh, nil
}

// discard removes the workspace again, unless raw/ is older than it or holds anything.
func (f *freshWorkspace) discard() {
	if !slices.Contains(f.entries, "raw") || os.Remove(filepath.Join(f.dir, "raw")) != nil {
		return
	}
	for _, name := range f.entries {
		_ = os.RemoveAll(filepath.Join(f.dir, name)) // what stays does no harm
	}
	for _, folder := range f.folders {
		_ = os.Remove(folder)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func namesIn(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
