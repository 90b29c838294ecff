package query

import (
	"context"
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/retrieve/compose"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

// Model is a chat model that words answers.
type Model struct {
	Client        *llm.Client
	ContextTokens int
	// Limit is the longest that it may take, its judging included.
	Limit time.Duration
	// Gate returns the gate for its sentences, whose second judge may take the time that is left.
	Gate func(left time.Duration) gate.Gate
}

// Word has a model answer in its own words, after Quote, and adds the cost to usage. Where it fails, the quotes stay.
func (q *Inquiry) Word(ctx context.Context, model Model, usage *llm.Usage) error {
	writer := compose.Writer{Client: model.Client, ContextTokens: model.ContextTokens, Search: q.searchAgain}
	var cases []gate.Case
	asked := time.Now()
	err := model.Client.Within(ctx, model.Limit, func(ctx context.Context) (err error) {
		cases, *usage, err = writer.Write(ctx, q.Question, q.claims, sentencesOf(q.hits))
		return err
	})
	var draft compose.Draft
	if err == nil {
		draft, err = compose.Judge(ctx, model.Gate(model.Limit-time.Since(asked)), cases)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		q.Warn(err.Error() + "; this answer is by rule alone")
		return nil
	case len(draft.Sentences) > 0:
		if err := q.adopt(ctx, &draft, model.Client.Endpoint().Model); err != nil {
			return err
		}
	case len(draft.Refused) == 0 && len(q.claims) > 0:
		q.Warn("the model found no answer in the sources; these are the closest quotes")
	}
	for _, refusal := range draft.Refused {
		q.Refused = append(q.Refused, compose.Refusal{Text: refusal.Text, Reason: gate.Clause(refusal.Reason)})
	}
	return nil
}

// aside runs steps of the inquiry on other claims, into an answer of their own.
func (q *Inquiry) aside(ctx context.Context, claims []provenance.Claim, steps ...func(*Inquiry, context.Context) error) (*Inquiry, error) {
	other := *q
	other.claims, other.hits, other.Answer = slices.Clone(claims), slices.Clone(q.hits), Answer{}
	return &other, other.run(ctx, steps...)
}

// sides returns those of the claims that are a side of one of the answer's conflicts.
func (q *Inquiry) sides(claims []provenance.Claim) []provenance.Claim {
	return slices.DeleteFunc(claims, func(claim provenance.Claim) bool {
		return !slices.ContainsFunc(q.Conflicts, func(g *dispute.Group) bool {
			return slices.ContainsFunc(g.Sides, func(side dispute.Side) bool {
				return side.Source().Path == claim.Source().Path && side.Start < claim.End && claim.Start < side.End
			})
		})
	})
}

// passagesAdded is how many passages a model gets each time that it searches.
const passagesAdded = 3

func sentencesOf(hits []walk.Hit) (claims []provenance.Claim) {
	for _, hit := range hits {
		claims = append(claims, hit.Claims()...)
	}
	return claims
}

func (q *Inquiry) searchAgain(ctx context.Context, query string) ([]provenance.Claim, error) {
	hits, err := walk.Search(ctx, q.engine, walk.Request{Question: query, Mode: q.Mode, K: passagesAdded})
	q.hits = append(q.hits, hits...)
	return sentencesOf(hits), err
}

// adopt makes a draft the answer. What it cites is checked as the rule's choice
// was, and the quotes that it must not displace follow it.
func (q *Inquiry) adopt(ctx context.Context, draft *compose.Draft, author string) error {
	checked, err := q.aside(ctx, draft.Claims(), (*Inquiry).checkFresh, (*Inquiry).addConflicts)
	if err != nil {
		return err
	}
	for _, warning := range checked.Warnings {
		q.Warn(warning)
	}
	for _, conflict := range checked.Conflicts {
		if !slices.ContainsFunc(q.Conflicts, func(known *dispute.Group) bool { return known.ID == conflict.ID }) {
			q.Conflicts = append(q.Conflicts, conflict)
		}
	}
	added := slices.DeleteFunc(slices.Clone(checked.claims), func(claim provenance.Claim) bool { return gate.Has(draft.Claims(), claim) })
	draft.KeepTo(checked.claims)

	quotes := compose.Union(draft.Displaced(q.Question, q.claims), added, q.sides(compose.Union(q.claims, checked.claims)))
	if len(draft.Refused) > 0 {
		quotes = compose.Union(q.claims, quotes)
	}
	quotes = slices.DeleteFunc(quotes, func(claim provenance.Claim) bool {
		return draft.Repeats(claim) || len(draft.Refused) == 0 && draft.Restates(claim)
	})
	quoted, err := q.aside(ctx, quotes, (*Inquiry).quote)
	if err != nil {
		return err
	}
	q.claims = compose.Union(draft.Claims(), quotes)
	whole, err := q.aside(ctx, q.claims, (*Inquiry).quote)
	if err != nil {
		return err
	}
	for _, path := range whole.Pages {
		q.addPage(path)
	}
	q.Sentences = append(q.inProse(*draft, author), quoted.Sentences...)
	return nil
}

func (q *Inquiry) inProse(draft compose.Draft, author string) []Sentence {
	sentences := []Sentence{}
	for _, written := range draft.Sentences {
		first := written.Claims[0]
		sentence := Sentence{Text: written.Text, Citations: provenance.CiteWithHeaders(written.Claims), Author: author, Judge: written.Judge}
		if len(written.Claims) == 1 && written.Text == first.Text() {
			sentence.Author, sentence.Judge = ByRule, "" // the model only chose it
		}
		if at := slices.IndexFunc(q.hits, func(hit walk.Hit) bool { return hit.ID == first.Passage.ID }); at >= 0 {
			sentence.Via = q.hits[at].Via
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}
