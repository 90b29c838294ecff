package wiki

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ibid-wiki/ibid/internal/fault"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

// upheaval returns a workspace with notes, a hand edit and history, whose
// folder has since had a file added, one changed, one renamed and one deleted.
func upheaval(t *testing.T, options Options) (w *Workspace, docs string) {
	w, docs = harbour(t, options)
	writeFiles(t, docs, map[string]string{"gone.md": "The old crane lifts 3 tonnes."})
	replaceIn(t, filepath.Join(docs, "memos/terms.md"), "marzipan", "liquorice")
	mustIngest(t, w)
	annotate(t, w, "Tern Shipping", "one")
	annotate(t, w, "raw/docs/ellery.md", "two")
	replaceIn(t, w.folder.Path(must(w.Page("raw/docs/memos/terms.md"))(t).Path), "\n# ", "\nMy own remark.\n\n# ")
	writeFiles(t, docs, map[string]string{"new.md": "# Greta Holm\n\nGreta Holm is the pilot at Port Ellery.\n"})
	replaceIn(t, filepath.Join(docs, "tern.md"), "12 barges", "14 barges")
	moveFile(t, docs, "ellery.md", "port.md")
	noError(t, os.Remove(filepath.Join(docs, "gone.md")))
	return w, docs
}

// operations are the ways to write, each of which a user repeats after a crash.
var operations = map[string]func(context.Context, *Workspace) error{
	"ingest": func(ctx context.Context, w *Workspace) error {
		_, err := w.Ingest(ctx, IngestOptions{Prune: true})
		return err
	},
	"rm": func(ctx context.Context, w *Workspace) error {
		_, err := w.Remove(ctx, RemoveOptions{Sources: []string{"terms.md"}})
		if errors.Is(err, ErrNotFound) { // it had finished
			return nil
		}
		return err
	},
	"rebuild": func(ctx context.Context, w *Workspace) error {
		_, err := w.Rebuild(ctx)
		return err
	},
}

// recovers checks a workspace after a crash, finishes the operation, and compares it with a clean run.
func recovers(t *testing.T, crashed, clean *Workspace, operation string) {
	t.Helper()
	w := reopen(t, crashed.Dir(), optionsOf(crashed))
	for _, problem := range must(w.Check(t.Context(), CheckOptions{}))(t).Problems {
		if strings.HasSuffix(problem.Kind, "-damaged") && problem.Kind != "vectors-damaged" {
			t.Fatalf("%+v", problem)
		}
	}
	must(w.Search(t.Context(), "dredging", SearchOptions{}))(t)
	noError(t, operations[operation](t.Context(), w))
	sameWiki(t, w, clean)
	if got, want := must(w.Check(t.Context(), CheckOptions{Deep: true}))(t), must(clean.Check(t.Context(), CheckOptions{Deep: true}))(t); fmt.Sprint(got) != fmt.Sprint(want) {
		t.Fatalf("check = %+v, want %+v", got, want)
	}
	for _, text := range []string{"My own remark.", "marzipan", "liquorice", "12 barges", "old crane"} {
		if got, want := filesHolding(t, w, text), filesHolding(t, clean, text); (len(got) > 0) != (len(want) > 0) {
			t.Fatalf("%q is in %v, and after a clean run in %v", text, got, want)
		}
	}
	if status := must(w.Status())(t); status.Pending > 0 {
		t.Fatalf("status = %+v", status)
	}
}

// failingFrom runs do with its nth write step, and all later ones, failing as
// on a full disk. It returns the name of that step, or "" if there were fewer.
func failingFrom(t *testing.T, n int, do func() error) string {
	t.Helper()
	var steps atomic.Int64
	var failed atomic.Value
	restore := fault.Inject(func(step string) error {
		if steps.Add(1) < int64(n) {
			return nil
		}
		failed.CompareAndSwap(nil, step)
		return syscall.ENOSPC
	})
	err := do()
	restore()
	step, _ := failed.Load().(string)
	if step == "" {
		noError(t, err)
	} else if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "free some space") {
		t.Fatalf("step %d (%s) failed, and the error is %v", n, step, err)
	}
	return step
}

func TestEachWriteStepMayFail(t *testing.T) {
	for name, operation := range operations {
		t.Run(name, func(t *testing.T) {
			start, _ := upheaval(t, embeddingAt(llmtest.New(t, nil)))
			clean := copyWorkspace(t, start)
			noError(t, operation(t.Context(), clean))
			rebuilt := copyWorkspace(t, start)
			mustRebuild(t, rebuilt)
			noError(t, operation(t.Context(), rebuilt))
			for n := 1; ; n++ {
				w := copyWorkspace(t, start)
				step := failingFrom(t, n, func() error { return operation(t.Context(), w) })
				if step == "" {
					t.Logf("%d steps", n-1)
					break
				}
				t.Logf("step %d: %s", n, step)
				if n%3 == 0 && name != "rebuild" { // the ledger is lost as well
					noError(t, os.Remove(w.folder.Ledger.String()))
					mustRebuild(t, w)
					recovers(t, w, rebuilt, name)
				} else {
					recovers(t, w, clean, name)
				}
			}
		})
	}
}

func TestInterruptedWorkIsFinishedByTheNextWriter(t *testing.T) {
	for _, name := range []string{"rm", "rebuild"} {
		w, docs := harbour(t, Options{})
		if name == "rebuild" {
			noError(t, os.Remove(w.folder.Ledger.String()))
		}
		failingFrom(t, 4, func() error { return operations[name](t.Context(), w) })
		if _, err := w.Status(); name == "rebuild" && (err == nil || !strings.Contains(err.Error(), "ibid rebuild")) {
			t.Errorf("status after half a rebuild: %v", err)
		}
		if problems := must(w.Check(t.Context(), CheckOptions{}))(t).Problems; len(problems) == 0 || problems[0].Kind != "interrupted" {
			t.Errorf("%s: problems = %+v", name, problems)
		}
		mustIngest(t, w)
		mustBeSound(t, w)
		if kept := len(filesHolding(t, w, "marzipan")) > 0; kept != (name == "rebuild") {
			t.Errorf("%s of %s: the memo is kept: %v", name, docs, kept)
		}
	}
}

func TestCancelledIngestCarriesOn(t *testing.T) {
	start, _ := upheaval(t, embeddingAt(llmtest.New(t, nil)))
	clean := copyWorkspace(t, start)
	noError(t, operations["ingest"](t.Context(), clean))
	for _, stage := range []string{"reading", "writing", "embedding"} {
		ctx, cancel := context.WithCancel(t.Context())
		w := copyWorkspace(t, start)
		w.folder.Options.Progress = func(now, _ string, _, _ int) {
			if now == stage {
				cancel()
			}
		}
		if err := operations["ingest"](ctx, w); !errors.Is(err, context.Canceled) {
			t.Fatalf("while %s: %v", stage, err)
		}
		cancel()
		recovers(t, w, clean, "ingest")
	}
}

// TestKilledWriter runs itself as a child, which is killed at a random moment after a random write step.
func TestKilledWriter(t *testing.T) {
	const variable = "IBID_TEST_KILLED"
	if job := strings.SplitN(os.Getenv(variable), " ", 2); len(job) == 2 {
		fault.Inject(func(string) error {
			_, err := os.Stdout.WriteString(".")
			return err
		})
		noError(t, operations[job[0]](t.Context(), reopen(t, job[1], Options{})))
		return
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"ingest", "rm", "rebuild"} {
		start, _ := upheaval(t, Options{})
		clean := copyWorkspace(t, start)
		noError(t, operations[name](t.Context(), clean))
		for range 6 {
			w := copyWorkspace(t, start)
			child := exec.Command(must(os.Executable())(t), "-test.run=^TestKilledWriter$")
			child.Env = append(os.Environ(), variable+"="+name+" "+w.Dir())
			steps := must(child.StdoutPipe())(t)
			noError(t, child.Start())
			for range 1 + random.IntN(25) {
				_, _ = steps.Read(make([]byte, 1)) // it may have finished
			}
			time.Sleep(time.Duration(random.IntN(500)) * time.Microsecond)
			_ = child.Process.Kill()
			_ = child.Wait()
			recovers(t, w, clean, name)
		}
	}
}
