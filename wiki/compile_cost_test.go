package wiki

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// compileSettings opens a workspace again with some lines as its ibid.toml.
func compileSettings(t *testing.T, w *Workspace, lines string) *Workspace {
	t.Helper()
	writeFiles(t, w.Dir(), map[string]string{files.SettingsFile: lines + "\n"})
	return reopen(t, w.Dir(), optionsOf(w))
}

func TestCompileCostIsBoundedByTheSource(t *testing.T) {
	var terse, chinese string
	for i := range 60 {
		terse += compileWord(i) + " stores it.\n\n"
		chinese += fmt.Sprintf("青松物流在%c%c倉庫存放了%d箱茶葉，供%c%c的商人使用。", '山'+i, '水'+i, i+5, '木'+i, '火'+i)
	}
	// They share a workspace, and no text: what was read in one source is free in the next.
	sources := []struct{ name, text string }{
		{"short", "The Tern warehouse stores 12 crates of barley.\n"},
		{"long", compileReport("Tern", 2, 24)},
		{"terse", terse},
		{"Chinese", chinese},
	}
	// Every sentence is wrong, so each call is followed by the largest repair.
	costly := llmtest.WithContext(4096, scriptedRewording(" stores ", " stores 9", "存放了", "存放了9"))
	w, server := compileWorkspace(t, costly)
	for _, source := range sources {
		name, text := source.name, source.text
		must(w.Ingest(t.Context(), IngestOptions{Files: []File{{Name: name + ".md", Data: []byte(text)}}, NoCompile: true}))(t)
		report := must(w.Compile(t.Context(), CompileOptions{Source: name + ".md"}))(t)
		planning, writing := tokensOf(report.Usage)-tokensOf(report.LeadUsage), tokensOf(report.LeadUsage)
		if size := llm.EstimateTokens(text); planning > 2*size+500 || writing > 6*size+200*len(report.Refusals)+1500 || report.Windows.Read == 0 || report.Windows.Left+report.LeadsLeft > 0 {
			t.Errorf("%s: %d tokens to plan and %d to write from %d; passages %+v, %d pages left", name, planning, writing, size, report.Windows, report.LeadsLeft)
		}
	}
	for _, r := range server.Requests() {
		if size := llm.EstimateTokens(r.Prompt()) + r.MaxTokens; size > 4096*19/20 {
			t.Fatalf("a call needs %d tokens of context", size)
		}
	}
}

func TestCompileSizesItsPromptsToTheContext(t *testing.T) {
	folder := docsFolder(t, map[string]string{"port.md": compileReport("Tern", 4, 35)})
	writeFirst := func(task scriptedTask) scriptedArticle { return scriptedLead(task.Fresh[0].saying(task.Fresh[0].Text)) }
	calls, longest := map[int]int{}, map[int]int{}
	for _, context := range []int{4096, 200_000} {
		w, server := compileWorkspace(t, llmtest.WithContext(context, scriptedModel{write: writeFirst}.reply))
		server.SetContext(context)
		report := mustIngest(t, w, folder).Compiled
		shown := 0
		for _, task := range tasksOf(server, 0) {
			shown += len(task.Fresh)
		}
		if report.Windows.Left+report.LeadsLeft > 0 || report.Statements.Accepted == 0 || shown != 140 {
			t.Errorf("context %d: the writer was shown %d sentences; %+v", context, shown, report)
		}
		for _, r := range server.Requests() {
			size := llm.EstimateTokens(r.Prompt())
			if longest[context] = max(longest[context], size); size+r.MaxTokens > context {
				t.Errorf("context %d: a call needs %d", context, size+r.MaxTokens)
			}
			if !r.Judging() {
				calls[context]++
			}
		}
		if again := mustCompile(t, compileSettings(t, w, "context_tokens = 32000")); again.Usage.Calls > 0 {
			t.Errorf("%d calls after the context changed", again.Usage.Calls)
		}
	}
	if calls[200_000] != 2 || calls[4096] < 6 || longest[200_000] < 4096 {
		t.Errorf("by context, the calls are %v and the longest prompts %v", calls, longest)
	}
}

// writeSome rewords every third fresh sentence, as a summary might.
var writeSome = writeEach(func(line scriptedLine) []string {
	if line.Number%3 != 1 {
		return nil
	}
	return []string{line.saying(strings.Replace(line.Text, " stores ", " currently stores ", 1))}
})

func wantEstimate(t *testing.T, estimate *CompileEstimate, spent int) {
	t.Helper()
	if priced := tokensOf(estimate.Usage); spent > 2*priced || priced > 2*spent {
		t.Errorf("%d tokens were spent, against an estimate of %+v", spent, estimate)
	}
}

func TestCompileABookByScopeAndBudget(t *testing.T) {
	w, server := compileWorkspace(t, scriptedModel{write: writeSome}.reply)
	server.SetContext(16_000)
	w = compileSettings(t, w, "context_tokens = 16000")
	ingestUncompiled(t, w, docsFolder(t, map[string]string{"port.md": compileBook("Tern", 10, 42), "other.md": "Birch Freight stores 40 pallets.\n"}))
	before := filesUnder(t, w, ".")
	estimate := must(w.Compile(t.Context(), CompileOptions{DryRun: true}))(t).Estimate
	if len(server.Requests()) > 0 || !maps.Equal(before, filesUnder(t, w, ".")) || estimate.Seconds == 0 || estimate.Leads == 0 {
		t.Fatalf("the dry run made %d calls or changed a file; estimate %+v", len(server.Requests()), estimate)
	}

	spent := tokensOf(must(w.Compile(t.Context(), CompileOptions{Section: "CHAPTER 1"}))(t).Usage)
	for _, r := range server.Requests() {
		if strings.Contains(r.User, "berth 2") || strings.Contains(r.User, "berth 10000") || strings.Contains(r.User, "pallets") {
			t.Errorf("a prompt goes beyond chapter 1:\n%s", r.User)
		}
	}
	if tasks := tasksOf(server, 0); len(tasks) != 1 || !strings.Contains(tasks[0].Title, "Chapter 1") {
		t.Errorf("one chapter paid for %d pages", len(tasks))
	}
	if _, err := w.Compile(t.Context(), CompileOptions{Section: "chapter 13"}); !errors.Is(err, ErrNotFound) {
		t.Errorf("a missing section gives %v", err)
	}

	for _, budget := range []int{8000, 20_000} { // which end while planning, and while writing
		part := must(w.Compile(t.Context(), CompileOptions{Source: "docs/port.md", Budget: budget}))(t)
		if tokensOf(part.Usage) == 0 || tokensOf(part.Usage) > budget || part.Stopped != StoppedByBudget || part.Windows.Left+1 != must(w.Status())(t).Owed.Windows {
			t.Errorf("with a budget of %d: %+v", budget, part)
		}
		spent += tokensOf(part.Usage)
	}
	rest := mustCompile(t, w)
	if wantEstimate(t, estimate, spent+tokensOf(rest.Usage)); must(w.Status())(t).Pending > 0 {
		t.Errorf("still owed: %+v", must(w.Status())(t).Owed)
	}

	// Each chapter is summed up once, and then the book from what those summaries cite.
	tasks := slices.DeleteFunc(tasksOf(server, 0), func(task scriptedTask) bool { return task.find("pallets").Number > 0 })
	titles := lists.Map(tasks, func(task scriptedTask) string { return task.Title })
	if first := slices.Index(titles, "Tern"); first != 10 || len(lists.Sorted(titles)) != 11 {
		t.Fatalf("the pages were written in the order %q", titles)
	}
	var summaries string
	for _, title := range titles[:10] {
		summaries += compiledPage(t, w, title)
	}
	for _, line := range tasks[10].Evidence {
		compiledContains(t, summaries, strings.Replace(line.Text, " stores ", " currently stores ", 1))
	}
	compiledContains(t, compiledPage(t, w, "port.md"), "berth 1000 currently stores", "*Written by test-model")
	sameAfterRebuild(t, w)
}

func TestCompileEstimatesASetOfDocuments(t *testing.T) {
	documents := map[string]string{}
	for i := range 5 {
		documents[fmt.Sprint(i, ".md")] = strings.ReplaceAll(compileReport(firmName(i), 2, 14), "The "+firmName(i), "In "+firmName(i%3)+", the "+compileWord(i))
	}
	folder := docsFolder(t, documents)
	for _, context := range []int{4096, 200_000} {
		w, _ := compileWorkspace(t, scriptedModel{plan: planFirms, write: writeSome}.reply)
		w = compileSettings(t, w, fmt.Sprint("context_tokens = ", context))
		ingestUncompiled(t, w, folder)
		estimate := must(w.Compile(t.Context(), CompileOptions{DryRun: true}))(t).Estimate
		wantEstimate(t, estimate, tokensOf(mustCompile(t, w).Usage))
		if after := must(w.Compile(t.Context(), CompileOptions{DryRun: true}))(t).Estimate; after.Usage.Calls > 0 {
			t.Errorf("with nothing owed, the estimate is %+v", after)
		}
	}
}
