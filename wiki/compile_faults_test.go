package wiki

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

func TestCompileSurvivesFaults(t *testing.T) {
	folder := docsFolder(t, map[string]string{"port.md": compileReport("Tern", 2, 16)})
	wrapped := func(wrap func(llmtest.Reply) llmtest.Reply) llmtest.Handler {
		return func(r llmtest.Request) llmtest.Reply { return wrap(scriptedTruth(r)) }
	}
	whenLong := func(reply llmtest.Reply) llmtest.Handler {
		return func(r llmtest.Request) llmtest.Reply {
			if strings.Count(r.User, "berth") > 16 {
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
			if r := mustIngest(t, w, folder).Compiled; r.Windows.Left+r.LeadsLeft > 0 || r.Statements.Accepted != 32 || r.Stopped != "" {
				t.Errorf("report: %+v", r)
			}
		})
	}
}

func TestCompileStopsInOneLineAndKeepsTheSources(t *testing.T) {
	const key = "sk-test-0123456789abcdef"
	folder := docsFolder(t, map[string]string{"port.md": compileReport("Tern", 3, 30)})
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

func TestCompileLeavesWhatFailsAndDoesTheRest(t *testing.T) {
	folder := docsFolder(t, map[string]string{"port.md": compileReport("Tern", 2, 24), "a.md": "Birch Freight stores 40 pallets.\n"})
	for call, words := range map[string]string{"plan": "berth 2003 ", "article": "Page:\nBirch Freight"} {
		var broken atomic.Bool
		broken.Store(true)
		w, server := compileWorkspace(t, func(r llmtest.Request) llmtest.Reply {
			if broken.Load() && r.SchemaName == call && strings.Contains(r.User, words) {
				return llmtest.Empty()
			}
			return scriptedTruth(r)
		})
		server.SetContext(200_000) // so that all is in one window
		first := mustIngest(t, w, folder).Compiled
		if got := first.Windows; got.Failed+first.LeadsFailed != 1 || got.Left+first.LeadsLeft != 1 || first.Statements.Accepted < 30 {
			t.Errorf("with one %s failing: %+v", call, first)
		}
		broken.Store(false)
		if second := mustCompile(t, w); second.Windows.Read != first.Windows.Failed || len(second.Articles) != 1 || must(w.Status())(t).Pending > 0 {
			t.Errorf("after one %s failed: %+v", call, second)
		}
	}
}

func TestCompileResumesAfterAnInterrupt(t *testing.T) {
	folder := docsFolder(t, map[string]string{"a.md": compileReport("Tern", 1, 12), "b.md": "The quay stores 40 pallets.\n"})
	clean, _ := compileWorkspace(t, scriptedTruth)
	const settings = "parallel = 1\ncontext_tokens = 2000"
	whole := mustIngest(t, compileSettings(t, clean, settings), folder).Compiled
	for at := 1; at <= whole.Usage.Calls; at++ {
		ctx, interrupt := context.WithCancel(t.Context())
		w, server := compileWorkspace(t, scriptedTruth)
		w = compileSettings(t, w, settings)
		var judging atomic.Bool
		server.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) {
			stop := len(server.Requests()) == at
			if stop {
				judging.Store(r.Judging())
				interrupt()
			}
			return llmtest.Hang(), stop
		})
		ingestUncompiled(t, w, folder)
		first, err := w.Compile(ctx, CompileOptions{})
		if interrupt(); !errors.Is(err, context.Canceled) {
			t.Fatalf("call %d: %+v, %v", at, first, err)
		}
		if at > 1 {
			compiledContains(t, string(must(os.ReadFile(w.folder.Path("log.md")))(t)), "compile | test-model")
		}
		mustCompile(t, w)
		// The call that was cut short is made again and, if it was the judge's, the one whose text nobody had judged.
		if extra := len(server.Requests()) - whole.Usage.Calls; extra > 1 && (!judging.Load() || extra > 3) {
			t.Errorf("call %d: %d calls were repeated", at, extra)
		}
		samePages(t, w, clean)
	}
}
