package wiki

import (
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func editorNumber(t *testing.T, sentences []NumberedSentence, words string) []int {
	t.Helper()
	for _, s := range sentences {
		if strings.Contains(s.Text, words) {
			return []int{s.Number}
		}
	}
	t.Fatalf("no sentence says %q among %v", words, sentences)
	return nil
}

func TestEditorSubmitsThroughTheGate(t *testing.T) {
	w := judgedByChat(t, proseVendors(t))
	window := must(w.NextWindow(t.Context(), WindowOptions{Source: "vendors/alder-supply"}))(t)
	if len(window.Pages) == 0 || len(window.Claims) == 0 || window.Left != 4 || !strings.Contains(window.Guidance, "Keep figures") {
		t.Fatalf("window: %+v", window)
	}
	cites := editorNumber(t, window.Sentences, "1.5%")
	other := judgedByChat(t, w) // as another process would
	first := must(other.SubmitClaims(t.Context(), window.ID, "agent *one*", []Draft{
		{Text: "Alder Packaging's liability is capped at $1.25 million per year.", Sentences: editorNumber(t, window.Sentences, "capped")},
		{Text: "Interest on late payments is 15% per month.", Sentences: cites},
		{Text: "Late payments bear interest.", Sentences: []int{50}},
	}))(t)
	if len(first.Accepted) != 1 || len(first.Refused) != 2 || first.Refused[0].Draft != 2 || !strings.Contains(first.Refused[0].Reason, "1.5%") {
		t.Fatalf("submission: %+v", first)
	}
	must(w.SubmitClaims(t.Context(), window.ID, "agent *one*", []Draft{{Text: "Late payments bear interest of 1.5% per month.", Sentences: cites, Subjects: []string{"Alder Packaging"}}}))(t)
	compiledContains(t, compiledPage(t, w, "Alder Packaging"), "liability is capped at $1,250,000 per year.[^", "interest of 1.5% per month.[^", `agent \*one\*`)
	if next := must(w.NextWindow(t.Context(), WindowOptions{Source: "vendors/alder-supply"}))(t); next != nil {
		t.Errorf("a window that was read is offered again: %+v", next)
	}
	sameAfterRebuild(t, w)

	for _, c := range []struct {
		id, author string
		want       error
	}{{window.ID, "", ErrInvalid}, {window.ID, "rule", ErrInvalid}, {window.ID, "a\nb", ErrInvalid}, {"", "a", ErrNotFound}, {window.ID + "0", "a", ErrNotFound}, {"0--1-0", "a", ErrNotFound}} {
		if _, err := w.SubmitClaims(t.Context(), c.id, c.author, nil); !errors.Is(err, c.want) {
			t.Errorf("window %q by %q gives %v, want %v", c.id, c.author, err, c.want)
		}
	}
}

func TestEditorsGetDifferentWindows(t *testing.T) {
	w := newWorkspace(t, Options{})
	mustIngest(t, w, docsFolder(t, map[string]string{"port.md": compileBook("Tern", 5, 60)}))
	var mutex sync.Mutex
	var agents sync.WaitGroup
	given := map[string]int{}
	for range 2 {
		agent := reopen(t, w.Dir(), Options{})
		agents.Go(func() {
			for {
				window, err := agent.NextWindow(t.Context(), WindowOptions{})
				if window == nil {
					if err != nil {
						t.Error(err)
					}
					return
				}
				mutex.Lock()
				for _, s := range window.Sentences {
					given[s.Text]++
				}
				mutex.Unlock()
			}
		})
	}
	agents.Wait()
	for text, times := range given {
		if times != 1 {
			t.Fatalf("%q was given %d times", text, times)
		}
	}
	if len(given) != 300 {
		t.Errorf("%d of 300 sentences were given", len(given))
	}
}

func TestEditorWritesLeads(t *testing.T) {
	w := judgedByChat(t, proseVendors(t))
	task := must(w.NextLead(t.Context(), ""))(t)
	if second := must(w.NextLead(t.Context(), ""))(t); task.Page.Title != "Alder Packaging" || task.Left == 0 || second.Page == task.Page {
		t.Fatalf("tasks: %+v and %+v", task, second)
	}
	submit := func(w *Workspace, text string) *Submission {
		return must(w.SubmitLead(t.Context(), task.Page.Path, "agent", []Draft{{Text: text, Sentences: editorNumber(t, task.Sentences, "net 45")}}))(t)
	}
	const lead = "Alder Packaging invoices are due net 45 from 1 February 2025."
	submit(w, lead)
	if refused := submit(w, "Alder Packaging invoices are due net 90."); len(refused.Refused) != 1 {
		t.Errorf("submission: %+v", refused)
	}
	holding := judgedByChat(t, compileSettings(t, w, "[review]\nhold = true"))
	submit(holding, "From 1 February 2025, invoices from Alder Packaging are due net 45.")
	compiledContains(t, compiledPage(t, w, "Alder Packaging"), "# Alder Packaging\n\n"+lead+"[^")
	if items := must(w.Review(t.Context(), ReviewFilter{Kind: "text"}))(t); len(items) != 1 || !strings.Contains(items[0].Diff, lead) {
		t.Errorf("review: %+v", items)
	}
	must(w.Remove(t.Context(), RemoveOptions{Sources: []string{filepath.Join(vendors, "alder-amendment.md")}}))(t)
	if pages := pagesSaying(t, w, "net 45"); len(pages) > 0 {
		t.Errorf("the lead outlived its source on %v", pages)
	}
}
