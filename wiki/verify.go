package wiki

import (
	"context"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/verify"
	"github.com/ibid-wiki/ibid/retrieve"
)

// The values of Verification.Verdict. Each is its name in lower case.
const (
	// Supported: the sources say all that the statement says, and none says otherwise.
	Supported = "supported"
	// Contradicted: a source says otherwise about the same subject.
	Contradicted = "contradicted"
	// Unsupported: no source was found to say it. It may still be true.
	Unsupported = "unsupported"
)

// VerifyOptions adjusts Verify and VerifyFile.
type VerifyOptions struct {
	Scope
	// RulesOnly asks no judge and no chat model, so only what is all but a quote is Supported.
	RulesOnly bool
	// JudgeOnly applies no veto and asks no chat model. It serves to measure the judge.
	JudgeOnly bool
	// Encoding names the encoding of text that is not UTF-8.
	Encoding string
}

// Verification is what the sources say of one statement.
type Verification struct {
	Text string `json:"text"`
	// ReadAs is what was checked, if Text says "it" or "she" of something in the sentences before, or is an unticked task.
	ReadAs string `json:"read_as,omitempty"`
	// Verdict is Supported, Contradicted or Unsupported.
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
	// Judge is who decided: "rules" or a model's name. ConfirmedBy is a chat model that agreed.
	Judge       string `json:"judge"`
	ConfirmedBy string `json:"confirmed_by,omitempty"`
	// Entailment is the entailment model's probability that the statement follows from the citations, if it was asked.
	Entailment *float64 `json:"entailment,omitempty"`
	// Citations bear the verdict out. For Unsupported they are the nearest text, if any.
	Citations []Citation `json:"citations"`
	// Disputed says that the sources disagree: the first citation supports the statement and the last does not.
	Disputed bool `json:"disputed,omitempty"`
	// File, Line and, in a PDF, Page are where the statement stands.
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
	Page int    `json:"page,omitempty"`
	// Usage is what it cost to ask a chat model. One call serves many statements, and the first of them bears it.
	Usage Usage `json:"usage,omitzero"`

	statement verify.Statement
}

const (
	passagesVerified = 12 // for each statement
	// unrelatedBelow is the entailment under which a text with few of a statement's words is not shown.
	unrelatedBelow = 0.1
	verifiedAtOnce = 32 // statements
)

// Verify checks each sentence and table row of a text, which may be markdown,
// against the sources. A text with no statement in it is ErrInvalid.
func (w *Workspace) Verify(ctx context.Context, text string, options VerifyOptions) ([]Verification, error) {
	if strings.TrimSpace(text) == "" {
		return nil, invalid("the text to verify is empty")
	}
	results, err := w.statementsIn(ctx, "", []byte(text), options)
	if err != nil {
		return nil, invalid("read the text to verify: %w", err)
	}
	return w.verifyAsAsked(ctx, results, options)
}

// verifier is one run of Verify.
type verifier struct {
	*Workspace
	engine retrieve.Engine
	files  map[string]*provenance.Drift // by path; nil for one that is as it was ingested
	gate   gate.Gate
	spent  *Usage // by the gate, since it was last charged to a result
}

// verifyAsAsked is verifyAll with the gate that the options ask for.
func (w *Workspace) verifyAsAsked(ctx context.Context, results []Verification, options VerifyOptions) (_ []Verification, err error) {
	if len(results) == 0 {
		return nil, invalid("there is no statement to verify; headings, code, links and footnotes are not checked")
	}
	v := verifier{Workspace: w, spent: new(Usage)}
	switch {
	case options.RulesOnly && options.JudgeOnly:
		return nil, invalid("choose the rules alone or the judge alone, not both")
	case options.JudgeOnly:
		v.gate = w.gate()
		v.gate.NoVetoes = true
	case !options.RulesOnly:
		if v.gate, err = w.fullGate(ctx, v.spent); err != nil {
			return nil, err
		}
	}
	return v.verifyAll(ctx, results, options.Scope)
}

// verifyAll gives a verdict to each of the results that has none.
func (v *verifier) verifyAll(ctx context.Context, results []Verification, scope Scope) (_ []Verification, err error) {
	v.files = map[string]*provenance.Drift{}
	// ModeVector brings the embedder and no reranker. The sample tells it the script.
	if v.engine, err = v.Workspace.engine(ctx, "text: "+prose.Clip(results[0].Text, maxQuestionLen/2), scope, ModeVector); err != nil {
		return nil, err
	}
	done := 0
	for batch := range slices.Chunk(results, verifiedAtOnce) {
		if len(results) > verifiedAtOnce {
			v.progress("verifying", "statements", done, len(results))
		}
		if err := v.batch(ctx, batch); err != nil {
			return nil, err
		}
		done += len(batch)
	}
	return results, nil
}

func (v *verifier) batch(ctx context.Context, results []Verification) error {
	passages, vectors, err := v.passages(ctx, results)
	if err != nil {
		return err
	}
	var embed verify.Embed
	if !onServer(v.settings.Embedder) { // a server would be paid for each statement's sentences
		embed = v.engine.Embed
	}
	cases := make([]gate.Case, len(results))
	for i, result := range results {
		if result.Verdict == "" {
			if cases[i], err = verify.Case(ctx, result.statement, vectors[i], passages[i], embed); err != nil {
				return err
			}
		}
	}
	verdicts, err := v.gate.Check(ctx, cases)
	if err != nil {
		return err
	}
	results[0].Usage, *v.spent = *v.spent, Usage{}
	for i := range verdicts {
		verdicts[i] = v.ifStillThere(ctx, verdicts[i])
	}
	return v.engine.View(func(c *retrieve.Corpus, _ retrieve.Index) error {
		for i := range results {
			if results[i].Verdict == "" {
				v.conclude(c, &results[i], verdicts[i])
			}
		}
		return nil
	})
}

// passages finds the passages nearest to each statement, by keyword and by meaning. It also returns the statements' vectors.
func (v *verifier) passages(ctx context.Context, results []Verification) (found [][]*provenance.Passage, vectors [][]float32, err error) {
	texts, vectors := make([]string, len(results)), make([][]float32, len(results))
	for i, result := range results {
		texts[i] = prose.Clip(result.statement.Meant(), maxQuestionLen)
	}
	if v.engine.Embed != nil {
		if vectors, err = v.engine.Embed(ctx, texts); err != nil {
			return nil, nil, err
		}
	}
	found = make([][]*provenance.Passage, len(results))
	return found, vectors, v.engine.View(func(c *retrieve.Corpus, index retrieve.Index) error {
		var queries []retrieve.Query
		for i, text := range texts {
			queries = append(queries,
				retrieve.Query{Terms: lex.Terms(text), K: passagesVerified},
				retrieve.Query{Vector: vectors[i], K: passagesVerified / 2, Shortlist: 200})
		}
		lists, err := index.Search(ctx, c.Filter, queries...)
		if err != nil {
			return err
		}
		for i := range texts {
			for _, hit := range retrieve.Fuse(lists[2*i], lists[2*i+1]) {
				if p := c.Claims.Passage(hit.Chunk); p != nil {
					found[i] = append(found[i], p)
				}
			}
		}
		return nil
	})
}

// ifStillThere withdraws a verdict that rests on a sentence which its file in raw/ no longer has.
func (v *verifier) ifStillThere(ctx context.Context, verdict gate.Verdict) gate.Verdict {
	for _, claim := range verdict.Claims {
		if v.editedOut(ctx, claim, v.files, func(message string) { v.notice("%s", message) }) {
			return gate.Verdict{
				Reason: "the sentence that bore on it is no longer in " + claim.Source().Path + "; run `ibid ingest`", Judge: gate.ByRules, Entailment: -1,
			}
		}
	}
	return verdict
}

// record words the gate's verdict for a reader, and returns the claims to cite.
func (result *Verification) record(verdict gate.Verdict) []provenance.Claim {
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
	case verdict.Reason == gate.NoEvidence, len(verdict.Claims) > 0 && verdict.Entailment < unrelatedBelow && !verify.Near(result.statement.Meant(), verdict.Claims):
		result.Reason = "no source speaks of this"
		return nil
	}
	return verdict.Claims
}

// conclude records a verdict, unless the sources disagree on it: then it says so and cites both sides.
func (v *verifier) conclude(c *retrieve.Corpus, result *Verification, verdict gate.Verdict) {
	claims := result.record(verdict)
	var against []provenance.Claim
	var differs string
	if verdict.Stands {
		against, differs = verify.Opposition(c.Records, c.Disputes, result.statement.Meant(), claims)
	}
	if result.Disputed = len(against) > 0; result.Disputed {
		stands := func(claim provenance.Claim) bool { return v.stateOf(c, claim) != dispute.Superseded }
		ours, theirs := claims[0].Source().Path, against[0].Source().Path
		switch {
		case !slices.ContainsFunc(against, stands):
			result.Reason = ours + " says so, and supersedes " + theirs + ", which says otherwise"
		case !slices.ContainsFunc(claims, stands):
			result.Verdict, result.Reason = Contradicted, ours+" says so, but "+theirs+" supersedes it: "+differs
		case v.endsTimeline(c, claims[0], against):
			result.Reason = ours + " says so, and is the latest of a series in which " + theirs + " says otherwise"
		default:
			result.Verdict, result.Reason = Contradicted, "the sources disagree: "+ours+" says so and "+theirs+" does not: "+differs
		}
	}
	result.Citations = citationsOfAll(slices.Concat(claims, against))
}

// endsTimeline reports whether a claim is in a timeline, and later than all that speaks against it.
func (v *verifier) endsTimeline(c *retrieve.Corpus, claim provenance.Claim, against []provenance.Claim) bool {
	return slices.ContainsFunc(v.disputes(c).Of(claim), func(g *dispute.Group) bool {
		return g.Timeline && !slices.ContainsFunc(against, func(other provenance.Claim) bool {
			return g.StateOf(other.Ref()) == "" || g.Precedence(claim, other) >= 0
		})
	})
}

// citationsOfAll cites claims and their tables' headers, each once. It is never nil.
func citationsOfAll(claims []provenance.Claim) []Citation {
	citations := []Citation{}
	for _, claim := range claims {
		for _, citation := range citationsOf(claim) {
			if !slices.Contains(citations, citation) {
				citations = append(citations, citation)
			}
		}
	}
	return citations
}
