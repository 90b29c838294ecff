package answer

import (
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/retrieve/walk"
)

// The reranker's logit for a sentence that surely answers, that probably does, that probably does not, and that surely does not.
const (
	sureLogit     = 4
	likelyLogit   = -2
	doubtfulLogit = -5
	hopelessLogit = -8
)

// How much of a question the passages must hold: as a rule, and when the names or the reranker speak against them.
const (
	someShare = 0.34
	mostShare = 0.56
)

// nearCosine is how near in meaning a passage must be to answer without sharing words.
const nearCosine = 0.6

// answers reports whether the hits answer the question at all.
func answers(hits []walk.Hit, chain []*walk.Hit, sentences []*sentence) bool {
	q, cover := hits[0].Reading.Question, held(chain, sentences[0])
	share, logit := q.Share(cover), bestLogit(sentences)
	unknownName := len(q.Names) > 0 && !slices.ContainsFunc(hits, func(hit walk.Hit) bool { return hit.Reading.HoldsName() })
	switch {
	case logit >= sureLogit:
		return true
	case unknownName:
		return share >= mostShare
	case logit >= likelyLogit || hits[0].Reading.Cosine >= nearCosine:
		return true
	case strayWord(q, cover, sentences[0]):
		return false
	case math.IsInf(logit, -1) || logit >= doubtfulLogit:
		return share >= someShare || heldShare(cover) >= 0.5
	}
	return share >= mostShare || logit >= hopelessLogit && heldShare(cover) >= 0.5
}

// held returns the terms of the question that a chain and its best sentence have.
func held(chain []*walk.Hit, best *sentence) walk.Cover {
	cover := best.loose
	for _, hit := range chain {
		cover = cover.With(hit.Reading.Whole())
	}
	return cover
}

// strayWord reports whether the passages have just one ordinary word of a question, in passing,
// while no source has another: "invented" is no answer to who invented the telephone.
func strayWord(q *walk.Question, cover walk.Cover, best *sentence) bool {
	at, alone := lone(cover)
	if !alone || q.Share(q.Absent, cover) == 0 || namesOf(q)[at] || best.hit.Reading.Title()[at] || best.features[rightFigure] == 1 {
		return false
	}
	uses := 0
	for _, s := range best.hit.Reading.Sentences() {
		if s.Cover[at] {
			uses++
		}
	}
	return uses < 2
}

// lone returns the place of a cover's only term.
func lone(cover walk.Cover) (at int, alone bool) {
	at = slices.Index(cover, true)
	return at, at >= 0 && !slices.Contains(cover[at+1:], true)
}

// heldShare counts terms alike, as one unknown word would otherwise outweigh the rest of a short question.
func heldShare(cover walk.Cover) (share float64) {
	for _, has := range cover {
		if has {
			share++
		}
	}
	return share / float64(max(len(cover), 1))
}
