package answer

import (
	"slices"

	"github.com/ibid-wiki/ibid/wiki/internal/walk"
)

// The reranker's logit for a sentence that surely answers, that probably does, and that surely does not.
const (
	sureLogit     = 4
	likelyLogit   = -2
	hopelessLogit = -8
)

// holdsName reports whether a passage has most of one of the question's names.
func holdsName(r *walk.Reading) bool {
	const most = 0.75
	q, whole := r.Question, r.Whole()
	return slices.ContainsFunc(q.Names, func(name []int) bool {
		var held, all float64
		for _, at := range name {
			if all += q.Shares[at]; whole[at] {
				held += q.Shares[at]
			}
		}
		return held >= most*all
	})
}

// says reports whether the hits answer the question at all.
func says(hits []walk.Hit, chain []*walk.Hit, sentences []*sentence) bool {
	q := hits[0].Reading.Question
	named := slices.ContainsFunc(hits, func(hit walk.Hit) bool { return holdsName(hit.Reading) })
	return bestLogit(sentences) >= sureLogit || named || len(q.Names) == 0
}

// saysAlone reports whether the best sentence of one source answers the question.
func saysAlone(s *sentence) bool { return s.share > 0.4 }
