package wiki

import (
	"context"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/retrieve/query"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// AnswerDraft is a sentence offered as part of an answer.
type AnswerDraft struct {
	Text string `json:"text"`
	// Claims are the ids of the sources' own sentences that bear it out. A
	// sentence that several sources have is named as "ID@SOURCE".
	Claims []string `json:"claims"`
}

const mostAnswerDrafts = 20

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
		return nil, files.Invalid("an answer has 1 to %d sentences, not %d", mostAnswerDrafts, len(sentences))
	}
	q, err := w.inquire(ctx, question, QueryOptions{})
	if err != nil {
		return nil, err
	}
	var usage llm.Usage
	g, err := w.models.FullGate(ctx, &usage)
	if err == nil {
		err = q.Submit(ctx, g, author, convert(sentences, func(d AnswerDraft) query.Draft { return query.Draft(d) }))
	}
	if err != nil {
		return nil, err
	}
	if len(q.Refused) > 0 {
		q.Warn("nothing was saved; mend or leave out the refused sentences, and submit the whole answer again")
		return describeAnswer(q, "", usage), nil
	}
	return w.conclude(ctx, q, QueryOptions{Save: true}, usage)
}

// authorName trims the name that a submission is signed with, and refuses one that would mislead on a page.
func authorName(author string) (string, error) {
	author = strings.TrimSpace(author)
	if author == "" || strings.EqualFold(author, query.ByRule) || len(author) > longestAuthor || strings.ContainsFunc(author, unicode.IsControl) {
		return "", files.Invalid("the author must be a name of up to %d bytes on one line, other than %q", longestAuthor, query.ByRule)
	}
	return author, nil
}
