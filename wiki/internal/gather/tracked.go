package gather

import (
	"bufio"
	"bytes"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// repository knows what a checkout tracks. It reads git's index itself, for the
// reasons that Commit gives, and only when first asked.
type repository struct {
	top   string
	depth int                          // of top in a place
	modes map[string]filemode.FileMode // by slash path below top, folders included
}

// mode returns what the repository has at place, or filemode.Empty.
func (r *repository) mode(place []string) filemode.FileMode {
	if r == nil {
		return filemode.Empty
	}
	if r.modes == nil {
		r.modes = map[string]filemode.FileMode{}
		own, _ := gitFolders(r.top)
		entries, _ := os.ReadDir(own)
		for _, e := range entries {
			if e.Type().IsRegular() && (e.Name() == "index" || strings.HasPrefix(e.Name(), "sharedindex.")) {
				r.read(filepath.Join(own, e.Name()))
			}
		}
	}
	return r.modes[strings.Join(place[r.depth:], "/")]
}

func (r *repository) read(name string) {
	file, err := os.Open(name)
	if err != nil {
		return
	}
	defer file.Close()
	var decoded index.Index
	_ = index.NewDecoder(bufio.NewReader(file)).Decode(&decoded) // the entries come before any extension that it does not know
	for _, entry := range decoded.Entries {
		r.modes[entry.Name] = entry.Mode
		for dir := path.Dir(entry.Name); r.modes[dir] == filemode.Empty; dir = path.Dir(dir) {
			r.modes[dir] = filemode.Dir
		}
	}
}

var submodulePath = regexp.MustCompile(`(?m)^\s*path\s*=\s*"?(.*?)"?\s*$`)

// readSubmodules returns the slash paths, from the top of a place, that the
// .gitmodules of dir declares. A downloaded archive has that file, but no index.
func readSubmodules(dir string, place []string) (paths []string) {
	for _, found := range submodulePath.FindAllStringSubmatch(readRegular(filepath.Join(dir, ".gitmodules")), -1) {
		paths = append(paths, path.Join(path.Join(place...), found[1]))
	}
	return paths
}

// absentSubmodule says that the empty folder at place is a submodule, if it is.
func (w *walker) absentSubmodule(place []string, rules ignoreRules) string {
	switch {
	case !slices.Contains(rules.submodules, path.Join(place...)) && rules.repository.mode(place) != filemode.Submodule:
		return ""
	case w.opt.Checkout:
		return "a git submodule, which is not cloned with its parent; ingest its repository by its own address"
	}
	return "a git submodule that is not checked out; run `git submodule update --init --recursive` in a clone, and ingest again"
}

// A pointer has a version, a hash and a size, and is under 1024 bytes by its specification.
const shortestPointer, longestPointer = 120, 1023

func isLFSPointer(data []byte) bool {
	return len(data) <= longestPointer && bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/")) && bytes.Contains(data, []byte("\noid sha256:"))
}

const cloneForLFS = "clone the repository yourself, run `git lfs pull` there, and ingest that folder"

// pointer says that a file stands in for one that Git LFS keeps, if it does.
func (w *walker) pointer(path string, size int64) string {
	switch {
	case size < shortestPointer || size > longestPointer || !isLFSPointer(readStart(path, size)):
		return ""
	case w.opt.Checkout:
		return "a Git LFS pointer, not the file itself; " + cloneForLFS
	}
	return "a Git LFS pointer, not the file itself; run `git lfs pull` in its repository, and ingest again"
}
