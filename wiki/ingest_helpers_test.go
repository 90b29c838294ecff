package wiki

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// harbourDocs are three notes that share names and disagree in one figure.
func harbourDocs() map[string]string {
	return map[string]string{
		"tern.md":        "# Tern Shipping\n\nTern Shipping is a carrier based in Port Ellery. Tern Shipping invoices are due within 30 days.\n\nIts fleet has 12 barges.\n",
		"ellery.md":      "# Port Ellery\n\nPort Ellery is a harbour on the north coast. Dredging at Port Ellery costs $40,000 a year.\n",
		"memos/terms.md": "# Winter memorandum\n\nTern Shipping invoices are due within 45 days. The quartermaster hides marzipan beneath the lighthouse stairs.\n",
	}
}

// harbour returns a workspace that has ingested harbourDocs, and their folder.
func harbour(t testing.TB, options Options) (*Workspace, string) {
	t.Helper()
	w, docs := newWorkspace(t, options), docsFolder(t, harbourDocs())
	mustIngest(t, w, docs)
	return w, docs
}

// embeddingAt returns options that embed at a test's server, and nowhere else.
func embeddingAt(server *llmtest.Server) Options {
	return Options{Embedder: "openai:words", Getenv: server.Env}
}

func textsEmbedded(server *llmtest.Server) (count int) {
	for _, request := range server.Requests() {
		count += len(request.Inputs)
	}
	return count
}

// noticeLog collects a workspace's notices.
type noticeLog struct {
	mutex sync.Mutex
	lines []string
}

func (n *noticeLog) add(line string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.lines = append(n.lines, line)
}

func (n *noticeLog) saying(text string) (count int) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, line := range n.lines {
		if strings.Contains(line, text) {
			count++
		}
	}
	return count
}

func ingestWith(t testing.TB, w *Workspace, options IngestOptions) *IngestReport {
	t.Helper()
	return must(w.Ingest(t.Context(), options))(t)
}

// wantTally compares the counts of added, updated, unchanged, renamed and removed sources.
func wantTally(t testing.TB, r *IngestReport, want [5]int) {
	t.Helper()
	if got := [5]int{r.Added, r.Updated, r.Unchanged, r.Renamed, r.Removed}; got != want || len(r.Failed) > 0 {
		t.Fatalf("added, updated, unchanged, renamed, removed = %v, want %v; failed: %v", got, want, r.Failed)
	}
}

func wantSources(t testing.TB, w *Workspace, want ...string) {
	t.Helper()
	var got []string
	for _, s := range must(w.Sources(""))(t) {
		got = append(got, s.Path)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("sources = %q, want %q", got, want)
	}
}

func mustBeSound(t testing.TB, w *Workspace) {
	t.Helper()
	if problems := must(w.Check(t.Context(), CheckOptions{Deep: true}))(t).Problems; len(problems) > 0 {
		t.Fatalf("check: %+v", problems)
	}
}

func mustRebuild(t testing.TB, w *Workspace) *RebuildReport {
	t.Helper()
	report := must(w.Rebuild(t.Context()))(t)
	if len(report.Problems) > 0 {
		t.Fatalf("rebuild: %+v", report.Problems)
	}
	return report
}

// sameWiki fails the test unless two workspaces hold the same sources, claims and pages.
func sameWiki(t testing.TB, got, want *Workspace) {
	t.Helper()
	sameFiles(t, filesUnder(t, got, "raw"), filesUnder(t, want, "raw"))
	if ours, theirs := must(got.Claims(ClaimFilter{}))(t), must(want.Claims(ClaimFilter{}))(t); !reflect.DeepEqual(ours, theirs) {
		t.Fatalf("claims are\n%+v\nwant\n%+v", ours, theirs)
	}
	samePages(t, got, want)
}

func sameFiles(t testing.TB, got, want map[string]string) {
	t.Helper()
	for path, content := range got {
		if before, ok := want[path]; !ok || before != content {
			t.Fatalf("%s is new or has changed", path)
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%d files, want %d", len(got), len(want))
	}
}

// filesHolding searches every file of a workspace, the ledger included, in any case.
func filesHolding(t testing.TB, w *Workspace, text string) (paths []string) {
	t.Helper()
	for path, content := range filesUnder(t, w, ".") {
		if strings.Contains(strings.ToLower(content), strings.ToLower(text)) {
			paths = append(paths, path)
		}
	}
	return lists.Sorted(paths)
}

func contentOf(t testing.TB, file string) string {
	t.Helper()
	return string(must(os.ReadFile(file))(t))
}

// replaceIn changes the first old in a file.
func replaceIn(t testing.TB, file, old, replacement string) {
	t.Helper()
	content := contentOf(t, file)
	if !strings.Contains(content, old) {
		t.Fatalf("%s lacks %q:\n%s", file, old, content)
	}
	noError(t, os.WriteFile(file, []byte(strings.Replace(content, old, replacement, 1)), 0o644))
}

// annotate adds a note, a tag and a key to a page, as its reader would.
func annotate(t testing.TB, w *Workspace, page, word string) {
	t.Helper()
	file := w.folder.Path(must(w.Page(page))(t).Path)
	replaceIn(t, file, "tags: [", "by-"+word+": me\ntags: [tag-"+word+", ")
	noError(t, os.WriteFile(file, []byte(contentOf(t, file)+"\nNote "+word+".\n"), 0o644))
}

func wantAnnotated(t testing.TB, w *Workspace, page, word string) {
	t.Helper()
	markdown := must(w.Page(page))(t).Markdown
	for _, want := range []string{"by-" + word + ": me", "tag-" + word, "Note " + word + "."} {
		if strings.Count(markdown, want) != 1 {
			t.Fatalf("%s should have %q once:\n%s", page, want, markdown)
		}
	}
}

func moveFile(t testing.TB, dir, from, to string) {
	t.Helper()
	noError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, to)), 0o755))
	noError(t, os.Rename(filepath.Join(dir, from), filepath.Join(dir, to)))
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// copyWorkspace opens a copy of a workspace's folder.
func copyWorkspace(t testing.TB, w *Workspace) *Workspace {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "workspace")
	noError(t, os.CopyFS(dir, os.DirFS(w.Dir())))
	return reopen(t, dir, optionsOf(w))
}
