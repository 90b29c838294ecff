package gather

import (
	"bytes"
	"encoding/binary"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

// repository knows what a checkout tracks. It reads git's index itself, for the
// reasons that Commit gives, and only when first asked.
type repository struct {
	top   string
	depth int               // of top in a place
	modes map[string]uint32 // by slash path below top, folders included
}

// Two of git's file modes.
const folderMode, submoduleMode = 0o040000, 0o160000

// mode returns git's mode for what the repository has at place, or 0.
func (r *repository) mode(place []string) uint32 {
	if r == nil {
		return 0
	}
	if r.modes == nil {
		r.modes = map[string]uint32{}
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

func (r *repository) read(index string) {
	data, _ := os.ReadFile(index)
	for name, mode := range indexEntries(data) {
		r.modes[name] = mode
		for dir := path.Dir(name); r.modes[dir] == 0; dir = path.Dir(dir) {
			r.modes[dir] = folderMode
		}
	}
}

// indexEntries yields the paths and modes in a SHA-1 index of version 2, 3 or 4, up to the first damage.
//
//	header: "DIRC", version (4 bytes), count of entries (4); numbers are big-endian
//	entry:  times and inode (24), mode (4), owner, size and hash (32), flags (2), more flags (2) if extended, path, NUL
//
// Before version 4, NULs pad an entry to a multiple of 8 bytes. In version 4, a path opens with
// how many bytes to drop from the end of the one before, and holds only what replaces them.
func indexEntries(data []byte) iter.Seq2[string, uint32] {
	const header, modeAt, flagsAt, extended, lengthMask = 12, 24, 60, 0x4000, 0xfff
	return func(yield func(string, uint32) bool) {
		if len(data) < header || string(data[:7]) != "DIRC\x00\x00\x00" || data[7] < 2 || data[7] > 4 {
			return
		}
		compressed, rest, name := data[7] == 4, data[header:], ""
		for count := binary.BigEndian.Uint32(data[8:]); count > 0 && len(rest) > flagsAt+4; count-- {
			mode, flags := binary.BigEndian.Uint32(rest[modeAt:]), binary.BigEndian.Uint16(rest[flagsAt:])
			at, drop := flagsAt+2, len(name)
			if flags&extended != 0 {
				at += 2
			}
			if compressed { // 7 bits a byte, most significant first; each further byte also adds 1
				for drop = int(rest[at] & 0x7f); rest[at] >= 0x80 && at+1 < len(rest) && drop <= len(name); at++ {
					drop = (drop+1)<<7 | int(rest[at+1]&0x7f)
				}
				at++
			}
			length := bytes.IndexByte(rest[at:], 0)
			if length < 0 || drop > len(name) {
				return
			}
			name = name[:len(name)-drop] + string(rest[at:at+length])
			if min(len(name), lengthMask) != int(flags&lengthMask) || !yield(name, mode) {
				return
			}
			if at += length + 1; !compressed {
				at = (at + 7) &^ 7
			}
			rest = rest[min(at, len(rest)):]
		}
	}
}

var submodulePath = lazy.Regexp(`(?m)^\s*path\s*=\s*"?(.*?)"?\s*$`)

// readSubmodules returns the slash paths, from the top of a place, that the
// .gitmodules of dir declares. A downloaded archive has that file, but no index.
func readSubmodules(dir string, place []string) (paths []string) {
	for _, found := range submodulePath().FindAllStringSubmatch(string(ReadRegular(filepath.Join(dir, ".gitmodules"))), -1) {
		paths = append(paths, path.Join(path.Join(place...), found[1]))
	}
	return paths
}

// absentSubmodule says that the empty folder at place is a submodule, if it is.
func (w *walker) absentSubmodule(place []string, rules ignoreRules) string {
	switch {
	case !slices.Contains(rules.submodules, path.Join(place...)) && rules.repository.mode(place) != submoduleMode:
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
