package files

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// ThisHost names this machine without saying what it is called.
var ThisHost = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	if id, err := os.ReadFile("/etc/machine-id"); err == nil && len(id) > 1 {
		name = string(id)
	}
	sum := sha256.Sum256([]byte("ibid " + name))
	return fmt.Sprintf("%x", sum[:4])
})

// RawPath places names under raw/, replacing what cannot be written down or would lead out of it.
func RawPath(names ...string) string {
	clean := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == unicode.ReplacementChar {
			return '_'
		}
		return r
	}, path.Clean("/"+path.Join(names...)))
	if clean == "/" {
		clean = "/unnamed"
	}
	const longest = 240 // of the 255 bytes that disks allow a name, leaving room for "-2"
	folder, name := path.Split(clean)
	if kind := Extension(name); len(name) > longest {
		name = strings.ToValidUTF8(name[:longest-len(kind)], "") + kind
	}
	return "raw" + folder + name
}

// AsTyped takes a name that a user gave as a path from the working folder. It returns
// where that is on disk, and the slash path to there from the workspace.
func (f *Folder) AsTyped(name string) (onDisk, inside string) {
	onDisk, _ = filepath.Abs(name)
	inside, _ = filepath.Rel(f.Dir, onDisk)
	return onDisk, filepath.ToSlash(inside)
}

// Extension is a name's last dot and what follows it, if that is short enough to say what kind of file it is.
func Extension(name string) string {
	if kind := path.Ext(name); len(kind) <= 16 {
		return kind
	}
	return ""
}

// WithinRaw returns the path in the workspace of a file that is in raw/, or is reached through it.
func (f *Folder) WithinRaw(file string) (string, bool) {
	raw := filepath.Join(WithoutLinks(f.Dir), "raw")
	for above, rest := file, ""; above != filepath.Dir(above); above, rest = filepath.Dir(above), filepath.Join(filepath.Base(above), rest) {
		if inside, err := filepath.Rel(raw, filepath.Join(WithoutLinks(above), rest)); err == nil && filepath.IsLocal(inside) {
			return path.Join("raw", filepath.ToSlash(inside)), true
		}
	}
	return "", false
}

// Followed reports whether a source's origin is a file on this machine.
func Followed(s journal.Copy) bool { return s.Host == ThisHost() && filepath.IsAbs(s.Origin) }

// ByHash returns those of some files of the workspace that can be read, by their hash.
func (f *Folder) ByHash(paths []string) map[string]string {
	holding := map[string]string{}
	for _, path := range paths {
		if hash, err := f.HashOf(path); err == nil {
			holding[hash] = path
		}
	}
	return holding
}

// InRaw reports whether a path from the journal, which others may have written, stays within raw/.
func InRaw(path string) bool {
	rest, ok := strings.CutPrefix(path, "raw/")
	return ok && filepath.IsLocal(filepath.FromSlash(rest))
}

// The workspace's own files are reached through its root, by slash path. The
// functions here that take a path on disk are for origins, which are the user's.

// Path says where a slash path of the workspace is on disk, for messages and for walking raw/.
func (f *Folder) Path(path string) string { return f.Root.Path(path) }

// ReadIfThere returns a file of the workspace as text, or "" if there is none.
func (f *Folder) ReadIfThere(path string) (string, error) {
	data, err := f.Root.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}

// Content returns the content of a file of the workspace, or nil if it cannot be read.
func (f *Folder) Content(path string) []byte {
	data, _ := f.Root.Read(path)
	return data
}

// HashOf is Hash for a file of the workspace.
func (f *Folder) HashOf(path string) (string, error) {
	file, err := f.Root.OpenFile(path, os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)[:16]), err
}

// Hash names a version of a file.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// Gone reports whether nothing is at a path on disk. A path that cannot be examined is not gone.
func Gone(file string) bool {
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist)
}

// WithoutLinks resolves the symbolic links in a path on disk, or returns it as it is if that fails.
func WithoutLinks(file string) string {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return target
	}
	return file
}

// OpenShared opens a file for someone outside ibid. It refuses a source whose file holds the secrets that its text masks.
func (f *Folder) OpenShared(path string) (*os.File, error) {
	if !fs.ValidPath(path) || os.PathSeparator != '/' && strings.ContainsRune(path, os.PathSeparator) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	if info, err := f.Root.Lstat(path); err == nil && info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	if InRaw(path) {
		s, err := catalog.Get(f.Ledger, func(c *catalog.Catalog) *provenance.Source { return c.Sources.At(path) })
		if err != nil || s != nil && s.Exposed {
			return nil, cmp.Or(err, fmt.Errorf("%s holds secrets: %w", path, fs.ErrPermission))
		}
	}
	return f.Root.OpenFile(path, os.O_RDONLY)
}

// ConfigFolder is where ibid keeps what is this user's alone.
func (f *Folder) ConfigFolder() (string, error) {
	if f.Options.ConfigDir != "" {
		return f.Options.ConfigDir, nil
	}
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "ibid"), err
}
