package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/compose"
)

// Draft is a sentence that was written elsewhere, and the ids of the claims that it cites.
type Draft struct {
	Text   string
	Claims []string
}

const mostClaimsCited = 8

// Submit makes drafts the answer if all of them pass a gate. Otherwise the answer has only Refused and Warnings.
func (q *Inquiry) Submit(ctx context.Context, g gate.Gate, author string, drafts []Draft) error {
	var cases []gate.Case
	err := q.engine.View(func(c *retrieve.Corpus, _ retrieve.Index) error {
		cases = answerCases(c.Claims, drafts)
		return nil
	})
	if err != nil {
		return err
	}
	draft, err := compose.Judge(ctx, g, cases)
	if err == nil && len(draft.Refused) == 0 {
		q.claims = draft.Claims()
		err = q.adopt(ctx, &draft, author)
	}
	if len(draft.Refused) > 0 {
		q.Answer = Answer{Refused: draft.Refused, Warnings: q.Warnings}
	}
	return err
}

func answerCases(c *provenance.Claims, sentences []Draft) (cases []gate.Case) {
	for _, sentence := range sentences {
		evidence, reason := evidenceNamed(c, sentence.Claims)
		if reason != "" {
			cases = append(cases, gate.Case{Statement: sentence.Text, Flaw: reason})
			continue
		}
		numbers := make([]int, len(evidence))
		for i := range numbers {
			numbers[i] = i + 1
		}
		for _, wording := range gate.Sentences(sentence.Text) {
			cases = append(cases, gate.Numbered(wording, numbers, evidence))
		}
	}
	return cases
}

// evidenceNamed returns the source sentences that some ids name, or why they cannot serve.
func evidenceNamed(c *provenance.Claims, names []string) (evidence []provenance.Claim, reason string) {
	if len(names) == 0 || len(names) > mostClaimsCited {
		return nil, fmt.Sprintf("cites %d claims; give the ids of 1 to %d", len(names), mostClaimsCited)
	}
	for _, name := range names {
		id, source, placed := strings.Cut(strings.TrimSpace(name), "@")
		claims := slices.DeleteFunc(c.ByID(id), func(claim provenance.Claim) bool {
			return claim.ID() != id || placed && claim.Source().Path != source && claim.Source().Path != "raw/"+source
		})
		if len(claims) == 0 {
			return nil, fmt.Sprintf("cites %q, which is not the id of a source's own sentence; only those are evidence", name)
		}
		first, last := claims[0].Source().Path, claims[len(claims)-1].Source().Path
		if first != last {
			return nil, fmt.Sprintf("cites a sentence that several sources have; say which, as in %q or %q", id+"@"+first, id+"@"+last)
		}
		evidence = compose.Union(evidence, claims[:1])
	}
	return evidence, ""
}
