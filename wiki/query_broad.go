package wiki

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/broad"
)

// chooseBroadly fills q.claims and q.answer.Pages for a question about a whole
// chapter, book or relation, and reports whether the question was of that kind.
func (q *inquiry) chooseBroadly(ctx context.Context) (bool, error) {
	question, ok := broad.Read(q.question)
	if !ok {
		return false, nil
	}
	var reply broad.Reply
	err := q.engine.View(func(c *retrieve.Corpus, index retrieve.Index) (err error) {
		reply, err = question.Answer(ctx, c, index)
		return err
	})
	if err != nil || len(reply.Claims) == 0 && !reply.Missing {
		return false, err
	}
	q.claims = reply.Claims
	for _, p := range reply.Pages {
		if len(q.answer.Pages) < pagesShown && !slices.Contains(q.answer.Pages, p.Path()) {
			q.answer.Pages = append(q.answer.Pages, p.Path())
		}
	}
	if reply.Warning != "" {
		q.answer.Warnings = append(q.answer.Warnings, reply.Warning)
	}
	return true, nil
}
