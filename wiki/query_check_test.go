package wiki

import (
	"os"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

func TestAnswersShowBothSidesWithinTheirScope(t *testing.T) {
	w, _ := reviewPair(t)
	for _, c := range []struct {
		options   QueryOptions
		conflicts int
	}{
		{QueryOptions{}, 1},
		{QueryOptions{Mode: ModeWiki}, 1},
		{QueryOptions{Each: true}, 1},
		{QueryOptions{Mode: ModeRAG}, 0},
		{QueryOptions{Scope: Scope{AsOf: "2024-06"}}, 0},
		{QueryOptions{Scope: Scope{Source: "docs/a.md"}}, 0},
	} {
		a := must(w.Query(t.Context(), reviewAsked, c.options))(t)
		if len(a.Conflicts) != c.conflicts || c.options.Scope != (Scope{}) && strings.Contains(a.Text, "net 45") {
			t.Errorf("%+v: %q with %d conflicts", c.options, a.Text, len(a.Conflicts))
		}
	}
	reviewResolve(t, w, "2")
	a := must(w.Query(t.Context(), "Are Alder Packaging invoices due net 30?", QueryOptions{}))(t)
	if a.Text != reviewNet45+"\n"+reviewNet30 || len(a.Conflicts) != 1 || a.Conflicts[0].Open || a.Conflicts[0].Sides[0].Superseded.By != "buyer" {
		t.Errorf("the winner should come first and the loser be marked: %+v", a)
	}
}

func TestQueryNoticesAFileChangedInRaw(t *testing.T) {
	for name, c := range map[string]struct {
		now, warning string
		kept         bool
	}{
		"moved":    {"Cartons come from Kessock.\n\nAlder Packaging invoices\r\nare due net 30.\n", "has changed", true},
		"changed":  {"Alder Packaging invoices are due net 35.\n", "now reads “Alder Packaging invoices are due net 35.”", false},
		"embedded": {"It is false that Alder Packaging invoices are due net 30.\n", "no longer there", false},
		"deleted":  {"", "has been deleted", false},
	} {
		w, _ := reviewWorkspace(t, map[string]string{"a.md": reviewNote("", reviewNet30)})
		id := must(w.Claims(ClaimFilter{}))(t)[0].ID
		if writeFiles(t, w.Dir(), map[string]string{"raw/docs/a.md": c.now}); c.now == "" {
			if err := os.Remove(w.folder.Path("raw/docs/a.md")); err != nil {
				t.Fatal(err)
			}
		}
		for _, each := range []bool{false, true} {
			a := must(w.Query(t.Context(), reviewAsked, QueryOptions{Each: each}))(t)
			said := a.Text
			for _, row := range a.Rows {
				said += row.Text
			}
			for _, hit := range a.Nearest {
				said += hit.Quote
			}
			if strings.Contains(said, "net 30") != c.kept || !strings.Contains(strings.Join(a.Warnings, "\n"), c.warning) {
				t.Errorf("%s (each %v): %q with warnings %q", name, each, said, a.Warnings)
			}
		}
		for _, state := range []string{must(w.Claim(id))(t).State, must(w.Claims(ClaimFilter{}))(t)[0].State} {
			if (state == "verified") != c.kept || !c.kept && state != "changed" {
				t.Errorf("%s: the claim is %s", name, state)
			}
		}
	}
}

func TestTheOtherSideIsCheckedToo(t *testing.T) {
	w, _ := reviewPair(t)
	writeFiles(t, w.Dir(), map[string]string{"raw/docs/b.md": "Nothing is agreed.\n"})
	if a := must(w.Query(t.Context(), reviewAsked, QueryOptions{}))(t); a.Text != reviewNet30 || len(a.Conflicts) > 0 || len(a.Warnings) == 0 {
		t.Errorf("%+v", a)
	}
}

func TestACodebasesTestDataRaisesNoConflict(t *testing.T) {
	w := newWorkspace(t, Options{})
	mustIngest(t, w, docsFolder(t, map[string]string{"a.md": reviewNet30, "pkg/testdata/b.md": strings.Replace(reviewNet30, "30", "45", 1)}))
	if got := must(w.Status())(t).Conflicts; got != 0 {
		t.Errorf("%d conflicts", got)
	}
}

func TestARewordedContradictionNeedsTheEmbedder(t *testing.T) {
	server := llmtest.New(t, nil)
	meanings := strings.NewReplacer("Customers have", "invoices are", "to clear what", "due in", "has billed them", "")
	server.SetEmbedder(func(text string) []float32 { return llmtest.BagOfWords(meanings.Replace(text)) })
	docs := docsFolder(t, map[string]string{
		"a.md": "# Agreement\n\nAlder Packaging invoices are due in 30 days. Cartons are made at the Kessock plant.\n",
		"b.md": "# Letter\n\nCustomers have 45 days to clear what Alder Packaging has billed them.\n",
		"c.md": "# Deliveries\n\nAlder Packaging delivers cartons in 12 days.\n",
	})
	without := newWorkspace(t, Options{})
	mustIngest(t, without, docs)
	if a := must(without.Query(t.Context(), reviewAsked, QueryOptions{}))(t); !a.Answered || len(a.Conflicts) > 0 {
		t.Errorf("without an embedder: %+v", a)
	}

	w := newWorkspace(t, Options{Embedder: "openai:embedder", Getenv: server.Env})
	mustIngest(t, w, docs)
	a := must(w.Query(t.Context(), reviewAsked, QueryOptions{}))(t)
	if len(a.Conflicts) != 1 || a.Conflicts[0].Message != "30 days against 45 days" || !strings.Contains(a.Text, "45 days") {
		t.Fatalf("with an embedder: %+v", a)
	}
	if items := reviewList(t, w, false); len(items) != 1 || items[0].ID != a.Conflicts[0].ID || !a.Conflicts[0].Suspected {
		t.Fatalf("the answer has %+v and review %+v", a.Conflicts, items)
	}
	must(w.Decide(t.Context(), Decision{Action: "resolve", IDs: []string{a.Conflicts[0].ID}, Keep: "2"}))(t)
	if a := must(w.Query(t.Context(), reviewAsked, QueryOptions{}))(t); a.Conflicts[0].Open || a.Conflicts[0].Sides[0].State != "superseded" {
		t.Errorf("after the decision: %+v", a.Conflicts)
	}

	before := len(server.Requests())
	reviewRebuild(t, w)
	reviewExpect(t, w, "conflict settled: superseded verified")
	if len(server.Requests()) != before {
		t.Error("the rebuild asked the embedder again")
	}
}
