package ingest

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/gather"
)

func TestFailureNamesTheFileOnce(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing.md")
	_, _, err := gather.Walk(t.Context(), missing, gather.Options{})
	if got := failure(missing, err).Reason; got != "file does not exist; check the path" {
		t.Errorf("under its own name: %q", got)
	}
	if got := failure("other", err).Reason; !strings.HasPrefix(got, missing+": ") {
		t.Errorf("under another name: %q", got)
	}
}

func TestLaterPatternsOutrankEarlierOnes(t *testing.T) {
	got := withPatterns([]string{"*.log", "!keep.log", "tmp/"}, []string{"*.log"}, []string{"tmp/"})
	if !slices.Equal(got, []string{"!keep.log", "*.log"}) {
		t.Errorf("got %q", got)
	}
}

func TestEditedCopyRemembersItsOrigin(t *testing.T) {
	original := journal.Copy{Origin: "/docs/a.md", Hash: "one"}
	twice := editedCopy(editedCopy(original, "two"), "three")
	if twice.Hash != "three" || twice.OriginHash != "one" {
		t.Errorf("after two edits: %+v", twice)
	}
	if undone := editedCopy(twice, "one"); undone != original {
		t.Errorf("after undoing them: %+v", undone)
	}
}
