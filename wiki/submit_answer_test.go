package wiki

import (
	"errors"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance"
)

const (
	submittedQuestion = "What does the Orrin ferry carry?"
	submittedQuote    = "The Orrin ferry may carry 40 cars and 300 passengers."
	submittedClause   = "Tickets are not refunded."
)

func submittedFerry(t *testing.T) *Workspace {
	w := newWorkspace(t, Options{})
	mustIngest(t, w, docsFolder(t, map[string]string{
		"ferry.md": "# Ferry\n\n" + submittedQuote + " " + submittedClause, "bus.md": "# Bus\n\n" + submittedClause,
	}))
	return judgedByChat(t, w)
}

func submittedDraft(text string, quotes ...string) AnswerDraft {
	draft := AnswerDraft{Text: text}
	for _, quote := range quotes {
		draft.Claims = append(draft.Claims, provenance.ClaimID(quote))
	}
	return draft
}

func TestSubmitAnswerKeepsWhatPassesBesideARefusal(t *testing.T) {
	w := submittedFerry(t)
	sound := submittedDraft("The Orrin ferry may carry 40 cars.", submittedQuote)
	for reason, draft := range map[string]AnswerDraft{
		"45":               submittedDraft("The Orrin ferry may carry 45 cars.", submittedQuote),
		"may":              submittedDraft("The Orrin ferry carries 40 cars and 300 passengers.", submittedQuote),
		"cites 0":          submittedDraft(sound.Text),
		"not the id":       submittedDraft(sound.Text, "Something that no source says."),
		"@raw/docs/bus.md": submittedDraft(submittedClause, submittedClause),
		"empty":            submittedDraft(" ", submittedQuote),
		"markup":           submittedDraft("The [Orrin ferry](https://example.org) may carry 40 cars.", submittedQuote),
		"":                 submittedDraft(sound.Text+" It sank.", submittedQuote),
	} {
		got := must(w.SubmitAnswer(t.Context(), submittedQuestion, "editor", sound, draft))(t)
		if !strings.Contains(filesUnder(t, w, "wiki")[got.Saved], sound.Text) || strings.Count(got.Text, submittedQuote) != 1 || len(got.Refused) != 1 || !strings.Contains(got.Refused[0].Reason, reason) {
			t.Errorf("%q: got %+v, want a refusal that says %q", draft.Text, got, reason)
		}
	}
	lie := submittedDraft("The Orrin ferry may carry 45 cars.", submittedQuote)
	if got := must(w.SubmitAnswer(t.Context(), submittedQuestion, "editor", lie, lie, sound))(t); got.Text != submittedQuote+"\n"+sound.Text {
		t.Errorf("a quote does not stand in once, in its place: %q", got.Text)
	}
	if got := must(w.SubmitAnswer(t.Context(), submittedQuestion, "editor", lie))(t); got.Saved != "" || len(pagesSaying(t, w, sound.Text)) == 0 {
		t.Errorf("an answer of which nothing passed replaced the last: %+v", got)
	}
	for _, author := range []string{"", "Rule", "a\nb"} {
		if _, err := w.SubmitAnswer(t.Context(), submittedQuestion, author, sound); !errors.Is(err, ErrInvalid) {
			t.Errorf("author %q: got %v", author, err)
		}
	}
}

func TestSubmitAnswerKeepsFiguresAndHonoursHold(t *testing.T) {
	const wording = "The Orrin ferry may carry 40 cars."
	for _, hold := range []bool{false, true} {
		w := submittedFerry(t)
		w.folder.Settings.Review.Hold = hold
		placed := AnswerDraft{Text: submittedClause, Claims: []string{provenance.ClaimID(submittedClause) + "@raw/docs/ferry.md"}}
		got := must(w.SubmitAnswer(t.Context(), submittedQuestion, "editor", submittedDraft(wording, submittedQuote), placed))(t)
		page := filesUnder(t, w, "wiki")[got.Saved]
		if strings.Contains(page, wording) == hold || !strings.Contains(got.Text, "300 passengers") || strings.Contains(page, "bus.md") || !strings.Contains(page, submittedClause) {
			t.Errorf("with hold %v, got %+v and the page\n%s", hold, got, page)
		}
	}
}

func TestSubmitAnswerAddsTheOtherSide(t *testing.T) {
	const due = "Alder Packaging invoices are due net 30."
	w := judgedByChat(t, proseVendors(t))
	got := must(w.SubmitAnswer(t.Context(), "When must Alder be paid?", "editor", submittedDraft("Invoices from Alder Packaging are due net 30.", due)))(t)
	if len(got.Conflicts) != 1 || !strings.Contains(filesUnder(t, w, "wiki")[got.Saved], "net 45") {
		t.Errorf("got %+v", got)
	}
}

func TestSubmitAnswerRefusesWhatTheSourceNoLongerSays(t *testing.T) {
	w := submittedFerry(t)
	writeFiles(t, w.Dir(), map[string]string{"raw/docs/ferry.md": "The ferry was sold."})
	got := must(w.SubmitAnswer(t.Context(), submittedQuestion, "editor", submittedDraft("The Orrin ferry may carry 40 cars.", submittedQuote)))(t)
	if got.Saved != "" || len(got.Refused) != 1 {
		t.Errorf("got %+v", got)
	}
}
