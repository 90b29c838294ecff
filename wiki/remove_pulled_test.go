package wiki

import (
	"fmt"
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
			replaceIn(t, w.file(must(w.Page("Winter memorandum"))(t).Path), "\n# ", "\nMy own remark.\n\n# ")
			server := llmtest.New(t, scriptedRewording("The quartermaster hides marzipan beneath the lighthouse stairs", rewording))
			must(reopen(t, w.dir, Options{Model: llmtest.Model, Getenv: server.Env}).Compile(t.Context(), CompileOptions{}))(t)
			compiledContains(t, fmt.Sprint(filesUnder(t, w, ".ibid/journal")), rewording)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			a, docs := harbour(t, Options{})
			commitAll(t, a.dir)
			b := gitClone(t, a)
			mustRebuild(t, b)
			if mustRemove(t, a, "terms.md"); test.after != nil {
				test.after(t, a, docs)
			}
			mustIngest(t, b, filepath.Join(docsFolder(t, map[string]string{"cranes.md": "Tern Shipping has two cranes at Port Ellery.\n"}), "cranes.md"))
			if test.before != nil {
				test.before(t, b, docs)
			}
			commitAll(t, a.dir)
			commitAll(t, b.dir)
			if _, err := gitIn(t, b.dir, "pull", "--no-rebase", a.dir); err == nil {
				t.Fatal("the pages should conflict")
			}
			if test.ingests {
				mustIngest(t, b)
			} else {
				mustRebuild(t, b)
			}
			for _, text := range []string{"marzipan", "within 45", "Winter memorandum"} {
				if paths := slices.DeleteFunc(filesHolding(t, b, text), func(path string) bool { return strings.HasPrefix(path, ".git/") }); len(paths) > 0 {
					t.Errorf("%q is still in %v", text, paths)
				}
			}
			if edits := editsSetAside(t, b); len(edits) != test.edits {
				t.Errorf("set aside %s", edits)
			}
			mustBeSound(t, b)
		})
	}
}
