package wiki

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/upkeep"
)

const (
	savedQuestion = "How many cars does the Orrin ferry carry?"
	savedQuote    = "The Orrin ferry carries 40 cars across the sound."
	savedProse    = "Across the sound the Orrin ferry carries 40 cars."
	savedPath     = "wiki/answers/how-many-cars-does-the-orrin-ferry-carry.md"
)

// savedFerry saves a model's answer from docs/ferry.md. The workspace that it returns has no model.
func savedFerry(t *testing.T) (w *Workspace, docs string) {
	w, docs = newWorkspace(t, Options{}), docsFolder(t, map[string]string{"ferry.md": savedQuote + "\n", "mill.md": "The mill grinds barley.\n"})
	mustIngest(t, w, docs)
	asking, _ := proseModel(t, w, proseWriting(proseLine{"ferry", savedProse}))
	if a := must(asking.Query(t.Context(), savedQuestion, QueryOptions{Save: true}))(t); a.Saved != savedPath {
		t.Fatalf("got %+v", a)
	}
	return w, docs
}

func savedPageSays(t *testing.T, w *Workspace, wanted ...string) {
	t.Helper()
	content := filesUnder(t, w, "wiki")[savedPath]
	for _, text := range wanted {
		if absent, negated := strings.CutPrefix(text, "!"); strings.Contains(content, absent) == negated {
			t.Fatalf("want %q in\n%s", text, content)
		}
	}
}

func savedStaleCount(t *testing.T, w *Workspace) int {
	return len(must(catalog.Get(w.folder.Ledger, derive.StaleAnswers))(t))
}

func savedRename(t *testing.T, docs, from, to string) {
	if err := os.Rename(filepath.Join(docs, from), filepath.Join(docs, to)); err != nil {
		t.Fatal(err)
	}
}

func savedWithdraw(t *testing.T, w *Workspace, path string) {
	err := upkeep.Write(t.Context(), w.folder, "test", func(w *derive.Writer) error {
		s := must(catalog.Get(w.Ledger, func(c *catalog.Catalog) *provenance.Source { return c.Sources.At(path) }))(t)
		if err := w.ForgetAnswers([]*provenance.Source{s}); err != nil {
			return err
		}
		if err := w.Update(func(c *catalog.Catalog) { c.Remove(s) }); err != nil {
			return err
		}
		return w.Publish(t.Context())
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestSavedAnswerIsListedReplacedAndNeverEvidence(t *testing.T) {
	w, _ := savedFerry(t)
	savedPageSays(t, w, savedProse+"[^", savedQuote, "raw/docs/ferry.md", "test-model")
	if !strings.Contains(filesUnder(t, w, "wiki")["wiki/index.md"], "answers/how-many") || !strings.Contains(filesUnder(t, w, "log.md")["log.md"], "query | "+savedQuestion) {
		t.Error("the answer is not in the index and the log")
	}
	mustIngest(t, w)
	if hits := must(w.Search(t.Context(), savedProse, SearchOptions{}))(t); len(hits) != 1 || hits[0].Source != "raw/docs/ferry.md" {
		t.Errorf("got %+v", hits)
	}
	must(w.Query(t.Context(), "how many cars does the  Orrin ferry carry", QueryOptions{Save: true}))(t)
	savedPageSays(t, w, "> "+savedQuote, "!"+savedProse)
	if events, pages := filesUnder(t, w, ".ibid/journal/answers"), filesUnder(t, w, "wiki/answers"); len(events) != 1 || len(pages) != 1 {
		t.Errorf("got events %v and pages %v", events, pages)
	}
}

func TestSavedAnswerFollowsEditsAndRenamesAndGoesStale(t *testing.T) {
	w, docs := savedFerry(t)
	mustIngest(t, w, writeFiles(t, docs, map[string]string{"ferry.md": "It sails daily.\n\n" + strings.Replace(savedQuote, " cars", "\ncars", 1)}))
	savedPageSays(t, w, savedProse, "ferry.md#L3", "!Stale")
	for _, move := range [][2]string{{"ferry.md", "boat.md"}, {"boat.md", "ship.md"}} {
		savedRename(t, docs, move[0], move[1])
		mustIngest(t, w, docs)
		savedPageSays(t, w, savedProse, move[1]+"#L3", "!Stale")
	}

	mustIngest(t, w, writeFiles(t, docs, map[string]string{"ship.md": strings.Replace(savedQuote, "40", "55", 1)}))
	savedPageSays(t, w, "**Stale.**", "raw/docs/ship.md")
	if pages := pagesSaying(t, w, "40 cars"); len(pages) > 0 || savedStaleCount(t, w) != 1 {
		t.Errorf("the old wording is on %v, and %d answers are stale", pages, savedStaleCount(t, w))
	}

	mustIngest(t, w, writeFiles(t, docs, map[string]string{"ship.md": savedQuote}))
	if savedPageSays(t, w, savedProse, "!Stale"); savedStaleCount(t, w) != 0 {
		t.Error("the answer is still stale")
	}
}

func TestSavedAnswerDoesNotMoveToALookAlike(t *testing.T) {
	const terms = "# Terms\n\n## Orrin ferry\n\nThe fare is 4 euros.\n\n## Tarn bus\n\nThe fare is 4 euros.\n"
	w, docs := newWorkspace(t, Options{}), docsFolder(t, map[string]string{"terms.md": terms, "other.md": "The fare is 4 euros.\n"})
	mustIngest(t, w, docs)
	asking, _ := proseModel(t, w, proseWriting(proseLine{"fare", "The Orrin ferry fare is 4 euros."}))
	must(asking.Query(t.Context(), "What is the Orrin ferry fare?", QueryOptions{Save: true, Scope: Scope{Source: "docs/terms"}}))(t)
	mustIngest(t, w, writeFiles(t, docs, map[string]string{"terms.md": strings.Replace(terms, "4", "6", 1)}))
	if pages := pagesSaying(t, w, "ferry fare is 4"); len(pages) > 0 || savedStaleCount(t, w) != 1 {
		t.Errorf("the old fare is on %v", pages)
	}
}

func TestSavedAnswerShowsALaterConflictUntilItsSourceIsWithdrawn(t *testing.T) {
	w, docs := savedFerry(t)
	before := filesUnder(t, w, "wiki")[savedPath]
	mustIngest(t, w, writeFiles(t, docs, map[string]string{"news.md": strings.Replace(savedQuote, "40", "55", 1)}))
	savedPageSays(t, w, savedProse, "sources disagree", "55 cars")
	savedWithdraw(t, w, "raw/docs/news.md")
	if after := filesUnder(t, w, "wiki")[savedPath]; after != before {
		t.Errorf("got\n%s\nwant\n%s", after, before)
	}
}

func TestWithdrawnSourceLeavesSavedAnswersAndTheirJournal(t *testing.T) {
	w, docs := savedFerry(t)
	asking, _ := proseModel(t, w, proseWriting(proseLine{"ferry", savedProse}, proseLine{"mill", "Barley is what the mill grinds."}))
	both := must(asking.Query(t.Context(), "What of the ferry and the mill?", QueryOptions{Save: true}))(t).Saved
	mustIngest(t, w, writeFiles(t, docs, map[string]string{"ferry.md": "The ferry was sold.\n"})) // stale words go too
	savedWithdraw(t, w, "raw/docs/ferry.md")
	pages := filesUnder(t, w, "wiki/answers")
	if len(pages) != 1 || !strings.Contains(pages[both], "barley") || !strings.Contains(pages[both], "withdrawn") || strings.Contains(pages[both], "Stale") {
		t.Errorf("got %v", pages)
	}
	for path, content := range filesUnder(t, w, ".ibid/journal/answers") {
		if strings.Contains(content, "40 cars") || strings.Contains(content, "ferry.md") {
			t.Errorf("%s holds %s", path, content)
		}
	}
}

func TestSavedAnswersComeBackFromTheJournal(t *testing.T) {
	w, docs := savedFerry(t)
	clone := newWorkspace(t, Options{})
	writeFiles(t, clone.Dir(), filesUnder(t, w, ".ibid/journal/answers"))
	writeFiles(t, clone.Dir(), map[string]string{".ibid/journal/answers/00/torn.json": "{"})
	mustIngest(t, clone, docs)
	samePages(t, clone, w)
	if report := mustIngest(t, clone, docs); len(report.Pages) > 0 {
		t.Errorf("an idle ingest wrote %v", report.Pages)
	}
	if err := os.RemoveAll(clone.folder.Path(".ibid/journal/answers")); err != nil {
		t.Fatal(err)
	}
	if mustIngest(t, clone, docs); len(pagesSaying(t, clone, savedQuestion)) > 0 {
		t.Error("the page outlived its event")
	}
}

func TestSavedAnswerSeedsLikeQuestionsInScope(t *testing.T) {
	w, _ := savedFerry(t)
	for _, c := range []struct {
		question, source string
		seeds            int
	}{
		{"How many cars can the Orrin ferry carry today?", "", 1},
		{"Orrin ferry cars", "docs/ferry", 1},
		{"How many cars does the Tarn ferry carry?", "", 0},
		{"What does the mill grind?", "", 0},
		{savedQuestion, "docs/mill", 0},
	} {
		seeds := must(catalog.Get(w.folder.Ledger, func(all *catalog.Catalog) []uint32 {
			within := all.Within(must(files.Scope{Source: c.source}.Filter(all.Sources))(t))
			return slices.DeleteFunc(all.Answers.Seeds(c.question), func(chunk uint32) bool { return !within.Allows(chunk) })
		}))(t)
		if len(seeds) != c.seeds {
			t.Errorf("%+v: got %v", c, seeds)
		}
	}
}

func TestHeldProseIsSavedAsItsQuotes(t *testing.T) {
	w, _ := savedFerry(t)
	writeFiles(t, w.Dir(), map[string]string{files.SettingsFile: "format = 1\n[review]\nhold = true\n"})
	asking, _ := proseModel(t, w, proseWriting(proseLine{"ferry", savedProse}))
	must(asking.Query(t.Context(), savedQuestion, QueryOptions{Save: true}))(t)
	savedPageSays(t, w, "> "+savedQuote, "!"+savedProse)
}
