package wiki

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var historySeeds = flag.Uint64("histories", 6, "how many random histories of a workspace to try")

// inventor makes up documents whose names, figures and sentences often recur in each other.
type inventor struct{ *rand.Rand }

func (v inventor) pick(list ...string) string { return list[v.IntN(len(list))] }

func (v inventor) name() string {
	return v.pick("Tern Shipping", "Tern Shipping Ltd.", "Port Ellery", "Greta Holm", "Captain Holm", "Moss Quarry", "Éloi Brun", "MW-2", "MW-3")
}

func (v inventor) sentence() string {
	switch v.IntN(6) {
	case 0:
		return fmt.Sprintf("%s is a %s near the %s.", v.name(), v.pick("carrier", "harbour", "supplier"), v.pick("coast", "river"))
	case 1:
		return fmt.Sprintf("Invoices from %s are due within %s days.", v.name(), v.pick("30", "45"))
	case 2:
		return fmt.Sprintf("In %d the board paid %s $%d,500 for gravel.", 2020+v.IntN(3), v.name(), 1+v.IntN(3))
	case 3:
		return fmt.Sprintf("The clerk says that %s may not\nsell more than %d%% to %s this year.", v.name(), 1+v.IntN(9), v.name())
	case 4:
		return fmt.Sprintf("青松物流的賠償上限為%d萬元。", 100*(1+v.IntN(3)))
	}
	return fmt.Sprintf("Nobody counted the %d crates that were left outside.", 2+v.IntN(900))
}

// document returns a markdown text and its sentences and rows.
func (v inventor) document() (text string, statements []string) {
	switch v.IntN(4) {
	case 0:
		text = "# " + v.name() + "\n\n"
	case 1:
		text = fmt.Sprintf("---\ntitle: %s\ndate: 2024-0%d-01\naliases: [%s]\n---\n", v.name(), 1+v.IntN(9), v.name())
	}
	for range 1 + v.IntN(4) {
		if v.IntN(4) == 0 {
			text += "## " + v.pick("Terms", "Notes", "History") + "\n\n"
		}
		first := len(statements)
		if v.IntN(6) == 0 {
			statements = append(statements, fmt.Sprintf("| Crate %c | %d kg |", 'A'+v.IntN(3), 5+v.IntN(3)))
			text += "| Item | Weight |\n|---|---|\n"
		} else {
			for range 1 + v.IntN(3) {
				statements = append(statements, v.sentence())
			}
		}
		text += strings.Join(statements[first:], " ") + "\n\n"
	}
	if v.IntN(3) == 0 {
		text = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text, statements
}

// quotesAreSlices holds every citation to invariants 1 and 2: it is in raw/, at exactly those bytes and lines.
func quotesAreSlices(t *testing.T, w *Workspace) {
	t.Helper()
	raw := filesUnder(t, w, "raw")
	for _, claim := range must(w.Claims(ClaimFilter{}))(t) {
		for _, c := range claim.Citations {
			text, isSource := raw[c.Source]
			if !isSource || c.End > len(text) || text[c.Start:c.End] != c.Quote ||
				c.Line != 1+strings.Count(text[:c.Start], "\n") || c.EndLine != 1+strings.Count(text[:c.End], "\n") {
				t.Fatalf("%+v is not a slice of a source", c)
			}
		}
	}
}

func TestEverySentenceIsAClaimAndEveryQuoteASlice(t *testing.T) {
	for seed := range uint64(8) {
		v := inventor{rand.New(rand.NewPCG(seed, 1))}
		files, statements := map[string]string{}, map[string][]string{}
		for i := range 12 {
			name := fmt.Sprintf("%d.md", i)
			files[name], statements["raw/docs/"+name] = v.document()
		}
		w := newWorkspace(t, Options{})
		mustIngest(t, w, docsFolder(t, files))
		annotate(t, w, "raw/docs/0.md", "xylophone")
		must(w.Query(t.Context(), "When are invoices due, xylophone?", QueryOptions{Save: true}))(t)
		mustIngest(t, w, w.Dir())
		mustRebuild(t, w)
		quotesAreSlices(t, w)
		for _, hit := range must(w.Search(t.Context(), "xylophone", SearchOptions{}))(t) {
			t.Errorf("seed %d: a page became evidence: %+v", seed, hit)
		}
		for path, wanted := range statements {
			var quotes []string
			for _, claim := range must(w.Claims(ClaimFilter{Source: path}))(t) {
				quotes = append(quotes, strings.ReplaceAll(claim.Citations[0].Quote, "\r", ""))
			}
			for _, statement := range wanted {
				if !slices.ContainsFunc(quotes, func(quote string) bool { return strings.Contains(quote, statement) }) {
					t.Errorf("seed %d: no claim of %s holds %q", seed, path, statement)
				}
			}
		}
	}
}

func TestAnyHistoryEndsAsAFreshBuild(t *testing.T) {
	for seed := range *historySeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			v := inventor{rand.New(rand.NewPCG(seed, 2))}
			w, docs := newWorkspace(t, Options{}), filepath.Join(t.TempDir(), "docs")
			noError(t, os.Mkdir(docs, 0o755))
			mustIngest(t, w, docs)
			files := map[string]string{}
			for range 10 {
				for range 1 + v.IntN(3) {
					v.change(t, w, docs, files)
				}
				options := IngestOptions{Prune: true}
				if v.IntN(2) == 0 {
					options.Paths = []string{docs}
				}
				if report := ingestWith(t, w, options); len(report.Failed) > 0 {
					t.Fatal(report.Failed)
				}
				mustBeSound(t, w)
			}
			mustIngest(t, w, docs) // with no path, what was once removed is passed over
			fresh := newWorkspace(t, Options{})
			mustIngest(t, fresh, docs)
			sameWiki(t, w, fresh)
			if report := mustRebuild(t, w); len(report.Pages)+len(report.RemovedPages)+len(report.Restored) > 0 {
				t.Errorf("rebuild = %+v", report)
			}
			sameWiki(t, w, fresh)
		})
	}
}

// change adds, edits, copies, renames, deletes or removes one of the files.
func (v inventor) change(t *testing.T, w *Workspace, docs string, files map[string]string) {
	name := v.pick("", "", "old/") + v.pick("a", "b", "c", "d", "tern") + v.pick(".md", ".md", ".markdown")
	text, _ := v.document()
	action, known := 0, ""
	if len(files) > 1 {
		action, known = v.IntN(8), v.pick(slices.Sorted(maps.Keys(files))...)
	}
	switch action {
	case 3:
		name, text = known, files[known]+v.sentence()+"\n\n"
	case 4, 5:
		text = files[known]
	}
	if action >= 5 {
		if _, _, err := w.Text("raw/docs/" + known); action == 7 && err == nil {
			must(w.Remove(t.Context(), RemoveOptions{Sources: []string{"raw/docs/" + known}, Force: true}))(t)
		}
		noError(t, os.Remove(filepath.Join(docs, known)))
		delete(files, known)
	}
	if action <= 5 {
		files[name] = text
		writeFiles(t, docs, map[string]string{name: text})
	}
	t.Logf("action %d: %s, %s", action, known, name)
}
