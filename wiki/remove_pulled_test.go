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
)

func TestARemovalReachesOtherClones(t *testing.T) {
	const rewording = "Beneath the lighthouse stairs the quartermaster hides marzipan"
	for name, test := range map[string]struct {
		// after is what the remover does next, and before what the other does ahead of the pull.
		after, before func(t *testing.T, w *Workspace, docs string)
		ingests       bool
		edits         int
	}{
		"rebuild": {},
		"ingest":  {ingests: true},
		"a corrected file takes the name": {after: func(t *testing.T, w *Workspace, docs string) {
			mustIngest(t, w, writeFiles(t, docs, map[string]string{"memos/terms.md": "# Spring note\n\nThe gate is painted green.\n"}))
		}},
		"the other had edited and compiled": {edits: 1, before: func(t *testing.T, w *Workspace, _ string) {
			replaceIn(t, w.folder.Path(must(w.Page("Winter memorandum"))(t).Path), "\n# ", "\nMy own remark.\n\n# ")
			server := llmtest.New(t, scriptedRewording("The quartermaster hides marzipan beneath the lighthouse stairs", rewording))
			must(reopen(t, w.Dir(), Options{Model: llmtest.Model, Getenv: server.Env}).Compile(t.Context(), CompileOptions{}))(t)
			compiledContains(t, fmt.Sprint(filesUnder(t, w, ".ibid/journal")), rewording)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			a, docs := harbour(t, Options{})
			commitAll(t, a.Dir())
			b := gitClone(t, a)
			mustRebuild(t, b)
			if mustRemove(t, a, "terms.md"); test.after != nil {
				test.after(t, a, docs)
			}
			mustIngest(t, b, filepath.Join(docsFolder(t, map[string]string{"cranes.md": "Tern Shipping has two cranes at Port Ellery.\n"}), "cranes.md"))
			if test.before != nil {
				test.before(t, b, docs)
			}
			if meet(t, b, a); b.CheckRemovals() == nil {
				t.Error("the ledger passes for current")
			}
			if test.ingests {
				mustIngest(t, b)
			} else {
				mustRebuild(t, b)
			}
			wantOnlyInGit(t, b, "marzipan", "within 45", "Winter memorandum")
			if edits := editsSetAside(t, b); len(edits) != test.edits {
				t.Errorf("set aside %s", edits)
			}
			mustBeSound(t, b)
		})
	}
}

// meet commits two clones, and merges the second into the first.
func meet(t *testing.T, w, other *Workspace) {
	t.Helper()
	commitAll(t, w.Dir())
	commitAll(t, other.Dir())
	if _, err := gitIn(t, w.Dir(), "pull", "--no-rebase", other.Dir()); err != nil && !strings.Contains(err.Error(), "CONFLICT") {
		t.Fatal(err)
	}
}

func TestARemovalOutranksWorkThatKnewNothingOfIt(t *testing.T) {
	const source = "raw/docs/memos/terms.md"
	for name, work := range map[string]func(t *testing.T, w *Workspace){
		"update": func(t *testing.T, w *Workspace) {
			replaceIn(t, w.folder.Path(source), "stairs.", "stairs. It is dry there.")
		},
		"rename": func(t *testing.T, w *Workspace) { moveFile(t, w.Dir(), source, "raw/winter.md") },
		"edit and compile": func(t *testing.T, w *Workspace) {
			replaceIn(t, w.folder.Path(must(w.Page("Winter memorandum"))(t).Path), "\n# ", "\nMy own remark.\n\n# ")
			server := llmtest.New(t, scriptedRewording("The quartermaster hides marzipan beneath the lighthouse stairs", "Beneath the lighthouse stairs the quartermaster hides marzipan"))
			must(reopen(t, w.Dir(), Options{Model: llmtest.Model, Getenv: server.Env}).Compile(t.Context(), CompileOptions{}))(t)
			mustRebuild(t, w)
		},
	} {
		for _, removerPulls := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " ", removerPulls), func(t *testing.T) {
				w, _ := harbour(t, Options{})
				commitAll(t, w.Dir())
				other := gitClone(t, w)
				mustRebuild(t, other)
				mustRemove(t, w, "terms.md")
				work(t, other)
				if mustIngest(t, other); !removerPulls {
					w, other = other, w
				}
				meet(t, w, other)
				mustRebuild(t, w)
				wantSources(t, w, "raw/docs/ellery.md", "raw/docs/tern.md")
				wantOnlyInGit(t, w, "marzipan", "within 45")
				if name == "edit and compile" {
					compiledContains(t, fmt.Sprint(editsSetAside(t, w)), "My own remark.")
				}
				mustBeSound(t, w)
			})
		}
	}
}

func TestASourceThatReturnsIsNotRemovedAgain(t *testing.T) {
	w, docs := harbour(t, Options{})
	mustRemove(t, w, "terms.md")
	mustIngest(t, w, docs)
	replaceIn(t, filepath.Join(docs, "memos/terms.md"), "45", "50")
	mustIngest(t, w)
	moveFile(t, docs, "memos/terms.md", "terms.md")
	mustIngest(t, w)
	noError(t, errors.Join(w.CheckRemovals(), os.Remove(w.folder.Path("raw/docs/terms.md"))))
	mustRebuild(t, w)
	wantSources(t, w, "raw/docs/ellery.md", "raw/docs/terms.md", "raw/docs/tern.md")
}

func wantOnlyInGit(t *testing.T, w *Workspace, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if paths := slices.DeleteFunc(filesHolding(t, w, text), func(path string) bool { return strings.HasPrefix(path, ".git/") }); len(paths) > 0 {
			t.Errorf("%q is still in %v", text, paths)
		}
	}
}
