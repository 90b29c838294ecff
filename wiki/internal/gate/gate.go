// Package gate is the one way from the catalog's claims to the gate's verdicts.
// Compiling, answering, agents, lint and verify all go through it.
package gate

import (
	"context"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Gate judges statements against claims.
type Gate struct{ provenance.Gate }

// Case is a statement and the sets of claims that may bear it out, the nearest first.
type Case struct {
	Statement string
	Tries     [][]catalog.Claim
	// Nameless keeps a file's name out of the evidence, so that a rename changes no verdict.
	Nameless bool
	// Flaw, if set, is why the statement is refused unheard.
	Flaw string
}

// Verdict is the gate's, with the claims that it rests on.
type Verdict struct {
	provenance.Verdict
	Claims []catalog.Claim
}

// Check gives each case its verdict. If only the second judge fails, there are verdicts beside the error.
func (g Gate) Check(ctx context.Context, cases []Case) ([]Verdict, error) {
	converted := make([]provenance.Case, len(cases))
	for i, c := range cases {
		converted[i].Statement = c.Statement
		for _, claims := range c.Tries {
			if c.Flaw == "" {
				converted[i].Tries = append(converted[i].Tries, Evidence(claims, c.Nameless))
			}
		}
	}
	found, err := g.Gate.Check(ctx, converted)
	verdicts := make([]Verdict, len(found))
	for i, v := range found {
		switch c := cases[i]; {
		case c.Flaw != "":
			if v.Reason = c.Flaw; len(c.Tries) > 0 {
				verdicts[i].Claims = c.Tries[0]
			}
		case v.To > 0:
			verdicts[i].Claims = c.Tries[v.Try][v.From:v.To]
		}
		verdicts[i].Verdict = v
	}
	return verdicts, err
}

// Evidence presents claims to the gate. For nameless, see Case.
func Evidence(claims []catalog.Claim, nameless bool) []provenance.Evidence {
	evidence := make([]provenance.Evidence, len(claims))
	for i, claim := range claims {
		under, names := claim.Passage.Headings(), []string{}
		if s := claim.Source(); !s.Untitled || !nameless {
			under = slices.Compact(append([]string{s.Title}, under...))
		}
		for s := range claim.Subjects() {
			names = append(append(names, s.Title), s.Aliases...)
		}
		e := provenance.Evidence{Reads: claim.Text(), LeadIn: claim.LeadIn(), Under: strings.Join(under, ": "), Names: strings.Join(names, "; ")}
		e.Text, e.Header = claim.Checked()
		e.Discarded = claim.Discarded()
		evidence[i] = e
	}
	return evidence
}

// Sentence turns a verdict's reason into a clause that can stand alone.
func Sentence(reason string) string {
	if strings.HasPrefix(reason, "the ") {
		return reason
	}
	return "it " + reason
}
