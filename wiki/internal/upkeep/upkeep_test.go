package upkeep

import (
	"testing"

	"github.com/ibid-wiki/ibid/wiki/internal/files/filestest"
)

func TestPendingRemovalStaysInItsFolders(t *testing.T) {
	ws := filestest.Folder(t)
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
