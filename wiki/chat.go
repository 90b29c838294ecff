package wiki

import (
	"cmp"
	"context"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/retrieve/followup"
)

// Chat is a run of questions, in which each may lean on those before. It is not safe for concurrent use.
type Chat struct {
	// OnReadAs, if set, receives Answer.ReadAs, when there is one, before the question is answered.
	OnReadAs func(question string)

	w     *Workspace
	turns []followup.Turn
}

// Chat starts a conversation. Nothing of it is stored.
func (w *Workspace) Chat() *Chat { return &Chat{w: w} }

// Ask is Query for a question that may be a follow-up, such as "And when is it due?".
// An answer is saved under the question as it was read.
func (c *Chat) Ask(ctx context.Context, question string, options QueryOptions) (*Answer, error) {
	q, err := c.w.inquire(ctx, question, options)
	if err != nil {
		return nil, err
	}
	var usage llm.Usage
	if len(c.turns) > 0 {
		if err := c.w.models.FollowUp(ctx, q, c.turns, options.QuotesOnly, &usage); err != nil {
			return nil, err
		}
	}
	readAs := ""
	if q.Question != question {
		if readAs = q.Question; c.OnReadAs != nil {
			c.OnReadAs(readAs)
		}
	}
	a, err := c.w.answer(ctx, q, options, usage)
	if err != nil {
		return a, err
	}
	a.Question, a.ReadAs = question, readAs
	turn := followup.Turn{Question: cmp.Or(readAs, question)}
	if a.Answered {
		turn.Answer, turn.Source = a.Text, a.Sentences[0].Citations[0].Source
	}
	c.turns = append(c.turns[max(0, len(c.turns)+1-followup.TurnsRead):], turn)
	return a, nil
}
