package files

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"github.com/ibid-wiki/ibid/provenance"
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

// Extension is a name's last dot and what follows it, if that is short enough to say what kind of file it is.
func Extension(name string) string {
	if kind := path.Ext(name); len(kind) <= 16 {
		return kind
	}
	return ""
}

// WithinRaw returns the path in the workspace of a file that is in raw/, or is reached through it.
func (w *Folder) WithinRaw(file string) (string, bool) {
	raw := filepath.Join(WithoutLinks(w.Dir), "raw")
	for above, rest := file, ""; above != filepath.Dir(above); above, rest = filepath.Dir(above), filepath.Join(filepath.Base(above), rest) {
		if inside, err := filepath.Rel(raw, filepath.Join(WithoutLinks(above), rest)); err == nil && filepath.IsLocal(inside) {
			return path.Join("raw", filepath.ToSlash(inside)), true
		}
	}
	return "", false
}

// Followed reports whether a source's origin is a file on this machine.
func Followed(s *provenance.Source) bool { return s.Host == ThisHost() && filepath.IsAbs(s.Origin) }

// ByHash returns those of some files of the workspace that can be read, by their hash.
func (w *Folder) ByHash(paths []string) map[string]string {
	holding := map[string]string{}
	for _, path := range paths {
		if hash, err := w.HashOf(path); err == nil {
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
