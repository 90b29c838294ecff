package wiki

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

func TestCheckFindsEachKindOfDamageAndItsCureWorks(t *testing.T) {
	server := llmtest.New(t, nil)
	sound, docs := harbour(t, embeddingAt(server))
	replaceIn(t, filepath.Join(docs, "tern.md"), "12 barges", "14 barges")
	annotate(t, sound, "Tern Shipping", "one")
	mustIngest(t, sound)
	mustRebuild(t, sound)
	mustBeSound(t, sound)
	page := must(sound.Page("Port Ellery"))(t).Path
	first := func(folder string) string { return slices.Min(slices.Collect(maps.Keys(filesUnder(t, sound, folder)))) }
	vectors := sound.folder.Vectors().Name

	type damage func(t *testing.T, w *Workspace)
	remove := func(path string) damage {
		return func(t *testing.T, w *Workspace) { noError(t, os.RemoveAll(w.folder.Path(path))) }
	}
	alter := func(path string, change func(string) string) damage {
		return func(t *testing.T, w *Workspace) {
			old, _ := os.ReadFile(w.folder.Path(path))
			writeFiles(t, w.Dir(), map[string]string{path: change(string(old))})
		}
	}
	replace := func(path, old, replacement string) damage {
		return alter(path, func(text string) string { return strings.ReplaceAll(text, old, replacement) })
	}
	cut := func(path string, size int) damage {
		return alter(path, func(text string) string { return text[:size] })
	}
	for _, test := range []struct {
		name, kind string
		deep       bool
		damage     damage
		// first is what the cure asks of a person before the rebuild.
		first damage
	}{
		{name: "no ledger", kind: "ledger-missing", damage: remove(".ibid/ledger")},
		{name: "empty ledger", kind: "ledger-damaged", damage: cut(".ibid/ledger", 0)},
		{name: "ledger of one page", kind: "ledger-damaged", damage: cut(".ibid/ledger", 4096)},
		{name: "truncated ledger", kind: "ledger-damaged", damage: cut(".ibid/ledger", 5*4096)},
		{name: "zeroed ledger", kind: "ledger-damaged", damage: alter(".ibid/ledger", func(text string) string {
			return text[:2*os.Getpagesize()] + strings.Repeat("\x00", len(text)-2*os.Getpagesize())
		})},
		{name: "altered text in the ledger", kind: "ledger-damaged", deep: true, damage: replace(".ibid/ledger", "$40,000", "$49,000")},
		{name: "torn event", kind: "journal-damaged", damage: cut(first(".ibid/journal/roots"), 9), first: remove(first(".ibid/journal/roots"))},
		{name: "lost events", kind: "journal-differs", damage: remove(".ibid/journal/sources")},
		{name: "altered history", kind: "history-damaged", deep: true, damage: cut(first(files.HistoryFolder), 9), first: remove(files.HistoryFolder)},
		{name: "truncated vectors", kind: "vectors-damaged", damage: alter(vectors+"/vectors", func(text string) string { return text[:len(text)-99] })},
		{name: "truncated keys", kind: "vectors-damaged", damage: cut(vectors+"/keys", 11)},
		{name: "no vectors", kind: "vectors-damaged", damage: remove(".ibid/vectors")},
		{name: "garbled vectors", kind: "vectors-damaged", deep: true, damage: alter(vectors+"/vectors", func(text string) string { return text[:len(text)-8] + "\xff\xff\xff\xff\xff\xff\xff\xff" })},
		{name: "lost source", kind: "source-missing", damage: remove("raw/docs/tern.md")},
		{name: "no raw", kind: "source-missing", damage: remove("raw")},
		{name: "changed source", kind: "source-changed", damage: replace("raw/docs/ellery.md", "north", "south"), first: remove("raw/docs/ellery.md")},
		{name: "dropped file", kind: "source-unread", damage: alter("raw/x.md", func(string) string { return "Dropped in." }), first: remove("raw/x.md")},
		{name: "lost page", kind: "page-missing", damage: remove(page)},
		{name: "empty index", kind: "page-missing", damage: cut("wiki/index.md", 0)},
		{name: "no pages", kind: "page-missing", damage: remove("wiki")},
		{name: "torn page", kind: "page-edited", damage: cut(page, 60)},
		{name: "edited index", kind: "page-edited", damage: replace("wiki/index.md", "# Index", "# Start")},
		{name: "stray page", kind: "page-stray", damage: alter("wiki/entities/x.md", func(string) string { return pagefile.File{Key: "x", Type: "entity", Body: "# X\n"}.String() })},
		{name: "conflict", kind: "page-conflicted", damage: replace(page, "\n# Port Ellery\n", "\n<<<<<<< HEAD\n# Port Ellery\n=======\n# Ellery\n>>>>>>> theirs\n")},
		{name: "old page", kind: "page-stale", deep: true, damage: alter(page, func(text string) string {
			old := pagefile.Parse(text)
			old.Body = "# Port Ellery\n"
			return old.String()
		})},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := copyWorkspace(t, sound)
			test.damage(t, w)
			before := filesUnder(t, w, ".")
			problems := must(w.Check(t.Context(), CheckOptions{Deep: test.deep}))(t).Problems
			if len(problems) == 0 || problems[0].Kind != test.kind || problems[0].Message == "" || problems[0].Cure == "" {
				t.Fatalf("problems = %+v, want %s", problems, test.kind)
			}
			sameFiles(t, filesUnder(t, w, "."), before)
			if test.first != nil {
				test.first(t, w)
			}
			embedded := textsEmbedded(server)
			mustRebuild(t, w)
			if again := textsEmbedded(server) > embedded; again != (test.kind == "vectors-damaged") {
				t.Errorf("embedded again: %v", again)
			}
			wantEmbedded(t, w, 0)
			mustBeSound(t, w)
			sameWiki(t, w, sound)
		})
	}
}

func TestAnyLedgerCanBeCheckedAndRebuilt(t *testing.T) {
	sound, _ := harbour(t, Options{})
	random := rand.New(rand.NewPCG(3, 4))
	size := os.Getpagesize()
	pages := len(bytes.TrimRight([]byte(contentOf(t, sound.folder.Ledger.String())), "\x00")) / size
	for page := range pages {
		w := copyWorkspace(t, sound)
		data := []byte(contentOf(t, w.folder.Ledger.String()))
		for at := page*size + random.IntN(2)*random.IntN(200); at < (page+1)*size; at++ {
			data[at] = byte(random.Uint32())
		}
		noError(t, os.WriteFile(w.folder.Ledger.String(), data, 0o644))
		must(w.Check(t.Context(), CheckOptions{Deep: true}))(t)
		mustRebuild(t, w)
		sameWiki(t, w, sound)
	}
}

func TestTruncatedVectorsAreFilledInByIngest(t *testing.T) {
	w, _ := harbour(t, embeddingAt(llmtest.New(t, nil)))
	clean, file := copyWorkspace(t, w), filepath.Join(w.folder.Path(w.folder.Vectors().Name), "vectors")
	for _, size := range []int{len(contentOf(t, file)) - 1, 40, 7, 0} {
		noError(t, os.Truncate(file, int64(size)))
		if hits := must(w.Search(t.Context(), "dredging", SearchOptions{}))(t); len(hits) == 0 || must(w.Status())(t).Pending == 0 {
			t.Errorf("at %d bytes: no hits, or nothing owed", size)
		}
		mustIngest(t, w)
		wantEmbedded(t, w, 0)
		mustBeSound(t, w)
		sameWiki(t, w, clean)
	}
}
