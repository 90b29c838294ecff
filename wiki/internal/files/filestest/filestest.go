// Package filestest makes a workspace in a test's temporary folder.
package filestest

import (
	"testing"

	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// Folder returns an empty workspace with no embedder, which is closed when the test ends.
func Folder(t *testing.T) *files.Folder {
	t.Helper()
	dir := t.TempDir()
	if _, err := files.Init(dir); err != nil {
		t.Fatal(err)
	}
	ws, err := files.Open(dir, files.Options{Embedder: files.Off, ConfigDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ws.Close() })
	return ws
}
