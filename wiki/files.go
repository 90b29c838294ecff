package wiki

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

// file says where a slash path of the workspace is on disk, for messages and for walking raw/.
func (w *Workspace) file(path string) string { return w.root.Path(path) }

// readKept returns the content of a file of the workspace, or nil.
func (w *Workspace) readKept(path string) []byte {
	data, _ := w.root.Read(path)
	return data
}

// hashKept is hashOf for a file of the workspace.
func (w *Workspace) hashKept(path string) (string, error) {
	file, err := w.root.OpenFile(path, os.O_RDONLY)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)[:16]), err
}

// readRegular returns a regular file's content, or nil. Opening a pipe would hang.
func readRegular(file string) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(file)
	return data
}

func hashOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func gone(file string) bool {
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist)
}

func withoutLinks(file string) string {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return target
	}
	return file
}

// OpenFile opens a plain file of the workspace for reading, by a slash path such as
// "wiki/index.md". It follows no symbolic link; one fails with ErrLink.
// Nor does it open a source whose file holds the secrets that its text masks.
func (w *Workspace) OpenFile(path string) (*os.File, error) {
	if !fs.ValidPath(path) || os.PathSeparator != '/' && strings.ContainsRune(path, os.PathSeparator) {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	if info, err := w.root.Lstat(path); err == nil && info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	if inRaw(path) {
		s, err := catalog.Get(w.ledger, func(c *catalog.Catalog) *provenance.Source { return c.Sources.At(path) })
		if err != nil || s != nil && s.Exposed {
			return nil, cmp.Or(err, fmt.Errorf("%s holds secrets: %w", path, fs.ErrPermission))
		}
	}
	return w.root.OpenFile(path, os.O_RDONLY)
}

// configFolder is where ibid keeps what is this user's alone.
func (w *Workspace) configFolder() (string, error) {
	if w.options.ConfigDir != "" {
		return w.options.ConfigDir, nil
	}
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "ibid"), err
}
