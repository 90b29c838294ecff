package wiki

import (
	"errors"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

func TestVerifyVerdicts(t *testing.T) {
	w := proseVendors(t)
	for _, c := range []struct {
		text, verdict string
		scope         Scope
		disputed      bool
	}{
		{text: "Birch Freight invoices are due net 60.", verdict: Supported},
		{text: "Birch Freight carried 310 loads for Tidewater Foods in 2023.", verdict: Supported},
		{text: "The liability of Alder Packaging is capped at $1.25 million per year.", verdict: Supported},
		{text: "The minimum order for Carton A5 is 8,000.", verdict: Supported},
		{text: "The Kessock plant opened in 1987 and closes for maintenance in the second week of August.", verdict: Supported},
		{text: "每年赔偿上限为新台币500万元。", verdict: Supported},
		{text: "The minimum order for Carton A5 is 5,000.", verdict: Contradicted},
		{text: "Birch Freight invoices are due net 30.", verdict: Contradicted},
		{text: "France won the 1998 World Cup.", verdict: Unsupported},
		{text: "Alder Packaging invoices are due net 30.", verdict: Contradicted, disputed: true},
		{text: "From 1 February 2025, Alder Packaging invoices are due net 45.", verdict: Contradicted, disputed: true},
		{text: "Alder Packaging invoices are due net 30.", verdict: Supported, scope: Scope{AsOf: "2024"}},
		{text: "The Kessock plant opened in 1987.", verdict: Unsupported, scope: Scope{Source: "vendors/birch"}},
	} {
		got := must(w.Verify(t.Context(), c.text, VerifyOptions{Scope: c.scope}))(t)
		if r := got[0]; len(got) != 1 || r.Verdict != c.verdict || r.Disputed != c.disputed || r.Reason == "" || c.disputed && len(r.Citations) != 2 {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	for _, empty := range []string{"", " \n", "# A heading", "```\ncode\n```"} {
		if _, err := w.Verify(t.Context(), empty, VerifyOptions{}); !errors.Is(err, ErrInvalid) {
			t.Errorf("%q: got %v", empty, err)
		}
	}
}

func TestVerifyWithVectors(t *testing.T) {
	server := llmtest.New(t, nil)
	w := newWorkspace(t, Options{Embedder: "openai:words", Getenv: server.Env})
	mustIngest(t, w, vendors)
	before := len(server.Requests())
	got := must(w.Verify(t.Context(), "The Kessock plant opened in 1987. It is made of cheese.", VerifyOptions{}))(t)
	if got[0].Verdict != Supported || got[1].Verdict != Unsupported || len(server.Requests()) != before+1 {
		t.Errorf("got %+v after %d calls", got, len(server.Requests())-before)
	}
}

func TestVerifyTrustsAModelOnlyAsFarAsTheGate(t *testing.T) {
	base := proseVendors(t)
	for _, c := range []struct{ text, says, from, want string }{
		{"The Kessock plant opened in 1987 and runs three busy shifts.", Supported, "opened", Supported},
		{"The Kessock plant opened in 1987 and runs three busy shifts.", Supported, "99", Unsupported},
		{"The Kessock plant opened in 1987 and runs three busy shifts.", Supported, "", Unsupported},
		{"The Kessock plant opened in 1987 and has 400 workers.", Supported, "opened", Unsupported},
		{"The Kessock plant was never built.", Contradicted, "opened", Contradicted},
		{"The Kessock plant was never built.", "maybe", "opened", Unsupported},
	} {
		w, server := proseModel(t, base, func(r llmtest.Request) llmtest.Reply {
			return llmtest.JSON(struct {
				Sentences []int  `json:"sentences"`
				Verdict   string `json:"verdict"`
			}{proseNumber(r, c.from), c.says})
		})
		got := must(w.Verify(t.Context(), c.text+" The Kessock plant opened in 1987.", VerifyOptions{}))(t)[0]
		if got.Verdict != c.want || strings.Contains(got.Reason, "model") != (c.want != Unsupported) || got.Usage.Calls != 1 || len(server.Requests()) != 1 {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	w, server := proseModel(t, base, llmtest.Always(llmtest.UnknownModel()))
	const twice = "The Kessock plant was never built. The Kessock plant has 400 workers."
	must(w.Verify(t.Context(), twice, VerifyOptions{RulesOnly: true}))(t)
	if got := must(w.Verify(t.Context(), twice, VerifyOptions{}))(t); got[1].Verdict != Unsupported || len(server.Requests()) != 1 {
		t.Errorf("got %+v after %d calls", got, len(server.Requests()))
	}
}
