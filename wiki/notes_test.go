package wiki

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestNotesFollowAChangeOfCase(t *testing.T) {
	for _, move := range []struct{ from, to, source string }{
		{"memos/terms.md", "memos/Terms.md", "raw/docs/memos/Terms.md"}, {"memos", "Memos", "raw/docs/Memos/terms.md"},
	} {
		for _, inRaw := range []bool{false, true} {
			w, folder := harbour(t, Options{})
			annotate(t, w, "raw/docs/memos/terms.md", "one")
			must(w.Query(t.Context(), "Where does the quartermaster hide marzipan?", QueryOptions{Save: true}))(t)
			if inRaw {
				folder = w.folder.Path("raw/docs")
			}
			moveFile(t, folder, move.from, move.to)
			mustIngest(t, w)
			wantAnnotated(t, w, move.source, "one")
			mustRebuild(t, w)
			wantAnnotated(t, w, move.source, "one")
			if answers := pagesSaying(t, w, "marzipan beneath"); !slices.ContainsFunc(answers, func(path string) bool { return strings.HasPrefix(path, "wiki/answers/") }) {
				t.Errorf("the saved answer lost its quote: %v", answers)
			}
			mustBeSound(t, w)
		}
	}
}

func TestAPageThatEndsWithNotesIsNamed(t *testing.T) {
	var notices noticeLog
	w, docs := harbour(t, Options{Notice: notices.add})
	page := must(w.Page("Winter memorandum"))(t).Path
	annotate(t, w, page, "one")
	annotate(t, w, "raw/docs/ellery.md", "two")
	moveFile(t, docs, "ellery.md", "port.md")
	if mustIngest(t, w); notices.saying("its Notes are kept") > 0 {
		t.Errorf("a rename ends no page: %q", notices.lines)
	}
	if report := mustRemove(t, w, "terms.md"); !slices.Equal(report.OrphanedNotes, []string{page}) || notices.saying(page+" has ended; its Notes are kept") != 1 {
		t.Errorf("report = %+v; notices: %q", report, notices.lines)
	}
}

func TestConflictMarkersInAFenceAreNotes(t *testing.T) {
	const notes = "How a conflict looks:\n\n```\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n```\n"
	ours, _ := harbour(t, Options{})
	commitAll(t, ours.Dir())
	theirs := gitClone(t, ours)
	mustRebuild(t, theirs)
	page := ours.folder.Path(must(ours.Page("Port Ellery"))(t).Path)
	noError(t, os.WriteFile(page, []byte(contentOf(t, page)+"\n"+notes), 0o644))
	mustBeSound(t, ours)
	ingestWith(t, ours, IngestOptions{Files: []File{{"cranes.md", []byte("Two cranes stand at Port Ellery.")}}})
	compiledContains(t, contentOf(t, page), notes, "cranes")

	annotate(t, theirs, "Port Ellery", "theirs") // and inside a real conflict
	commitAll(t, ours.Dir())
	commitAll(t, theirs.Dir())
	if _, err := gitIn(t, ours.Dir(), "pull", "--no-rebase", theirs.Dir()); err == nil {
		t.Fatal("the page should conflict")
	}
	mustRebuild(t, ours)
	compiledContains(t, contentOf(t, page), notes, "Note theirs.")
	if markers := strings.Count(contentOf(t, page), "<<<<<<<"); markers != 1 {
		t.Errorf("the page has %d conflicts", markers)
	}
}
