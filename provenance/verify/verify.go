// Package verify says whether the sources bear out a text. It finds the text's statements, chooses
// for each the sentences that the gate is to check it against, and reports sources that disagree.
//
// It writes nothing, and reaches the sources and models only through what its Verifier is given.
// It imports provenance, conflict, dispute and gate.
package verify

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/gate"
)

// The verdicts, as package wiki documents them.
const (
	Supported    = "supported"
	Contradicted = "contradicted"
	Unsupported  = "unsupported"
)

// unrelatedBelow is the entailment under which a text with few of a statement's words is not shown.
const unrelatedBelow = 0.1

// Sources is what verifying needs of a workspace.
type Sources interface {
	// Near returns the passages nearest to each text, and its vector or nil.
	Near(ctx context.Context, texts []string) ([][]*provenance.Passage, [][]float32, error)
	// Conflicts runs read in a transaction.
	Conflicts(read func(Conflicts)) error
}

// Conflicts are the disputes among some records, and the policy that settles them.
type Conflicts struct {
	Records *provenance.Records
	Store   *dispute.Store
	Policy  dispute.Policy
}

// Verifier checks statements.
type Verifier struct {
	Gate    gate.Gate
	Sources Sources
	Files   *provenance.Freshness
	// Embed, if set, helps to choose among the passages' sentences.
	Embed Embed
}

// Result is what the sources say of one statement. Package wiki documents its fields.
type Result struct {
	Verdict, Reason, Judge, ConfirmedBy string
	Entailment                          *float64
	Citations                           []provenance.Citation
	Disputed                            bool
	Usage                               llm.Usage
}

// Check gives each statement its result. A second judge is asked about all of them at once.
func (v Verifier) Check(ctx context.Context, statements []Statement) ([]Result, error) {
	texts := make([]string, len(statements))
	for i, s := range statements {
		texts[i] = s.Meant()
	}
	passages, vectors, err := v.Sources.Near(ctx, texts)
	if err != nil {
		return nil, err
	}
	cases := make([]gate.Case, len(statements))
	for i, s := range statements {
		if cases[i], err = caseFor(ctx, s, vectors[i], passages[i], v.Embed); err != nil {
			return nil, err
		}
	}
	verdicts, err := v.Gate.Check(ctx, cases)
	if err != nil {
		return nil, err
	}
	for i := range verdicts {
		verdicts[i] = v.ifStillThere(ctx, verdicts[i])
	}
	results := make([]Result, len(statements))
	return results, v.Sources.Conflicts(func(c Conflicts) {
		for i, s := range statements {
			results[i].conclude(c, s, verdicts[i])
		}
	})
}

// ifStillThere withdraws a verdict that rests on a sentence which its file in raw/ no longer has.
func (v Verifier) ifStillThere(ctx context.Context, verdict gate.Verdict) gate.Verdict {
	for _, claim := range verdict.Claims {
		if v.Files.Lost(ctx, claim) != nil {
			return gate.Verdict{Reason: "the sentence that bore on it is no longer in " + claim.Source().Path + "; run `ibid ingest`", Judge: gate.ByRules, Entailment: -1}
		}
	}
	return verdict
}

// record words the gate's verdict for a reader, and returns the claims to cite.
func (result *Result) record(s Statement, verdict gate.Verdict) []provenance.Claim {
	result.Verdict, result.Reason, result.Judge, result.ConfirmedBy = Unsupported, verdict.Reason, verdict.Judge, verdict.Confirmed
	if verdict.Entailment >= 0 {
		result.Entailment = &verdict.Entailment
	}
	switch {
	case verdict.Stands && verdict.Judge == gate.ByRules:
		result.Verdict, result.Reason = Supported, "the source says so"
	case verdict.Stands:
		result.Verdict, result.Reason = Supported, "it follows from the source"
	case verdict.Contradicted:
		result.Verdict = Contradicted
	case verdict.Reason == gate.NoEvidence, len(verdict.Claims) > 0 && verdict.Entailment < unrelatedBelow && !near(s.Meant(), verdict.Claims):
		result.Reason = "no source speaks of this"
		return nil
	}
	return verdict.Claims
}

// conclude records a verdict, unless the sources disagree on it: then it says so and cites both sides.
func (result *Result) conclude(c Conflicts, s Statement, verdict gate.Verdict) {
	claims := result.record(s, verdict)
	var against []provenance.Claim
	var differs string
	if verdict.Stands {
		against, differs = opposition(c.Records, c.Store, s.Meant(), claims)
	}
	if result.Disputed = len(against) > 0; result.Disputed {
		groups := c.Store.Reader(c.Policy, c.Records.Filter)
		stands := func(claim provenance.Claim) bool { return groups.State(claim) != dispute.Superseded }
		ours, theirs := claims[0].Source().Path, against[0].Source().Path
		switch {
		case !slices.ContainsFunc(against, stands):
			result.Reason = ours + " says so, and supersedes " + theirs + ", which says otherwise"
		case !slices.ContainsFunc(claims, stands):
			result.Verdict, result.Reason = Contradicted, ours+" says so, but "+theirs+" supersedes it: "+differs
		case endsTimeline(groups, claims[0], against):
			result.Reason = ours + " says so, and is the latest of a series in which " + theirs + " says otherwise"
		default:
			result.Verdict, result.Reason = Contradicted, "the sources disagree: "+ours+" says so and "+theirs+" does not: "+differs
		}
	}
	result.Citations = provenance.CiteWithHeaders(slices.Concat(claims, against))
}

// endsTimeline reports whether a claim is in a timeline, and later than all that speaks against it.
func endsTimeline(groups dispute.Reader, claim provenance.Claim, against []provenance.Claim) bool {
	return slices.ContainsFunc(groups.Of(claim), func(g *dispute.Group) bool {
		return g.Timeline && !slices.ContainsFunc(against, func(other provenance.Claim) bool {
			return g.StateOf(other.Ref()) == "" || g.Precedence(claim, other) >= 0
		})
	})
}

// opposition returns the sentences that both contradict a statement and
// conflict with one that supports it, and what the first of them differs in.
// Another vendor's terms or another year's figure do only the first.
func opposition(c *provenance.Records, disputes *dispute.Store, statement string, supporting []provenance.Claim) (against []provenance.Claim, reason string) {
	seen := map[provenance.Ref]bool{}
	for _, claim := range supporting {
		for d := range disputes.Of(claim.Ref()) {
			other, ok := c.Claims.Get(d.B)
			if !ok || d.Relation != conflict.Conflicts || seen[other.Ref()] || !c.Allows(other.Passage.ID) {
				continue
			}
			seen[other.Ref()] = true
			differs := conflict.Differ(conflict.Statement{Text: statement}, dispute.StatementOf(other)).String()
			v := gate.ByRule(statement, gate.EvidenceOf([]provenance.Claim{other}, false))
			if v.Contradicted || !v.Stands && (differs != "" || takesSide(statement, claim, other, d.Difference)) {
				against, reason = append(against, other), cmp.Or(reason, differs, d.Message())
			}
		}
	}
	return against, reason
}

// takesSide reports whether a statement gives the very figure of a claim that another disputes, in whatever words.
func takesSide(statement string, claim, other provenance.Claim, disputed conflict.Difference) bool {
	gives := func(text string, f provenance.Figure) bool {
		return slices.ContainsFunc(provenance.Figures(text), func(g provenance.Figure) bool { return g.Value == f.Value && g.Unit == f.Unit })
	}
	return slices.ContainsFunc(provenance.Figures(claim.Text()), func(f provenance.Figure) bool {
		holds := func(c conflict.Contrast) bool { return strings.Contains(c.A, f.Text) || strings.Contains(c.B, f.Text) }
		return slices.ContainsFunc(disputed, holds) && gives(statement, f) && !gives(other.Text(), f)
	})
}
