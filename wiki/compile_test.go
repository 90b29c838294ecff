package wiki

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// compileWorkspace is a new workspace whose model is a scripted server.
func compileWorkspace(t *testing.T, model llmtest.Handler) (*Workspace, *llmtest.Server) {
	t.Helper()
	server := llmtest.New(t, model)
	return newWorkspace(t, Options{Model: llmtest.Model, Getenv: server.Env}), server
}

func ingestUncompiled(t *testing.T, w *Workspace, paths ...string) {
	t.Helper()
	must(w.Ingest(t.Context(), IngestOptions{Paths: paths, NoCompile: true}))(t)
}

func compiledPage(t *testing.T, w *Workspace, name string) string {
	t.Helper()
	return must(w.Page(name))(t).Markdown
}

func compiledContains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from\n%s", want, text)
		}
	}
}

// compileWord makes up a word from some numbers, so that no two sentences are about one matter.
func compileWord(numbers ...int) (word string) {
	for _, b := range []byte(files.Hash(fmt.Append(nil, numbers))[:4]) {
		word += string("bdfgklmnprstvzjh"[b%16]) + string("aeiou"[b%5])
	}
	return word
}

// compileBook makes chapters of distinct sentences, a few to a paragraph.
func compileBook(title string, chapters, sentences int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n", title)
	for c := 1; c <= chapters; c++ {
		fmt.Fprintf(&b, "\n## Chapter %d\n\n", c)
		for i := range sentences {
			fmt.Fprintf(&b, "The %s warehouse at berth %d stores %d crates of %s %s for the %s merchants of the %s harbour. ",
				title, c*1000+i, 10+i*7%90, compileWord(c, i, 1), compileWord(c, i, 2), compileWord(c, i, 3), compileWord(c, i, 4))
			if i%4 == 3 {
				b.WriteString("\n\n")
			}
		}
		b.WriteString("\n")
	}
	return b.String()
}

// compileReport is a compileBook whose headings are not chapters, so that planNames has it summed up whole.
func compileReport(title string, sections, sentences int) string {
	return strings.ReplaceAll(compileBook(title, sections, sentences), "## Chapter", "## Quay")
}

func mustCompile(t testing.TB, w *Workspace) *CompileReport {
	t.Helper()
	return must(w.Compile(t.Context(), CompileOptions{}))(t)
}

func tokensOf(u Usage) int { return u.PromptTokens + u.CompletionTokens }

// tasksOf returns the pages that a server was asked to write, from its nth call on.
func tasksOf(server *llmtest.Server, n int) (tasks []scriptedTask) {
	for _, r := range server.Requests()[n:] {
		if r.SchemaName == "article" {
			tasks = append(tasks, scriptedTaskOf(r))
		}
	}
	return tasks
}

func TestCompilePublishesTruthfulProse(t *testing.T) {
	w, server := compileWorkspace(t, scriptedTruth)
	report := mustIngest(t, w, vendors).Compiled
	if report.Statements.Accepted == 0 || len(report.Refusals) > 0 || report.Windows.Left > 0 || report.LeadUsage.Calls == 0 || report.Usage.Calls != len(server.Requests()) {
		t.Fatalf("report: %+v", report)
	}
	compiledContains(t, compiledPage(t, w, "Alder Packaging"),
		"Invoices from Alder Packaging are due net 30.[^",
		"Alder Packaging's liability is capped at $1,250,000 per year.[^", // the source's spelling
		"*(the sources disagree)*", "*Written by test-model", "> ")
	compiledContains(t, compiledPage(t, w, "Kessock plant"), "opened in 1987, runs three shifts.[^")
	compiledContains(t, string(must(os.ReadFile(w.folder.Path("log.md")))(t)), "compile | test-model", "completion tokens")

	written := 0
	for _, claim := range must(w.Claims(ClaimFilter{Page: "Alder Packaging"}))(t) {
		if claim.Author != llmtest.Model {
			continue
		}
		written++
		if detail := must(w.Claim(claim.ID))(t); detail.Text != claim.Text || len(detail.Context) == 0 || len(claim.Pages) == 0 {
			t.Errorf("claim %+v is shown as %+v", claim, detail)
		}
	}
	if written != 3 {
		t.Errorf("%d of the page's claims are the model's, want its three sentences", written)
	}
	if again := must(w.Compile(t.Context(), CompileOptions{}))(t); again.Usage.Calls > 0 || len(again.Pages) > 0 {
		t.Errorf("a second run did %+v", again)
	}
	if status := must(w.Status())(t); status.Pending > 0 {
		t.Errorf("still owed: %+v", status.Owed)
	}
}
