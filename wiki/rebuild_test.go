package wiki

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

func TestRebuildRestoresFromTheHistory(t *testing.T) {
	w, docs := harbour(t, Options{})
	tern := filepath.Join(docs, "tern.md")
	for _, change := range [][2]string{{"12", "14"}, {"14", "12"}} {
		replaceIn(t, tern, change[0], change[1])
		mustIngest(t, w)
	}
	replaceIn(t, filepath.Join(docs, "ellery.md"), "north", "south")
	mustIngest(t, w)
	noError(t, errors.Join(os.RemoveAll(docs), os.Remove(w.folder.Ledger.String()), os.Remove(w.folder.Path("raw/docs/tern.md")), os.Remove(w.folder.Path("raw/docs/ellery.md"))))
	report := must(w.Rebuild(t.Context()))(t)
	if !slices.Equal(report.Restored, []string{"raw/docs/tern.md"}) || contentOf(t, w.folder.Path("raw/docs/tern.md")) != harbourDocs()["tern.md"] {
		t.Errorf("restored %v", report.Restored)
	}
	// An earlier version is offered, never put back: it is what was corrected.
	if len(report.Problems) != 1 || !strings.Contains(report.Problems[0].Message, "is an earlier one") || len(pagesSaying(t, w, "Dredging")) > 0 {
		t.Errorf("problems = %+v", report.Problems)
	}
	if problems := must(w.Check(t.Context(), CheckOptions{}))(t).Problems; len(problems) != 1 || problems[0].Path != "raw/docs/ellery.md" {
		t.Errorf("check: %+v", problems)
	}
	must(w.Remove(t.Context(), RemoveOptions{Sources: []string{"ellery.md"}, Force: true}))(t)
	mustBeSound(t, w)
}

func TestRebuildTakesChangesMadeInRaw(t *testing.T) {
	w, docs := harbour(t, Options{})
	annotate(t, w, "raw/docs/tern.md", "one")
	moveFile(t, w.folder.Path("raw"), "docs/tern.md", "carrier.md")
	replaceIn(t, w.folder.Path("raw/docs/ellery.md"), "north", "south")
	writeFiles(t, w.Dir(), map[string]string{"raw/dropped.md": "It was dropped in.", "wiki/mine.md": "# A page of my own\n"})
	mustRebuild(t, w)
	wantSources(t, w, "raw/carrier.md", "raw/docs/ellery.md", "raw/docs/memos/terms.md", "raw/dropped.md")
	wantAnnotated(t, w, "raw/carrier.md", "one")
	wantTally(t, mustIngest(t, w, docs), [5]int{0, 0, 3, 0, 0})
	if len(pagesSaying(t, w, "south coast")) == 0 || !strings.Contains(fmt.Sprint(filesUnder(t, w, files.HistoryFolder)), "north coast") || files.Gone(w.folder.Path("wiki/mine.md")) {
		t.Error("the edit, the version before it or the person's own page is gone")
	}
	mustBeSound(t, w)
}

func TestJournalCannotLeadOutOfRaw(t *testing.T) {
	w, _ := harbour(t, Options{})
	for path, content := range filesUnder(t, w, ".ibid/journal/sources") {
		writeFiles(t, w.Dir(), map[string]string{path: strings.Replace(content, `"raw/docs/tern.md"`, `"raw/../escaped.md"`, 1)})
	}
	if mustRebuild(t, w); !files.Gone(w.folder.Path("escaped.md")) {
		t.Error("a file was restored outside raw/")
	}
}

// gitIn runs git with no settings but the test's, and returns what it printed.
func gitIn(t *testing.T, dir string, args ...string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on the PATH")
	}
	command := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "core.autocrlf=true", "-c", "core.safecrlf=false"}, args...)...)
	command.Dir = dir
	command.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("git %v: %w\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out)), err
}

func commitAll(t *testing.T, dir string) string {
	t.Helper()
	for _, args := range [][]string{{"init", "-q"}, {"add", "-A"}, {"commit", "-qm", "Work"}} {
		must(gitIn(t, dir, args...))(t)
	}
	return must(gitIn(t, dir, "rev-parse", "HEAD"))(t)
}

func gitClone(t *testing.T, w *Workspace) *Workspace {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "clone")
	must(gitIn(t, w.Dir(), "clone", "-q", ".", dir))(t)
	return reopen(t, dir, optionsOf(w))
}

func TestCloneWorksAfterRebuild(t *testing.T) {
	w, docs := harbour(t, Options{})
	annotate(t, w, "Tern Shipping", "one")
	mustRebuild(t, w)
	commitAll(t, w.Dir())
	clone := gitClone(t, w)
	_, ingesting := clone.Ingest(t.Context(), IngestOptions{Paths: []string{docs}})
	_, asking := clone.Query(t.Context(), "What does dredging cost?", QueryOptions{})
	_, removing := clone.Remove(t.Context(), RemoveOptions{Sources: []string{"tern.md"}})
	for _, err := range []error{ingesting, asking, removing} {
		if !errors.Is(err, ledger.ErrMissing) {
			t.Errorf("got %v", err)
		}
	}
	mustRebuild(t, clone)
	sameWiki(t, clone, w)
	mustBeSound(t, clone)
	if changed := must(gitIn(t, clone.Dir(), "diff", "--stat"))(t) + must(gitIn(t, clone.Dir(), "ls-files", "--others", "--exclude-standard"))(t); changed != "" {
		t.Errorf("the rebuild changed %s", changed)
	}
}

func TestTwoPeopleMerge(t *testing.T) {
	ours, docs := harbour(t, Options{})
	commitAll(t, ours.Dir())
	theirs := gitClone(t, ours)
	mustRebuild(t, theirs)
	more := writeFiles(t, t.TempDir(), map[string]string{
		"pilot.md": "# Greta Holm\n\nGreta Holm is the pilot at Port Ellery.\n", "cranes.md": "Two cranes stand at Port Ellery. Greta Holm inspects them.\n",
	})
	annotate(t, ours, "Port Ellery", "ours")
	annotate(t, theirs, "Port Ellery", "theirs")
	mustIngest(t, ours, filepath.Join(more, "pilot.md"))
	mustIngest(t, theirs, filepath.Join(more, "cranes.md"))
	mustRemove(t, theirs, "terms.md")
	replaceIn(t, theirs.folder.Path(must(theirs.Page("Port Ellery"))(t).Path), "\n# Port Ellery", "\nTheir own remark.\n\n# Port Ellery")
	commitAll(t, ours.Dir())
	commitAll(t, theirs.Dir())
	if _, err := gitIn(t, ours.Dir(), "pull", "--no-rebase", theirs.Dir()); err == nil {
		t.Fatal("the pages should conflict")
	}
	for path := range strings.Lines(must(gitIn(t, ours.Dir(), "diff", "--name-only", "--diff-filter=U"))(t)) {
		if !strings.HasPrefix(path, "wiki/") {
			t.Errorf("conflict in %s", path)
		}
	}
	if problems := fmt.Sprint(must(ours.Check(t.Context(), CheckOptions{}))(t).Problems); !strings.Contains(problems, "page-conflicted") {
		t.Errorf("check: %s", problems)
	}
	mustRebuild(t, ours)
	mustBeSound(t, ours)
	wantSources(t, ours, "raw/cranes.md", "raw/docs/ellery.md", "raw/docs/tern.md", "raw/pilot.md")
	wantAnnotated(t, ours, "Port Ellery", "ours")
	wantAnnotated(t, ours, "Port Ellery", "theirs")
	if log := contentOf(t, ours.folder.Path("log.md")); !strings.Contains(log, "raw/pilot.md") || !strings.Contains(log, "raw/cranes.md") || len(pagesSaying(t, ours, "<<<<")) > 0 {
		t.Errorf("markers remain, or the log is\n%s", log)
	}
	if edits := editsSetAside(t, ours); !strings.Contains(fmt.Sprint(edits), "Their own remark.") {
		t.Errorf("set aside %q", edits)
	}
	wantTally(t, mustIngest(t, ours), [5]int{0, 0, 4, 0, 0})
	if files.Gone(filepath.Join(docs, "memos/terms.md")) {
		t.Error("the origin was touched")
	}
}

func TestIngestAfterPullKeepsOrigins(t *testing.T) {
	ours, _ := harbour(t, Options{})
	commitAll(t, ours.Dir())
	theirs := gitClone(t, ours)
	mustRebuild(t, theirs)
	ingestWith(t, theirs, IngestOptions{Files: []File{{"latin.txt", []byte("The caf\xe9 opens at 9.")}}, Encoding: "latin1", Date: "2024"})
	commitAll(t, theirs.Dir())
	must(gitIn(t, ours.Dir(), "pull", "--ff-only", theirs.Dir()))(t)
	events := filesUnder(t, ours, ".ibid/journal")
	wantTally(t, mustIngest(t, ours), [5]int{1, 0, 3, 0, 0})
	sameFiles(t, filesUnder(t, ours, ".ibid/journal"), events)
	if s := must(ours.Sources("latin"))(t); s[0].Date != "2024" {
		t.Errorf("source = %+v", s)
	}
	mustBeSound(t, ours)
}

func TestIngestGitAddress(t *testing.T) {
	docs := docsFolder(t, harbourDocs())
	first := commitAll(t, docs)
	w, address := newWorkspace(t, Options{}), "file:///"+strings.TrimPrefix(filepath.ToSlash(docs), "/")
	wantTally(t, mustIngest(t, w, address), [5]int{3, 0, 0, 0, 0})
	replaceIn(t, filepath.Join(docs, "tern.md"), "12", "14")
	moveFile(t, docs, "ellery.md", "port.md")
	noError(t, os.Remove(filepath.Join(docs, "memos/terms.md")))
	writeFiles(t, docs, map[string]string{"new.md": "It is new."})
	second := commitAll(t, docs)
	if s := must(w.Sources("docs/tern"))(t)[0]; s.Commit != first || s.Origin != address+"/tern.md" {
		t.Errorf("source = %+v", s)
	}
	wantTally(t, ingestWith(t, w, IngestOptions{Paths: []string{address}, Prune: true}), [5]int{1, 1, 0, 1, 1})
	if s := must(w.Sources("docs/tern"))(t)[0]; s.Commit != second || !files.Gone(w.folder.Path(files.ScratchFolder)) {
		t.Errorf("source = %+v, or the checkout remains", s)
	}
	mustBeSound(t, w)
}
