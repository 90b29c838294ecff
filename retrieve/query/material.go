package query

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve/answer"
	"github.com/ibid-wiki/ibid/retrieve/compose"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

// mostPassages is what a model is shown of a question that many sources match, however large its context.
const mostPassages = 32

// Material gathers, after Quote, what a model with room for so many tokens may be shown. It grows
// with the question and not with the room: by a passage for each further source that matches.
func (q *Inquiry) Material(ctx context.Context, room int) (m compose.Material, err error) {
	m = compose.Material{Chosen: q.claims, Others: sentencesOf(q.hits)}
	if m.Notes, err = q.notes(ctx); err != nil {
		return m, err
	}
	if len(q.hits) > 0 {
		m.Others = append(m.Others, sentencesOf(q.hits[0].Rivals)...)
	}
	for _, claim := range q.claims { // a broad question has no hits
		m.Others = append(m.Others, claim.Passage.Claims()...)
	}
	if q.MoreSources > 0 && llm.EstimateTokens(m.Fit(room).String()) < room*3/4 {
		more, err := walk.Search(ctx, q.engine, walk.Request{Question: q.Question, Mode: q.Mode, Source: q.Source, K: min(answer.PassagesRead+q.MoreSources, mostPassages)})
		if err != nil {
			return m, err
		}
		m.Others = append(m.Others, sentencesOf(more)...)
	}
	f := q.Freshness(nil)
	m.Others = slices.DeleteFunc(m.Others, func(claim provenance.Claim) bool { return f.Lost(ctx, claim) != nil })
	return m, ctx.Err()
}

func sentencesOf(hits []walk.Hit) (claims []provenance.Claim) {
	for _, hit := range hits {
		claims = append(claims, hit.Claims()...)
	}
	return claims
}
