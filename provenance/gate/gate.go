// Package gate checks a sentence against the claims that it cites: first by vetoes in code, then by
// judges. Compiling, answering, agents, lint and verify all get their verdicts here.
//
// It reads no file and opens no transaction. It imports provenance, and calls only the models that it is given.
package gate

import (
	"context"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
)

// Gate checks statements against evidence: first by vetoes, then by judges. The zero value has no judge.
type Gate struct {
	// JudgeOf returns the judge that reads a text, or nil. It is called only when one is needed.
	JudgeOf func(ctx context.Context, text string) *Judge
	Second  SecondJudge
	// NoVetoes leaves everything to the judges. It serves to measure them.
	NoVetoes bool
}

// ByRules is the Judge of a verdict that no model had a part in.
const ByRules = "rules"

// NoEvidence is the Reason of a case that has none.
const NoEvidence = "cites no source sentence"

// Case is a statement and the sets of claims that may bear it out, the nearest first.
type Case struct {
	Statement string
	Tries     [][]provenance.Claim
	// Nameless keeps a file's name out of the evidence, so that a rename changes no verdict.
	Nameless bool
	// Flaw, if set, is why the statement is refused unheard.
	Flaw string
}

// Verdict is what the gate finds.
type Verdict struct {
	// Stands means that no veto applies, and that the statement is all but a quote or was judged to follow.
	Stands bool
	// Contradicted means that the evidence speaks of the same subject and says otherwise.
	Contradicted bool
	// Unchecked means that no veto applies, and that there was nobody to judge its meaning.
	Unchecked bool
	// Reason says in one line why it does not stand. Its subject is the statement, unless
	// it opens with "the": says "45 days" where the source says "30 days".
	Reason string
	// Text is the statement; when it stands or is Unchecked, with each figure in the source's spelling.
	Text string
	// Claims are what it rests on: Tries[Try][From:To].
	Claims        []provenance.Claim
	Try, From, To int
	// Judge is ByRules or the name of the model that decided, and Confirmed that of a second judge who agreed.
	Judge, Confirmed string
	// Entailment is the judge's probability that the statement follows, or -1 if it was not asked.
	Entailment float64
}

// Check gives each case its verdict. If only the second judge fails, there are verdicts beside the error.
func (g Gate) Check(ctx context.Context, cases []Case) ([]Verdict, error) {
	converted := make([]textCase, len(cases))
	for i, c := range cases {
		converted[i].Statement = c.Statement
		for _, claims := range c.Tries {
			if c.Flaw == "" {
				converted[i].Tries = append(converted[i].Tries, EvidenceOf(claims, c.Nameless))
			}
		}
	}
	verdicts, err := g.checkTexts(ctx, converted)
	for i := range verdicts {
		switch c, v := cases[i], &verdicts[i]; {
		case c.Flaw != "":
			if v.Reason = c.Flaw; len(c.Tries) > 0 {
				v.Claims = c.Tries[0]
			}
		case v.To > 0:
			v.Claims = c.Tries[v.Try][v.From:v.To]
		}
	}
	return verdicts, err
}

// Clause turns a verdict's reason into a clause that can stand alone.
func Clause(reason string) string {
	if strings.HasPrefix(reason, "the ") {
		return reason
	}
	return "it " + reason
}
