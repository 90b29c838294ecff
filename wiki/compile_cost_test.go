package wiki

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

var compileBerthOne = regexp.MustCompile(`\] The Tern warehouse at berth 1\d{3} `)

// compileSettings opens a workspace again with some lines as its ibid.toml.
func compileSettings(t *testing.T, w *Workspace, lines string) *Workspace {
	t.Helper()
	writeFiles(t, w.Dir(), map[string]string{files.SettingsFile: lines + "\n"})
	return reopen(t, w.Dir(), optionsOf(w))
}

func TestCompileCostIsBoundedByTheSource(t *testing.T) {
	var terse, chinese string
	for i := range 150 {
		terse += compileWord(i) + " stores it.\n\n"
		chinese += fmt.Sprintf("青松物流在%c%c倉庫存放了%d箱茶葉，供%c%c的商人使用。", '山'+i, '水'+i, i+5, '木'+i, '火'+i)
	}
	// They share a workspace, and no text: what was read in one source is free in the next.
	sources := []struct{ name, text string }{
		{"short", "The Tern warehouse stores 12 crates of barley.\n"},
		{"long", compileBook("Tern", 4, 40)},
		{"medium", compileBook("Skua", 1, 40)},
		{"terse", terse},
		{"Chinese", chinese},
	}
	// Every statement is wrong, so each call is followed by the largest repair.
	costly := llmtest.WithContext(4096, scriptedRewording(" stores ", " stores 9", "存放了", "存放了9"))
	for _, pages := range []int{2, 300} {
		w, server := compileWorkspace(t, costly)
		others := map[string]string{}
		for i := range pages {
			others[fmt.Sprintf("o%d.md", i)] = fmt.Sprintf("# Depot %d\n\nThe Tern warehouse stores crates of %s %s for the %s merchants.\n", i, compileWord(i), compileWord(i, 1), compileWord(i, 2))
		}
		ingestUncompiled(t, w, docsFolder(t, others))
		for _, source := range sources {
			name, text := source.name, source.text
			must(w.Ingest(t.Context(), IngestOptions{Files: []File{{Name: name + ".md", Data: []byte(text)}}, NoCompile: true}))(t)
			report := must(w.Compile(t.Context(), CompileOptions{Source: name + ".md"}))(t)
			spent := report.Usage.PromptTokens + report.Usage.CompletionTokens - report.LeadUsage.PromptTokens - report.LeadUsage.CompletionTokens
			if size := llm.EstimateTokens(text); spent > 4*size+1500 || report.Windows.Read == 0 || report.Windows.Left > 0 {
				t.Errorf("%s among %d pages: %d tokens to read %d; windows %+v", name, pages, spent, size, report.Windows)
			}
		}
		for _, r := range server.Requests() {
			if size := llm.EstimateTokens(r.Prompt()) + r.MaxTokens; size > 4096*9/10 {
				t.Fatalf("a call needs %d tokens of context", size)
			}
		}
	}
}

func TestCompileUsesALargerContextAndReadsNothingTwice(t *testing.T) {
	folder := docsFolder(t, map[string]string{"port.md": compileBook("Tern", 4, 50)})
	calls := func(w *Workspace) int {
		report := mustIngest(t, w, folder).Compiled
		return report.Usage.Calls - report.LeadUsage.Calls
	}
	small, _ := compileWorkspace(t, scriptedTruth)
	large, _ := compileWorkspace(t, scriptedTruth)
	if few, many := calls(compileSettings(t, large, "context_tokens = 32000")), calls(small); few*2 > many {
		t.Errorf("%d calls in a large context and %d in a small one", few, many)
	}
	if again := calls(compileSettings(t, small, "context_tokens = 32000")); again > 0 {
		t.Errorf("%d calls after the context changed", again)
	}
}

func TestCompileScopeBudgetAndDryRun(t *testing.T) {
	w, server := compileWorkspace(t, scriptedTruth)
	ingestUncompiled(t, w, docsFolder(t, map[string]string{"port.md": compileBook("Tern", 12, 42)}))
	before := filesUnder(t, w, ".")
	estimate := must(w.Compile(t.Context(), CompileOptions{DryRun: true}))(t).Estimate
	if len(server.Requests()) > 0 || !maps.Equal(before, filesUnder(t, w, ".")) || estimate.Seconds == 0 || estimate.Leads == 0 {
		t.Fatalf("the dry run made %d calls or changed a file; estimate %+v", len(server.Requests()), estimate)
	}

	total := must(w.Compile(t.Context(), CompileOptions{Section: "CHAPTER 1"}))(t).Usage
	for _, r := range server.Requests() {
		if r.SchemaName == "statements" && strings.Count(r.User, "\n[") != len(compileBerthOne.FindAllString(r.User, -1)) {
			t.Errorf("a prompt goes beyond chapter 1:\n%s", r.User)
		}
	}
	if strings.Contains(compiledPage(t, w, "port.md"), "Written by") {
		t.Error("one chapter paid for the whole book's lead")
	}
	if _, err := w.Compile(t.Context(), CompileOptions{Section: "chapter 13"}); !errors.Is(err, ErrNotFound) {
		t.Errorf("a missing section gives %v", err)
	}

	const budget = 7000
	part := must(w.Compile(t.Context(), CompileOptions{Budget: budget}))(t)
	if spent := part.Usage.PromptTokens + part.Usage.CompletionTokens; spent == 0 || spent > budget || part.Stopped != StoppedByBudget || part.Windows.Left != must(w.Status())(t).Owed.Windows {
		t.Errorf("with a budget of %d: %+v", budget, part)
	}
	rest := must(w.Compile(t.Context(), CompileOptions{}))(t)
	spent := total.PromptTokens + part.Usage.PromptTokens + rest.Usage.PromptTokens
	if rest.Windows.Left+rest.LeadsLeft > 0 || spent > estimate.Usage.PromptTokens*5/4 || spent < estimate.Usage.PromptTokens*3/4 {
		t.Errorf("%d prompt tokens against an estimate of %d; left %+v", spent, estimate.Usage.PromptTokens, rest.Windows)
	}
	for _, name := range []string{"port.md", "Chapter 7"} { // the summary tree
		compiledContains(t, compiledPage(t, w, name), "currently stores", "*Written by test-model")
	}
}

func TestCompileSurvivesFaults(t *testing.T) {
	folder := docsFolder(t, map[string]string{"port.md": compileBook("Tern", 2, 40)})
	wrapped := func(wrap func(llmtest.Reply) llmtest.Reply) llmtest.Handler {
		return func(r llmtest.Request) llmtest.Reply { return wrap(scriptedTruth(r)) }
	}
	whenLong := func(reply llmtest.Reply) llmtest.Handler {
		return func(r llmtest.Request) llmtest.Reply {
			if strings.Contains(r.User, "\n[11] ") {
				return reply
			}
			return scriptedTruth(r)
		}
	}
	for name, c := range map[string]struct {
		model llmtest.Handler
		first []llmtest.Reply
	}{
		"throttled, then failing": {scriptedTruth, []llmtest.Reply{llmtest.RateLimited(0), llmtest.ServerError(), llmtest.Empty()}},
		"fenced":                  {model: wrapped(llmtest.Fenced)},
		"thinking":                {model: wrapped(llmtest.Thinking)},
		"no schemas":              {model: llmtest.WithoutSchemas(scriptedTruth)},
		"cut off":                 {model: whenLong(llmtest.CutOff(llmtest.JSON(scriptedLead("Half of it."))))},
		"garbled":                 {model: whenLong(llmtest.Text("I would rather not."))},
		"small context":           {model: llmtest.WithContext(1700, scriptedTruth)},
	} {
		t.Run(name, func(t *testing.T) {
			w, server := compileWorkspace(t, c.model)
			server.Queue(c.first...)
			if r := mustIngest(t, w, folder).Compiled; r.Windows.Left+r.LeadsLeft > 0 || r.Statements.Accepted == 0 || r.Stopped != "" {
				t.Errorf("report: %+v", r)
			}
		})
	}
}

func TestCompileStopsInOneLineAndKeepsTheSources(t *testing.T) {
	const key = "sk-test-0123456789abcdef"
	folder := docsFolder(t, map[string]string{"port.md": compileBook("Tern", 3, 30)})
	for name, reply := range map[string]llmtest.Reply{
		"wrong key": llmtest.WrongKey(key), "unknown model": llmtest.UnknownModel(), "no quota": llmtest.OutOfQuota(),
		"always failing": llmtest.ServerError(), "never usable": llmtest.Text("Your key is " + key),
	} {
		t.Run(name, func(t *testing.T) {
			server := llmtest.New(t, llmtest.Always(reply))
			var notices []string
			w := newWorkspace(t, Options{Model: llmtest.Model, Notice: func(line string) { notices = append(notices, line) }, Getenv: func(name string) string {
				if name == "OPENAI_API_KEY" {
					return key
				}
				return server.Env(name)
			}})
			report := mustIngest(t, w, folder)
			if status := must(w.Status())(t); report.Compiled.Stopped == "" || status.Sources != 1 || status.Owed.Windows != report.Compiled.Windows.Left || status.Pending == 0 {
				t.Errorf("report %+v, status %+v", report.Compiled, status)
			}
			_, err := w.Compile(t.Context(), CompileOptions{})
			if err == nil || errors.Is(err, ErrInvalid) || strings.Contains(err.Error(), "\n") || len(server.Requests()) > 100 {
				t.Fatalf("after %d calls: %v", len(server.Requests()), err)
			}
			if all := fmt.Sprint(filesUnder(t, w, "."), notices, err); strings.Contains(all, key) {
				t.Error("the key reached a file or a message")
			}
		})
	}
}

func TestCompileLeavesABadWindowAndReadsTheRest(t *testing.T) {
	w, _ := compileWorkspace(t, func(r llmtest.Request) llmtest.Reply {
		if r.SchemaName == "statements" && strings.Contains(r.User, "] The Tern warehouse at berth 2003 ") {
			return llmtest.Empty()
		}
		return scriptedTruth(r)
	})
	report := mustIngest(t, w, docsFolder(t, map[string]string{"port.md": compileBook("Tern", 3, 40)})).Compiled
	if got := report.Windows; got.Failed != 1 || got.Left != 1 || got.Read < 5 {
		t.Errorf("windows: %+v", got)
	}
}

func TestCompileResumesAfterAnInterrupt(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	var calls atomic.Int32
	w, server := compileWorkspace(t, func(r llmtest.Request) llmtest.Reply {
		if calls.Add(1) == 5 {
			interrupt()
			return llmtest.Hang()
		}
		return scriptedTruth(r)
	})
	w = compileSettings(t, w, "parallel = 3")
	folder := docsFolder(t, map[string]string{"port.md": compileBook("Tern", 5, 40)})
	ingestUncompiled(t, w, folder)
	first, err := w.Compile(ctx, CompileOptions{})
	if !errors.Is(err, context.Canceled) || first.Windows.Read == 0 {
		t.Fatalf("%+v, %v", first, err)
	}
	compiledContains(t, string(must(os.ReadFile(w.folder.Path("log.md")))(t)), "compile | test-model")
	second := must(w.Compile(t.Context(), CompileOptions{}))(t)
	clean := newWorkspace(t, Options{Model: llmtest.Model, Getenv: server.Env})
	if whole := mustIngest(t, clean, folder).Compiled; first.Windows.Read+second.Windows.Read != whole.Windows.Read {
		t.Errorf("read %d windows and then %d, of %d", first.Windows.Read, second.Windows.Read, whole.Windows.Read)
	}
}

func TestCompileShowsTheSchemaAndWhatNeighboursLocate(t *testing.T) {
	server := llmtest.New(t, scriptedTruth)
	folder := docsFolder(t, map[string]string{
		"a.md": "# Cold chain\n\nchilled cartons must stay below four degrees during every delivery.\n",
		"b.md": "drivers say chilled cartons rarely stay below four degrees during a delivery, whatever the PO says.\n",
	})
	for embedder, located := range map[string]bool{"openai:vectors": true, files.Off: false} {
		w := newWorkspace(t, Options{Model: llmtest.Model, Embedder: embedder, Getenv: server.Env})
		writeFiles(t, w.Dir(), map[string]string{"SCHEMA.md": "# Schema\n\n## Emphasis\n\nStress temperatures.\n\n## Glossary\n\n- Purchase order: PO\n- Bill of lading: waybill\n"})
		ingestUncompiled(t, w, folder)
		asked := len(server.Requests())
		must(w.Compile(t.Context(), CompileOptions{Source: "docs/b.md"}))(t)
		prompt := server.Requests()[asked].User
		if compiledContains(t, prompt, "Stress temperatures.", "Purchase order: PO"); strings.Contains(prompt, "waybill") || strings.Contains(prompt, "(A) chilled cartons must") != located {
			t.Errorf("with the embedder %s:\n%s", embedder, prompt)
		}
	}
}
