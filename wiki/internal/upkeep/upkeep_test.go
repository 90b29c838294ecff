package upkeep

import (
	"testing"

	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

func newFolder(t *testing.T) *files.Folder {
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

func TestPendingRemovalStaysInItsFolders(t *testing.T) {
	ws := newFolder(t)
	for record, sound := range map[string]bool{
		`{"report": {"sources": ["raw/a.md"]}, "history": [".ibid/history/a.md"]}`: true,
		`{"report": {"sources": ["raw/../SCHEMA.md"]}}`:                            false,
		`{"events": ["wiki/index.md"]}`:                                            false,
		`{"format": 999}`:                                                          false,
		`{"report":`:                                                               false,
	} {
		if err := ws.Root.Write(removingFile, []byte(record)); err != nil {
			t.Fatal(err)
		}
		if pending, err := pendingRemoval(ws); (err == nil) != sound || (pending != nil) != sound {
			t.Errorf("%s: got %+v, %v", record, pending, err)
		}
	}
}
