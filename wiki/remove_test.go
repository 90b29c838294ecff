package wiki

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

func mustRemove(t *testing.T, w *Workspace, names ...string) *RemoveReport {
	t.Helper()
	return must(w.Remove(t.Context(), RemoveOptions{Sources: names}))(t)
}

func wantNowhere(t *testing.T, w *Workspace, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if paths := filesHolding(t, w, text); len(paths) > 0 {
			t.Errorf("%q is still in %v", text, paths)
		}
	}
}

func TestRemoveLeavesNoWordBehind(t *testing.T) {
	server := llmtest.New(t, nil)
	w, docs := harbour(t, embeddingAt(server))
	page := func() string { return w.folder.Path(must(w.Page("Winter memorandum"))(t).Path) }
	replaceIn(t, page(), "hides marzipan", "hides (says who?) marzipan")
	replaceIn(t, filepath.Join(docs, "memos/terms.md"), "marzipan", "liquorice")
	mustIngest(t, w)
	moveFile(t, docs, "memos/terms.md", "memos/winter.md")
	mustIngest(t, w)
	replaceIn(t, filepath.Join(docs, "memos/winter.md"), "liquorice", "nougat")
	mustIngest(t, w)
	mustIngest(t, reopen(t, w.Dir(), Options{Embedder: "openai:other", Getenv: server.Env}))
	mustIngest(t, w)
	must(w.Query(t.Context(), "What is kept beneath the stairs?", QueryOptions{Save: true}))(t)
	replaceIn(t, page(), "\n# ", "\nI doubt every word of this.\n\n# ")

	before := filesUnder(t, w, ".")
	reach := must(w.Remove(t.Context(), RemoveOptions{Sources: []string{"winter.md"}, DryRun: true}))(t)
	sameFiles(t, filesUnder(t, w, "."), before)
	for _, path := range pagesSaying(t, w, "nougat") {
		if !slices.Contains(reach.Pages, path) && path != "wiki/index.md" {
			t.Errorf("the reach %v lacks %s", reach.Pages, path)
		}
	}
	report := mustRemove(t, w, "winter.md")
	if report.Claims != 2 || report.Versions != 2 || report.Edits != 2 || reach.Claims != 2 || reach.Versions != 2 || len(report.RemovedPages) == 0 {
		t.Errorf("report = %+v\nreach = %+v", report, reach)
	}
	wantNowhere(t, w, "marzipan", "liquorice", "nougat", "quartermaster", "lighthous", "within 45", "Winter memorandum")
	if edits := fmt.Sprint(editsSetAside(t, w)); !strings.Contains(edits, "says who?") || !strings.Contains(edits, "I doubt every word of this.") {
		t.Errorf("the person's words are gone from %s", edits)
	}
	noError(t, w.folder.EachVectorFile(func(vectors retrieve.VectorFile) error {
		chunks := must(w.Status())(t).Chunks
		keys := slices.Collect(slices.Chunk([]byte(contentOf(t, filepath.Join(w.folder.Path(vectors.Name), "keys"))), 8))
		if keys = slices.DeleteFunc(keys, func(key []byte) bool { return string(key) == string(make([]byte, 8)) }); len(keys) != chunks {
			t.Errorf("%s holds %d vectors for %d chunks", vectors.Name, len(keys), chunks)
		}
		return nil
	}))
	wantEmbedded(t, w, 0)
	mustBeSound(t, w)
	if report := mustRebuild(t, w); report.Sources != 2 {
		t.Errorf("rebuild = %+v", report)
	}
}

func TestRemoveTakesExactlyOneSource(t *testing.T) {
	w, without := newWorkspace(t, Options{}), newWorkspace(t, Options{})
	mustIngest(t, w, vendors)
	ingestWith(t, without, IngestOptions{Paths: []string{vendors}, Exclude: []string{"alder-amendment.md"}})
	mustRemove(t, w, filepath.Join(vendors, "alder-amendment.md"))
	sameWiki(t, w, without)
	if wantNowhere(t, w, "net 45"); must(w.Status())(t).Conflicts != 0 {
		t.Error("the conflict remains")
	}
}

func TestRemovedSourceReturnsOnlyWhenNamed(t *testing.T) {
	w, docs := harbour(t, Options{})
	whole := copyWorkspace(t, w)
	mustRemove(t, w, "terms.md")
	mustRebuild(t, w)
	replaceIn(t, filepath.Join(docs, "memos/terms.md"), "marzipan", "nougat")
	wantTally(t, mustIngest(t, w), [5]int{0, 0, 2, 0, 0})
	replaceIn(t, filepath.Join(docs, "memos/terms.md"), "nougat", "marzipan")
	moveFile(t, docs, "memos/terms.md", "other.md")
	wantTally(t, mustIngest(t, w), [5]int{0, 0, 2, 0, 0})
	moveFile(t, docs, "other.md", "memos/terms.md")
	wantTally(t, mustIngest(t, w, filepath.Join(docs, "memos/terms.md")), [5]int{1, 0, 0, 0, 0})
	sameWiki(t, w, whole)

	mustRemove(t, w, "raw/docs/")
	writeFiles(t, docs, map[string]string{"later.md": "It came after its folder was removed."})
	wantTally(t, mustIngest(t, w), [5]int{})
	samePages(t, w, newWorkspace(t, Options{}))
	wantTally(t, mustIngest(t, w, docs), [5]int{4, 0, 0, 0, 0})
	mustBeSound(t, w)
}

func TestRemoveNeedsForceForTheOnlyCopy(t *testing.T) {
	w, docs := harbour(t, Options{})
	ingestWith(t, w, IngestOptions{Files: []File{{"pasted.md", []byte("It came from the clipboard.")}}})
	noError(t, os.Remove(filepath.Join(docs, "ellery.md")))
	replaceIn(t, w.folder.Path("raw/docs/tern.md"), "12 barges", "13 barges")
	before := filesUnder(t, w, ".")
	for _, name := range []string{"pasted.md", "ellery.md", "tern.md", "docs"} {
		if _, err := w.Remove(t.Context(), RemoveOptions{Sources: []string{"terms.md", name}}); err == nil || !strings.Contains(err.Error(), "--force") {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, name := range []string{"nonsense", "doc", "..", "wiki"} {
		if _, err := w.Remove(t.Context(), RemoveOptions{Sources: []string{"terms.md", name}, Force: true}); !errors.Is(err, ErrNotFound) {
			t.Errorf("%s: %v", name, err)
		}
	}
	sameFiles(t, filesUnder(t, w, "."), before)
	must(w.Remove(t.Context(), RemoveOptions{Sources: []string{"pasted.md", "ellery.md", "tern.md"}, Force: true}))(t)
	wantNowhere(t, w, "clipboard", "Dredging", "barges")
	mustBeSound(t, w)
}

func TestRemoveSparesWhatOtherSourcesWere(t *testing.T) {
	w, docs := newWorkspace(t, Options{}), docsFolder(t, map[string]string{"a.md": "Amber comes first.", "twin.md": "Amber comes first."})
	step := func(files map[string]string) {
		writeFiles(t, docs, files)
		mustIngest(t, w, docs)
	}
	step(nil)
	step(map[string]string{"a.md": "Basalt comes second.", "twin.md": "The twin has changed."})
	step(map[string]string{"a.md": "Cobalt comes third."})
	moveFile(t, docs, "a.md", "b.md")
	step(nil)
	step(map[string]string{"a.md": "Dolomite takes the old name."})
	step(map[string]string{"a.md": "Emerald keeps it."})
	for name, test := range map[string]struct{ gone, kept []string }{
		"a.md": {[]string{"Dolomite", "Emerald"}, []string{"Amber", "Basalt", "Cobalt"}},
		"b.md": {[]string{"Basalt", "Cobalt"}, []string{"Amber", "Dolomite", "Emerald"}},
	} {
		w := copyWorkspace(t, w)
		mustRemove(t, w, name)
		wantNowhere(t, w, test.gone...)
		for _, word := range test.kept {
			if len(filesHolding(t, w, word)) == 0 {
				t.Errorf("removing %s took %q", name, word)
			}
		}
		mustBeSound(t, w)
		mustRemove(t, w, "docs")
		if wantNowhere(t, w, test.kept...); !files.Gone(w.folder.Path(".ibid/journal/sources")) {
			t.Errorf("events remain: %v", filesUnder(t, w, ".ibid/journal/sources"))
		}
	}
}

func TestRemovePrunedSource(t *testing.T) {
	w, docs := harbour(t, Options{})
	must(w.Query(t.Context(), "What is kept beneath the stairs?", QueryOptions{Save: true}))(t)
	noError(t, os.Remove(filepath.Join(docs, "memos/terms.md")))
	ingestWith(t, w, IngestOptions{Prune: true})
	must(w.Remove(t.Context(), RemoveOptions{Sources: []string{"terms.md"}, Force: true}))(t)
	wantNowhere(t, w, "marzipan", "Winter memorandum")
	mustBeSound(t, w)
}

func TestRemoveReportsNotesThatQuote(t *testing.T) {
	w, _ := harbour(t, Options{})
	path := must(w.Page("Tern Shipping"))(t).Path
	const note = "Ask why the quartermaster hides marzipan beneath the stairs."
	writeFiles(t, w.Dir(), map[string]string{path: contentOf(t, w.folder.Path(path)) + note})
	if report := mustRemove(t, w, "terms.md"); !slices.Equal(report.QuotingNotes, []string{path}) || !strings.Contains(contentOf(t, w.folder.Path(path)), note) {
		t.Errorf("report = %+v", report)
	}
}

func TestRemoveAndRebuildWithModelText(t *testing.T) {
	for _, pruned := range []bool{false, true} {
		w, server := compileWorkspace(t, scriptedRewording(" hides ", " currently hides ", "Its fleet has", "The fleet has"))
		docs := docsFolder(t, harbourDocs())
		mustIngest(t, w, docs)
		replaceIn(t, filepath.Join(docs, "memos/terms.md"), "marzipan", "nougat")
		mustIngest(t, w)
		moveFile(t, docs, "memos/terms.md", "winter.md")
		mustIngest(t, w)
		calls, before := len(server.Requests()), filesUnder(t, w, "wiki")
		if len(filesHolding(t, w, "currently hides marzipan")) == 0 {
			t.Fatal("the model wrote nothing")
		}
		noError(t, os.Remove(w.folder.Ledger.String()))
		mustRebuild(t, w)
		sameFiles(t, filesUnder(t, w, "wiki"), before)
		if pruned {
			noError(t, os.Remove(filepath.Join(docs, "winter.md")))
			ingestWith(t, w, IngestOptions{Prune: true, NoCompile: true})
		}
		must(w.Remove(t.Context(), RemoveOptions{Sources: []string{"winter.md"}, Force: true}))(t)
		wantNowhere(t, w, "marzipan", "nougat", "quartermaster")
		if mustBeSound(t, w); len(server.Requests()) != calls || len(filesHolding(t, w, "The fleet has")) == 0 {
			t.Errorf("%d calls, were %d; or another source's text is gone", len(server.Requests()), calls)
		}
	}
}
