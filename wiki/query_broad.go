package wiki

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/wiki/internal/broad"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/walk"
)

// chooseBroadly fills q.claims and q.answer.Pages for a question about a whole
// chapter, book or relation, and reports whether the question was of that kind.
func (q *inquiry) chooseBroadly(context.Context) (bool, error) {
	question, ok := broad.Read(q.question)
	if !ok {
		return false, nil
	}
	var reply broad.Reply
	err := q.engine.View(func(c *catalog.Catalog, _ walk.Index) error {
		scope, err := q.options.sources(c)
		if err == nil {
			reply = question.Answer(c, scope)
		}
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
