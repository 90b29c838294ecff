package wiki

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/retrieve/compose"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

// Refusal is a sentence that the gate did not let through.
type Refusal struct {
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

// passagesAdded is how many passages a model gets each time that it searches.
const passagesAdded = 3

// writeProse has the model, if one is named, answer in its own words. Where it
// fails, the answer stays as the rules gave it.
func (q *inquiry) writeProse(ctx context.Context) error {
	if q.settings.AnswerModel == off || q.options.QuotesOnly {
		return nil
	}
	// What the embedder may have taken of the timeout is no longer to be had.
	limit := q.timeout()
	if onServer(q.settings.Embedder) {
		limit -= min(time.Since(q.began), q.embedderShare())
	}
	client, err := q.client(ctx, q.settings.AnswerModel)
	if errors.Is(err, ErrUntrusted) {
		q.warnOnce(err.Error())
		return nil
	} else if err != nil {
		return err
	}
	model := compose.Writer{Client: client, ContextTokens: q.settings.ContextTokens, Search: q.searchAgain}
	var cases []gate.Case
	asked := time.Now()
	err = client.Within(ctx, limit, func(ctx context.Context) (err error) {
		var usage llm.Usage
		cases, usage, err = model.Write(ctx, q.question, q.claims, sentencesOf(q.hits))
		q.answer.Usage = Usage(usage)
		return err
	})
	var draft compose.Draft
	if err == nil {
		draft, err = compose.Judge(ctx, q.gateAsking(client, limit-time.Since(asked), &q.answer.Usage, q.warnOnce), cases)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		q.warnOnce(err.Error() + "; this answer is by rule alone")
		return nil
	case len(draft.Sentences) > 0:
		if err := q.adopt(ctx, &draft, client.Endpoint().Model); err != nil {
			return err
		}
	case len(draft.Refused) == 0 && len(q.claims) > 0:
		q.warnOnce("the model found no answer in the sources; these are the closest quotes")
	}
	for _, refusal := range draft.Refused {
		q.answer.Refused = append(q.answer.Refused, Refusal{refusal.Text, gate.Clause(refusal.Reason)})
	}
	return nil
}

func (q *inquiry) warnOnce(warning string) {
	if !slices.Contains(q.answer.Warnings, warning) {
		q.answer.Warnings = append(q.answer.Warnings, warning)
	}
}

func sentencesOf(hits []walk.Hit) (claims []provenance.Claim) {
	for _, hit := range hits {
		claims = append(claims, hit.Claims()...)
	}
	return claims
}

func (q *inquiry) searchAgain(ctx context.Context, query string) ([]provenance.Claim, error) {
	hits, err := walk.Search(ctx, q.engine, walk.Request{Question: query, Mode: string(q.options.Mode), K: passagesAdded})
	q.hits = append(q.hits, hits...)
	return sentencesOf(hits), err
}

// aside runs steps of the inquiry on other claims, into an answer of their own.
func (q *inquiry) aside(ctx context.Context, claims []provenance.Claim, steps ...func(*inquiry, context.Context) error) (*inquiry, error) {
	other := *q
	other.claims, other.hits, other.answer = slices.Clone(claims), slices.Clone(q.hits), &Answer{Question: q.question, Pages: []string{}}
	for _, step := range steps {
		if err := step(&other, ctx); err != nil {
			return nil, err
		}
	}
	return &other, nil
}

// adopt makes a draft the answer. What it cites is checked as the rule's choice
// was, and the quotes that it must not displace follow it.
func (q *inquiry) adopt(ctx context.Context, draft *compose.Draft, author string) error {
	checked, err := q.aside(ctx, draft.Claims(), (*inquiry).checkFresh, (*inquiry).addConflicts)
	if err != nil {
		return err
	}
	for _, warning := range checked.answer.Warnings {
		q.warnOnce(warning)
	}
	for _, conflict := range checked.answer.Conflicts {
		if !slices.ContainsFunc(q.answer.Conflicts, func(known Conflict) bool { return known.ID == conflict.ID }) {
			q.answer.Conflicts = append(q.answer.Conflicts, conflict)
		}
	}
	added := slices.DeleteFunc(slices.Clone(checked.claims), func(claim provenance.Claim) bool { return gate.Has(draft.Claims(), claim) })
	draft.KeepTo(checked.claims)

	quotes := compose.Union(draft.Displaced(q.question, q.claims), added, q.sides(compose.Union(q.claims, checked.claims)))
	if len(draft.Refused) > 0 {
		quotes = compose.Union(q.claims, quotes)
	}
	quotes = slices.DeleteFunc(quotes, func(claim provenance.Claim) bool {
		return draft.Repeats(claim) || len(draft.Refused) == 0 && draft.Restates(claim)
	})
	quoted, err := q.aside(ctx, quotes, (*inquiry).quote)
	if err != nil {
		return err
	}
	q.claims = compose.Union(draft.Claims(), quotes)
	whole, err := q.aside(ctx, q.claims, (*inquiry).quote)
	if err != nil {
		return err
	}
	pages := q.answer.Pages
	for _, path := range whole.answer.Pages {
		if len(pages) < pagesShown && !slices.Contains(pages, path) {
			pages = append(pages, path)
		}
	}
	q.answer.Pages, q.answer.Sentences = pages, append(q.inProse(*draft, author), quoted.answer.Sentences...)
	return nil
}

// sides returns those of the claims that are a side of one of the answer's conflicts.
func (q *inquiry) sides(claims []provenance.Claim) []provenance.Claim {
	return slices.DeleteFunc(claims, func(claim provenance.Claim) bool {
		return !slices.ContainsFunc(q.answer.Conflicts, func(conflict Conflict) bool {
			return slices.ContainsFunc(conflict.Citations, func(side Citation) bool {
				return side.Source == claim.Source().Path && side.Start < claim.End && claim.Start < side.End
			})
		})
	})
}

func (q *inquiry) inProse(draft compose.Draft, author string) []Sentence {
	sentences := []Sentence{}
	for _, written := range draft.Sentences {
		first := written.Claims[0]
		sentence := Sentence{Text: written.Text, Citations: citationsOfAll(written.Claims), Author: author, Judge: written.Judge}
		if len(written.Claims) == 1 && written.Text == first.Text() {
			sentence.Author, sentence.Judge = byRule, "" // the model only chose it
		}
		if at := slices.IndexFunc(q.hits, func(hit walk.Hit) bool { return hit.ID == first.Passage.ID }); at >= 0 {
			sentence.Via = q.hits[at].Via
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}
