package verify_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/internal/fixture"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/verify"
)

// everything offers all of a ledger's passages for every statement.
type everything struct {
	*fixture.Ledger
	policy dispute.Policy
}

func (e everything) Near(_ context.Context, texts []string) ([][]*provenance.Passage, [][]float32, error) {
	var all []*provenance.Passage
	e.Update(func() {
		for _, s := range e.Selected() {
			all = slices.AppendSeq(all, e.Claims.Passages(s))
		}
	})
	return slices.Repeat([][]*provenance.Passage{all}, len(texts)), make([][]float32, len(texts)), nil
}

func (e everything) Conflicts(read func(verify.Conflicts)) error {
	e.Update(func() { read(verify.Conflicts{Records: e.Records, Store: e.Disputes, Policy: e.policy}) })
	return nil
}

func TestVerdicts(t *testing.T) {
	const born, low, high = "Marta Quill was born in 1909.", "The Orla Bridge is 40 metres high.", "The Orla Bridge is 45 metres high."
	l := fixture.New(t)
	l.Put(journal.Copy{Path: "raw/old.md", Given: journal.Given{Date: "2020"}}, born+" "+low)
	l.Put(journal.Copy{Path: "raw/new.md", Given: journal.Given{Date: "2024"}}, high)
	for _, c := range []struct {
		text, policy    string
		drift           *provenance.Drift
		verdict, reason string
		cited           []string
	}{
		{text: born, verdict: verify.Supported, reason: "the source says so", cited: []string{born}},
		{text: "Marta Quill was born in 1911.", verdict: verify.Contradicted, reason: `says "1911" where the source says "1909"`, cited: []string{born}},
		{text: "Penguins eat krill.", verdict: verify.Unsupported, reason: "no source speaks of this"},
		{text: born, drift: new(provenance.Drift), verdict: verify.Unsupported, reason: "no longer in raw/old.md"},
		{text: low, verdict: verify.Contradicted, reason: "the sources disagree", cited: []string{low, high}},
		{text: low, policy: settings.Newer, verdict: verify.Contradicted, reason: "but raw/new.md supersedes it", cited: []string{low, high}},
		{text: high, policy: settings.Newer, verdict: verify.Supported, reason: "and supersedes raw/old.md", cited: []string{high, low}},
	} {
		look := func(context.Context, *provenance.Source) (*provenance.Drift, string) { return c.drift, "" }
		v := verify.Verifier{Sources: everything{l, dispute.Policy{Name: c.policy}}, Files: &provenance.Freshness{Look: look}}
		results, err := v.Check(t.Context(), []verify.Statement{{Text: c.text}})
		if err != nil {
			t.Fatal(err)
		}
		got := results[0]
		cites := slices.EqualFunc(got.Citations, c.cited, func(cited provenance.Citation, quote string) bool { return cited.Quote == quote })
		if got.Verdict != c.verdict || !strings.Contains(got.Reason, c.reason) || !cites || got.Disputed != (len(c.cited) == 2) {
			t.Errorf("%q under %q: got %+v", c.text, c.policy, got)
		}
	}
}

func TestReadFindsWhatATextAsserts(t *testing.T) {
	const page = "3 sources.\n\n- “The ferry sank.”[^1]\n\n[^1]: a.md, line 3\n\nI saw the wreck.\n"
	for _, c := range []struct {
		text string
		page verify.Page
		want string
	}{
		{text: "# Ferries\n\nThe *old* [ferry](f.md) sank.[^1]\n\n[^1]: Says who.\n", want: "3 The old ferry sank.;"},
		{text: "See also: [[Ferry]], [[Bridge]]\n\n```\nx = 1\n```\n"},
		{text: "Marta Quill ran the press. She died in 1980.\n", want: "1 Marta Quill ran the press.;1 Marta Quill died in 1980.;"},
		{text: "- [ ] Paint the hull\n", want: "1 Not done yet: Paint the hull;"},
		{text: page, page: verify.Page{Unedited: true, Notes: "I saw the wreck."}, want: "3 The ferry sank.;7 I saw the wreck.;"},
		{text: page, page: verify.Page{Index: true}},
	} {
		statements, err := verify.Read(t.Context(), "text.md", []byte(c.text), chunk.Options{}, func(string) verify.Page { return c.page })
		got := ""
		for _, s := range statements {
			got += fmt.Sprintf("%d %s;", s.Line, s.Meant())
		}
		if err != nil || got != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}
