package wiki

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/parallel"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/dispute"
	"github.com/ibid-wiki/ibid/wiki/internal/drift"
	"github.com/ibid-wiki/ibid/wiki/internal/prose"
	"github.com/ibid-wiki/ibid/wiki/internal/verify"
	"github.com/ibid-wiki/ibid/wiki/internal/walk"
)

// The values of Verification.Verdict. Each is its name in lower case.
const (
	// Supported: a source says all that the statement says, and none says otherwise.
	Supported = verify.Supported
	// Contradicted: a source says otherwise about the same matter.
	Contradicted = verify.Contradicted
	// Unsupported: no source was found to say it. It may still be true.
	Unsupported = verify.Unsupported
)

// VerifyOptions adjusts Verify and VerifyFile.
type VerifyOptions struct {
	Scope
	// RulesOnly asks no model, even if one is named.
	RulesOnly bool
	// Encoding names the encoding of text that is not UTF-8.
	Encoding string
}

// Verification is what the sources say of one statement.
type Verification struct {
	Text string `json:"text"`
	// Verdict is Supported, Contradicted or Unsupported.
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
	// Citations bear the verdict out. For Unsupported they are the nearest text, if any.
	Citations []Citation `json:"citations"`
	// Disputed says that the sources disagree: the first citation supports the statement and the last does not.
	Disputed bool `json:"disputed,omitempty"`
	// File, Line and, in a PDF, Page are where the statement stands.
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
	Page int    `json:"page,omitempty"`
	// Usage is what it cost to ask a model about this statement.
	Usage Usage `json:"usage,omitzero"`
}

const (
	passagesVerified = 12 // for each statement
	verifiedAtOnce   = 32 // statements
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
	return w.verifyAll(ctx, results, options)
}

// verifier is one run of Verify.
type verifier struct {
	*Workspace
	engine walk.Engine
	files  map[string]*drift.File // by path; nil for one that is as it was ingested
	model  *llm.Client            // nil if there is none, or once it cannot be used
}

// verifyAll gives a verdict to each of the results that has none.
func (w *Workspace) verifyAll(ctx context.Context, results []Verification, options VerifyOptions) (_ []Verification, err error) {
	if len(results) == 0 {
		return nil, invalid("there is no statement to verify; headings, code, links and footnotes are not checked")
	}
	v := verifier{Workspace: w, files: map[string]*drift.File{}}
	// ModeVector brings the embedder and no reranker. The sample tells it the script.
	if v.engine, err = w.engine(ctx, "text: "+prose.Clip(results[0].Text, maxQuestionLen/2), options.Scope, ModeVector); err != nil {
		return nil, err
	}
	if name := w.settings.AnswerModel; name != off && !options.RulesOnly {
		if v.model, err = w.optionalClient(ctx, name); err != nil {
			return nil, err
		}
	}
	done := 0
	for batch := range slices.Chunk(results, verifiedAtOnce) {
		if len(results) > verifiedAtOnce {
			w.progress("verifying", "statements", done, len(results))
		}
		if err := v.batch(ctx, batch); err != nil {
			return nil, err
		}
		done += len(batch)
	}
	return results, nil
}

func (v *verifier) batch(ctx context.Context, results []Verification) error {
	passages, err := v.passages(ctx, results)
	if err != nil {
		return err
	}
	candidates, findings := make([][]catalog.Claim, len(results)), make([]verify.Finding, len(results))
	err = parallel.Each(ctx, len(results), func(i int) error {
		candidates[i] = verify.Candidates(results[i].Text, passages[i])
		findings[i] = verify.Judge(results[i].Text, candidates[i])
		return nil
	})
	for i := range results {
		if err == nil && results[i].Verdict == "" && findings[i].Verdict == Unsupported && v.model != nil {
			findings[i], err = v.ask(ctx, &results[i], candidates[i], findings[i])
		}
		findings[i] = v.ifStillThere(ctx, findings[i])
	}
	if err != nil {
		return err
	}
	return v.engine.View(func(c *catalog.Catalog, _ walk.Index) error {
		for i := range results {
			if results[i].Verdict == "" {
				v.conclude(c, &results[i], findings[i])
			}
		}
		return nil
	})
}

// passages finds the passages nearest to each statement, by keyword and by meaning.
func (v *verifier) passages(ctx context.Context, results []Verification) (found [][]*catalog.Passage, err error) {
	texts, vectors := make([]string, len(results)), make([][]float32, len(results))
	for i, result := range results {
		texts[i] = prose.Clip(result.Text, maxQuestionLen)
	}
	if v.engine.Embed != nil {
		if vectors, err = v.engine.Embed(ctx, texts); err != nil {
			return nil, err
		}
	}
	found = make([][]*catalog.Passage, len(results))
	return found, v.engine.View(func(c *catalog.Catalog, index walk.Index) (err error) {
		for i, text := range texts {
			var byMeaning []retrieve.Hit
			if vectors[i] != nil {
				if byMeaning, err = index.Nearest(ctx, vectors[i], passagesVerified/2, 200); err != nil {
					return err
				}
			}
			for _, hit := range retrieve.Fuse(index.Top(retrieve.Terms(text), nil, passagesVerified), byMeaning) {
				if p := c.Passage(hit.Chunk); p != nil {
					found[i] = append(found[i], p)
				}
			}
		}
		return nil
	})
}

// ask lets the model judge. If it fails, the rule's finding stands. A
// model that is late or unavailable is asked no more, so it costs one timeout.
func (v *verifier) ask(ctx context.Context, result *Verification, candidates []catalog.Claim, byRule verify.Finding) (verify.Finding, error) {
	var finding verify.Finding
	err := v.model.Within(ctx, v.timeout(), func(ctx context.Context) (err error) {
		var usage llm.Usage
		finding, usage, err = verify.Ask(ctx, v.model, v.settings.ContextTokens, result.Text, candidates, byRule)
		result.Usage = Usage(usage)
		return err
	})
	if err != nil && ctx.Err() == nil {
		v.notice("%v; going on by rule alone", err)
		if errors.Is(err, llm.ErrFatal) || errors.Is(err, llm.ErrUnavailable) {
			v.model = nil
		}
	}
	return finding, ctx.Err()
}

// ifStillThere withdraws a finding that rests on a sentence which its file in raw/ no longer has.
func (v *verifier) ifStillThere(ctx context.Context, finding verify.Finding) verify.Finding {
	for _, claim := range finding.Claims {
		if v.editedOut(ctx, claim, v.files, func(message string) { v.notice("%s", message) }) {
			return verify.Finding{Verdict: Unsupported, Reason: "the sentence that bore on it is no longer in " + claim.Source().Path + "; run `ibid ingest`"}
		}
	}
	return finding
}

// conclude records a finding, unless the sources disagree on it: then it says so and cites both sides.
func (v *verifier) conclude(c *catalog.Catalog, result *Verification, finding verify.Finding) {
	result.Verdict, result.Reason = finding.Verdict, finding.Reason
	var against []catalog.Claim
	var differs string
	if finding.Verdict == Supported {
		against, differs = verify.Opposition(c, result.Text, finding.Claims)
	}
	if result.Disputed = len(against) > 0; result.Disputed {
		stands := func(claim catalog.Claim) bool { return v.stateOf(c, claim) != dispute.Superseded }
		ours, theirs := finding.Claims[0].Source().Path, against[0].Source().Path
		switch {
		case !slices.ContainsFunc(against, stands):
			result.Reason = ours + " says so, and supersedes " + theirs + ", which says otherwise"
		case !slices.ContainsFunc(finding.Claims, stands):
			result.Verdict, result.Reason = Contradicted, ours+" says so, but "+theirs+" supersedes it: "+differs
		case v.endsTimeline(c, finding.Claims[0], against):
			result.Reason = ours + " says so, and is the latest of a series in which " + theirs + " says otherwise"
		default:
			result.Verdict, result.Reason = Contradicted, "the sources disagree: "+ours+" says so and "+theirs+" does not: "+differs
		}
	}
	result.Citations = citationsOfAll(slices.Concat(finding.Claims, against))
}

// endsTimeline reports whether a claim is in a timeline, and later than all that speaks against it.
func (v *verifier) endsTimeline(c *catalog.Catalog, claim catalog.Claim, against []catalog.Claim) bool {
	return slices.ContainsFunc(v.disputes(c).Of(claim), func(g *dispute.Group) bool {
		return g.Timeline && !slices.ContainsFunc(against, func(other catalog.Claim) bool {
			return g.StateOf(other.Ref()) == "" || g.Precedence(claim, other) >= 0
		})
	})
}

// citationsOfAll cites claims and their tables' headers, each once. It is never nil.
func citationsOfAll(claims []catalog.Claim) []Citation {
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
