package wiki

import (
	"context"
	"strings"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/verify"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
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

// Verify checks each sentence and table row of a text, which may be markdown,
// against the sources. A text with no statement in it is ErrInvalid.
func (w *Workspace) Verify(ctx context.Context, text string, options VerifyOptions) ([]Verification, error) {
	if strings.TrimSpace(text) == "" {
		return nil, files.Invalid("the text to verify is empty")
	}
	results, err := w.statementsIn(ctx, "", []byte(text), options)
	if err != nil {
		return nil, files.Invalid("read the text to verify: %w", err)
	}
	return w.verifyAsAsked(ctx, results, options)
}

// verifyAsAsked gives a verdict to each of the results that has none, by the gate that the options ask for.
func (w *Workspace) verifyAsAsked(ctx context.Context, results []Verification, options VerifyOptions) (_ []Verification, err error) {
	var g gate.Gate
	var spent llm.Usage
	switch {
	case len(results) == 0:
		return nil, files.Invalid("there is no statement to verify; headings, code, links and footnotes are not checked")
	case options.RulesOnly && options.JudgeOnly:
		return nil, files.Invalid("choose the rules alone or the judge alone, not both")
	case options.JudgeOnly:
		g = w.models.Gate()
		g.NoVetoes = true
	case !options.RulesOnly:
		if g, err = w.models.FullGate(ctx, &spent); err != nil {
			return nil, err
		}
	}
	var open []*Verification
	for i := range results {
		if results[i].Verdict == "" {
			open = append(open, &results[i])
		}
	}
	found, err := w.models.Verify(ctx, g, &spent, convert(open, func(v *Verification) verify.Statement { return v.statement }), files.Scope(options.Scope))
	if err != nil {
		return nil, err
	}
	for i, r := range found {
		v := open[i]
		v.Verdict, v.Reason, v.Judge, v.ConfirmedBy = r.Verdict, r.Reason, r.Judge, r.ConfirmedBy
		v.Entailment, v.Citations, v.Disputed, v.Usage = r.Entailment, r.Citations, r.Disputed, Usage(r.Usage)
	}
	return results, nil
}
