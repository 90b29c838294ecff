package wiki

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/retrieve/compose"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// AnswerDraft is a sentence offered as part of an answer.
type AnswerDraft struct {
	Text string `json:"text"`
	// Claims are the ids of the sources' own sentences that bear it out. A
	// sentence that several sources have is named as "ID@SOURCE".
	Claims []string `json:"claims"`
}

const mostAnswerDrafts, mostClaimsCited = 20, 8

// SubmitAnswer gates an answer that was written elsewhere and saves it as
// QueryOptions.Save would a model's, in place of an earlier answer to the question.
//
// If any sentence is refused, nothing is saved, since the rest may mislead
// without it: the Answer then has only Refused and Warnings. Otherwise the quotes
// follow that the wording must not displace: figures left out, and the other side of a conflict.
func (w *Workspace) SubmitAnswer(ctx context.Context, question, author string, sentences ...AnswerDraft) (*Answer, error) {
	author, err := authorName(author)
	if err != nil {
		return nil, err
	}
	if len(sentences) == 0 || len(sentences) > mostAnswerDrafts {
		return nil, invalid("an answer has 1 to %d sentences, not %d", mostAnswerDrafts, len(sentences))
	}
	q, err := w.inquire(ctx, question, QueryOptions{})
	if err != nil {
		return nil, err
	}
	cases, err := catalog.Get(w.ledger, func(c *catalog.Catalog) []gate.Case { return answerCases(c, sentences) })
	if err != nil {
		return nil, err
	}
	g, err := w.fullGate(ctx, &q.answer.Usage)
	if err != nil {
		return nil, err
	}
	draft, err := compose.Judge(ctx, g, cases)
	if err == nil && len(draft.Refused) == 0 {
		q.claims = draft.Claims()
		err = q.adopt(ctx, &draft, author)
	}
	if err != nil {
		return nil, err
	}
	for _, refusal := range draft.Refused {
		q.answer.Refused = append(q.answer.Refused, Refusal(refusal))
	}
	if len(draft.Refused) > 0 {
		q.answer.Sentences, q.answer.Conflicts, q.answer.Pages = []Sentence{}, []Conflict{}, []string{}
		q.warnOnce("nothing was saved; mend or leave out the refused sentences, and submit the whole answer again")
		return q.answer, nil
	}
	q.conclude()
	return q.answer, q.save(ctx)
}

func answerCases(c *catalog.Catalog, sentences []AnswerDraft) (cases []gate.Case) {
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
func evidenceNamed(c *catalog.Catalog, names []string) (evidence []provenance.Claim, reason string) {
	if len(names) == 0 || len(names) > mostClaimsCited {
		return nil, fmt.Sprintf("cites %d claims; give the ids of 1 to %d", len(names), mostClaimsCited)
	}
	for _, name := range names {
		id, source, placed := strings.Cut(strings.TrimSpace(name), "@")
		claims := slices.DeleteFunc(c.Claims.ByID(id), func(claim provenance.Claim) bool {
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

// authorName trims the name that a submission is signed with, and refuses one that would mislead on a page.
func authorName(author string) (string, error) {
	author = strings.TrimSpace(author)
	if author == "" || strings.EqualFold(author, byRule) || len(author) > longestAuthor || strings.ContainsFunc(author, unicode.IsControl) {
		return "", invalid("the author must be a name of up to %d bytes on one line, other than %q", longestAuthor, byRule)
	}
	return author, nil
}
