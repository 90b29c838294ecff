package wiki

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPageThatIsALinkShowsNothingOfItsTarget(t *testing.T) {
	w := newWorkspace(t, Options{})
	mustIngest(t, w, vendors)
	path := w.folder.Path(must(w.Page("Birch Freight"))(t).Path)
	secret := filepath.Join(docsFolder(t, map[string]string{"secret": "The safe opens with 4711.\n"}), "secret")
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(secret, path); err != nil {
		t.Skip(err)
	}
	shown := fmt.Sprint(must(w.Page("Birch Freight"))(t), must(w.Lint(t.Context(), LintOptions{}))(t))
	mustIngest(t, w, docsFolder(t, map[string]string{"more.md": "Birch Freight runs nine lorries.\n"}))
	if shown += fmt.Sprint(filesUnder(t, w, "wiki"), filesUnder(t, w, ".ibid/journal")); strings.Contains(shown, "opens with") {
		t.Error("the link's target was read")
	}
}

func TestAnUpdateFailsIfTheHistoryCannotBeWritten(t *testing.T) {
	w, docs := newWorkspace(t, Options{}), docsFolder(t, map[string]string{"a.md": "The fee is 5%.\n"})
	mustIngest(t, w, docs)
	writeFiles(t, w.Dir(), map[string]string{".ibid/history": "not a folder"})
	writeFiles(t, docs, map[string]string{"a.md": "The fee is 6%.\n"})
	if _, err := w.Ingest(t.Context(), IngestOptions{Paths: []string{docs}}); err == nil || filesUnder(t, w, "raw")["raw/docs/a.md"] != "The fee is 5%.\n" {
		t.Errorf("the old version was given up; error: %v", err)
	}
}
