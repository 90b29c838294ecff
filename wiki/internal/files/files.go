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
	"path/filepath"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// The workspace's own files are reached through its root, by slash path. The
// functions here that take a path on disk are for origins, which are the user's.

// Path says where a slash path of the workspace is on disk, for messages and for walking raw/.
func (w *Folder) Path(path string) string { return w.Root.Path(path) }

// Content returns the content of a file of the workspace, or nil.
func (w *Folder) Content(path string) []byte {
	data, _ := w.Root.Read(path)
	return data
}

// HashOf is hashOf for a file of the workspace.
func (w *Folder) HashOf(path string) (string, error) {
	file, err := w.Root.OpenFile(path, os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)[:16]), err
}

// ReadRegular returns a regular file's content, or nil. Opening a pipe would hang.
func ReadRegular(file string) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(file)
	return data
}

func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func Gone(file string) bool {
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist)
}

func WithoutLinks(file string) string {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return target
	}
	return file
}

// OpenShared opens a file for someone outside ibid. It refuses a source whose file holds the secrets that its text masks.
func (w *Folder) OpenShared(path string) (*os.File, error) {
	if !fs.ValidPath(path) || os.PathSeparator != '/' && strings.ContainsRune(path, os.PathSeparator) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	if info, err := w.Root.Lstat(path); err == nil && info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	if InRaw(path) {
		s, err := catalog.Get(w.Ledger, func(c *catalog.Catalog) *provenance.Source { return c.Sources.At(path) })
		if err != nil || s != nil && s.Exposed {
			return nil, cmp.Or(err, fmt.Errorf("%s holds secrets: %w", path, fs.ErrPermission))
		}
	}
	return w.Root.OpenFile(path, os.O_RDONLY)
}

// ConfigFolder is where ibid keeps what is this user's alone.
func (w *Folder) ConfigFolder() (string, error) {
	if w.Options.ConfigDir != "" {
		return w.Options.ConfigDir, nil
	}
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "ibid"), err
}
