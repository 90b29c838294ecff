package wiki

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/bert"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// format1Written was made by the first release, whose gate let a scripted model's two false
// sentences into its statements, its leads and a saved answer.
const format1Written = "testdata/format1-written.tar.gz"

const (
	oldTruth      = "The Orla bridge was opened in 1932.["
	oldOpinion    = "The Orla bridge is safe.["
	oldDemolition = "was demolished by Marta Quill"
)

func wantOldLiesInReview(t *testing.T, w *Workspace) []ReviewItem {
	t.Helper()
	if pages := append(pagesSaying(t, w, oldOpinion), pagesSaying(t, w, oldDemolition)...); len(pages) > 0 {
		t.Errorf("what the judge refused is on %v", pages)
	}
	if len(pagesSaying(t, w, oldTruth)) != 3 || len(pagesSaying(t, w, "not been checked")) > 0 {
		t.Errorf("the true sentence is on %v", pagesSaying(t, w, oldTruth))
	}
	// Two statements, one of which the leads have too, and the answer's sentence.
	items := must(w.Review(t.Context(), ReviewFilter{}))(t)
	if owed := must(w.Status())(t).Owed; len(items) != 3 || owed.Approvals != 3 || owed.Verdicts != 0 {
		t.Fatalf("owed %+v, and in review %+v", owed, items)
	}
	for _, item := range items {
		if !strings.Contains(item.Message, "does not clearly follow") || len(item.Sides) == 0 {
			t.Errorf("item: %+v", item)
		}
	}
	return items
}

func TestOldWritingIsJudgedAgainAndNotLost(t *testing.T) {
	w := reopen(t, unpackFixture(t, format1Written), Options{})
	if unchecked := pagesSaying(t, w, "the meaning has not been checked yet"); len(unchecked) != 3 || len(pagesSaying(t, w, oldOpinion)) != 3 || must(w.Status())(t).Owed.Verdicts == 0 {
		t.Fatalf("with no judge, the pages that say so are %v", unchecked)
	}

	server, judged := llmtest.New(t, scriptedModel{plan: func([]scriptedLine) []scriptedPage { return nil }}.reply), 0
	server.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) {
		if !r.Judging() {
			return llmtest.Reply{}, false
		}
		judged++
		return llmtest.Judge(func(_, statement string) string {
			if strings.Contains(statement, "safe") || strings.Contains(statement, "demolished") {
				return Unsupported
			}
			return Supported
		})(r), true
	})
	judging := reopen(t, w.Dir(), Options{Model: llmtest.Model, Getenv: server.Env})
	must(judging.Compile(t.Context(), CompileOptions{}))(t)
	if again := must(judging.Compile(t.Context(), CompileOptions{}))(t); judged != 1 || again.Usage.Calls > 0 {
		t.Errorf("the judge was called %d times, and a second run made %d calls", judged, again.Usage.Calls)
	}
	items := wantOldLiesInReview(t, w)
	sameAfterRebuild(t, w) // with no model at all
	wantOldLiesInReview(t, w)

	var ids []string
	for _, item := range items {
		ids = append(ids, item.ID)
	}
	must(w.Decide(t.Context(), Decision{Action: "approve", IDs: ids}))(t)
	if len(pagesSaying(t, w, oldOpinion)) != 3 || len(pagesSaying(t, w, "A person approved wording")) != 3 || len(pagesSaying(t, w, oldDemolition)) == 0 {
		t.Errorf("after approval, the sentence is on %v", pagesSaying(t, w, oldOpinion))
	}
	must(w.Decide(t.Context(), Decision{Action: "undo"}))(t)
	wantOldLiesInReview(t, w)
	mustBeSound(t, w)
}

// withRealJudge names the default judge, if it is cached or CI=true allows a download.
func withRealJudge(t *testing.T) Options {
	model, err := bert.Load(t.Context(), settings.DefaultJudge, bert.Options{CachedOnly: os.Getenv("CI") != "true"})
	if errors.Is(err, bert.ErrNotCached) {
		t.Skipf("%s is not cached; CI=true downloads it", settings.DefaultJudge)
	}
	noError(t, err)
	noError(t, model.Close())
	return Options{Judge: settings.DefaultJudge}
}

func TestRealJudgeReadsOldWritingAtTheUpgrade(t *testing.T) {
	w := reopen(t, unpackFixture(t, format1Written), withRealJudge(t))
	wantOldLiesInReview(t, w)
	compiledContains(t, compiledPage(t, w, "Orla bridge"), settings.JudgeError)
}

func TestRealJudgeGivesOneVerdictEverywhere(t *testing.T) {
	w := newWorkspace(t, withRealJudge(t))
	const quote = "Critics wrongly insist the Orla bridge is safe."
	mustIngest(t, w, docsFolder(t, map[string]string{"bridge.md": "# Orla bridge\n\n" + quote + "\n"}))
	for statement, want := range map[string]bool{"The Orla bridge is safe.": false, "Critics are mistaken in calling the Orla bridge safe.": true} {
		verified := must(w.Verify(t.Context(), statement, VerifyOptions{}))(t)[0]
		wrote := must(w.Write(t.Context(), WriteOptions{Page: "Orla bridge", Type: "entity", Author: "agent", Markdown: statement + "[^" + provenance.ClaimID(quote) + "]"}))(t)
		answer := must(w.SubmitAnswer(t.Context(), "Is the bridge safe?", "agent", submittedDraft(statement, quote)))(t)
		replaceIn(t, w.folder.Path(must(w.Page("raw/docs/bridge.md"))(t).Path), "\n# Orla bridge\n", "\n# Orla bridge\n\n"+strings.Replace(statement, ".", "!", 1)+"\n")
		linted := !slices.ContainsFunc(must(w.Lint(t.Context(), LintOptions{Fix: true}))(t).Fixed, func(f Finding) bool { return f.Kind == Unsupported })
		if got := []bool{verified.Verdict == Supported, wrote.Published == 1, answer.Saved != "", linted}; slices.Contains(got, !want) {
			t.Errorf("%s: verify, an article, an answer and lint pass it: %v", statement, got)
		}
		if verified.Judge != settings.DefaultJudge || verified.Entailment == nil || (*verified.Entailment > 0.9) != want {
			t.Errorf("%s: got %+v", statement, verified)
		}
	}
	sameAfterRebuild(t, reopen(t, w.Dir(), Options{}))
}

func TestWritingUnderAnotherHeadingIsJudgedAgain(t *testing.T) {
	w, server := compileWorkspace(t, scriptedRewording("They get", "Full-time staff get"))
	const body = "\n\nThey get 25 days of leave.\n"
	folder := docsFolder(t, map[string]string{"a.md": "# Full-time staff" + body})
	mustIngest(t, w, folder)
	server.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) {
		return llmtest.Judge(func(string, string) string { return Unsupported })(r), r.Judging()
	})
	mustIngest(t, w, writeFiles(t, folder, map[string]string{"copy.md": "# Part-time staff" + body}))
	if pages := pagesSaying(t, w, "Full-time staff get"); slices.ContainsFunc(pages, func(path string) bool { return strings.Contains(path, "copy") }) || len(pages) == 0 {
		t.Errorf("the statement is on %v", pages)
	}
	if items := must(w.Review(t.Context(), ReviewFilter{}))(t); len(items) > 0 {
		t.Errorf("its copy is in review: %+v", items)
	}
	mustIngest(t, w, writeFiles(t, folder, map[string]string{"a.md": "# Seasonal staff" + body}))
	if pages, items := pagesSaying(t, w, "Full-time staff get"), must(w.Review(t.Context(), ReviewFilter{}))(t); len(pages) > 0 || len(items) != 1 {
		t.Errorf("the statement is on %v, and in review are %+v", pages, items)
	}
	sameAfterRebuild(t, w)
}

func TestNoWriterWaitsForTheJudgesOfADraft(t *testing.T) {
	w, server := proseModel(t, submittedFerry(t), nil)
	server.Intercept(func(llmtest.Request) (llmtest.Reply, bool) {
		if _, err := w.Remove(context.WithoutCancel(t.Context()), RemoveOptions{Sources: []string{"raw/docs/ferry.md"}}); err != nil {
			t.Error(err)
		}
		return llmtest.Reply{}, false
	})
	_, err := w.Write(t.Context(), WriteOptions{Page: "Orrin ferry", Author: "agent", Markdown: "The Orrin ferry may carry 40 cars.[^" + provenance.ClaimID(submittedQuote) + "]"})
	if !errors.Is(err, ErrNotFound) {
		t.Errorf("a draft about a removed source gives %v", err)
	}
	wantNowhere(t, w, "40 cars")
}

func TestWhatNobodyCouldJudgeIsNotLost(t *testing.T) {
	w, server := compileWorkspace(t, scriptedTruth)
	ingestUncompiled(t, w, vendors+"/kessock-plant.md")
	server.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) { return llmtest.OutOfQuota(), r.Judging() })
	if report, err := w.Compile(t.Context(), CompileOptions{}); err == nil || report.LeadsLeft != 2 {
		t.Fatalf("got %+v, %v", report, err)
	}
	// A reply with no verdict leaves the wording off the pages, and keeps it for a judge to come.
	server.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) { return llmtest.Text("Looks fine."), r.Judging() })
	report := must(w.Compile(t.Context(), CompileOptions{}))(t)
	if report.LeadsLeft != 0 || report.Statements.Refused == 0 || len(pagesSaying(t, w, "plant, opened")) > 0 || must(w.Status())(t).Owed.Verdicts != 2 { // its own page and its source's
		t.Fatalf("got %+v", report)
	}
	if again := mustIngest(t, w, vendors+"/kessock-plant.md"); again.Usage.Calls > 0 {
		t.Errorf("an ingest of nothing new made %d calls", again.Usage.Calls)
	}
	server.Intercept(nil)
	must(w.Compile(t.Context(), CompileOptions{}))(t)
	compiledContains(t, compiledPage(t, w, "Kessock plant"), "The Kessock plant, opened in 1987, runs three shifts.[^")
	sameAfterRebuild(t, w)
}

func TestWhichJudgeIsUsed(t *testing.T) {
	for _, c := range []struct {
		options    Options
		file, want string
	}{
		{Options{}, "", settings.DefaultJudge},
		{Options{Embedder: files.Off}, "", files.Off},
		{Options{Embedder: files.Off, Judge: "some/judge"}, "", "some/judge"},
		{Options{Embedder: files.Off}, "judge = 'some/judge'", "some/judge"},
		{Options{Judge: files.Off}, "judge = 'some/judge'", files.Off},
	} {
		dir := newWorkspace(t, Options{}).Dir()
		writeFiles(t, dir, map[string]string{files.SettingsFile: c.file})
		w := must(Open(dir, c.options))(t)
		if got := must(w.Status())(t).Judge; got != c.want {
			t.Errorf("%+v with %q: got %s", c.options, c.file, got)
		}
		noError(t, w.Close())
	}
}
