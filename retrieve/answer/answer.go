// Package answer chooses, from ranked passages, the few sentences that answer
// a question, or finds that none does. Each sentence is scored by a weighted sum of features.
//
// It reads the hits of package walk and, through an Engine, the ledger and the reranker. It writes nothing.
package answer

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

// PassagesRead is how many hits an answer is chosen from.
const PassagesRead = 8

const (
	// margin is how far a further sentence's score may fall below the best. A chain leaves less room.
	margin = 6
	// A later hit joins the chain, the passages that an answer needs together, when the walk was this sure of it.
	linkBelief, sameSourceBelief = 0.15, 0.7
	// wholeShare of a question counts as all of it.
	wholeShare   = 0.95
	longestChain = 4
)

// Choose returns the sentences that answer the question which found the hits,
// in reading order, or none if the sources do not say. Caveats are for the reader.
func Choose(ctx context.Context, engine retrieve.Engine, hits []walk.Hit) (claims []provenance.Claim, caveats []string, err error) {
	hits = withRivals(hits)
	sentences, chain, err := rank(ctx, engine, hits)
	if err != nil || len(sentences) == 0 {
		return nil, nil, err
	}
	q := hits[0].Reading.Question
	declared, err := values(ctx, engine, hits)
	if err != nil || !answers(hits, chain, sentences) {
		return withValues(q, declared, nil), nil, err
	}
	opening, err := openingAskedFor(engine, hits)
	if err != nil {
		return nil, nil, err
	}
	caveats = thinMatch(chain, sentences)
	if claims = choose(opening, aboutTheNamed(sentences, chain), chain); len(declared) > 0 {
		claims, caveats = withValues(q, declared, claims), nil
	}
	return claims, append(respellings(q, claims), caveats...), nil
}

func choose(opening []provenance.Claim, sentences []*sentence, chain []*walk.Hit) []provenance.Claim {
	if len(chain) == 1 && opening == nil {
		if claims := whole(sentences[0]); claims != nil {
			return claims
		}
	}
	var chosen selection
	for _, claim := range opening {
		chosen.add(claim)
	}
	chosen.add(sentences[0].Claim)
	if declaration, ok := valueOf(sentences[0].Claim); ok {
		chosen.add(declaration)
	}
	if len(chain) > 1 {
		for _, claim := range linkByLink(chain, sentences) {
			chosen.add(claim)
		}
	}
	for _, s := range sentences {
		if s.worthAdding(sentences[0], len(chain)) && chosen.hasRoomFor(s.Claim) {
			chosen.add(s.Claim)
		}
	}
	return chosen
}

// Candidate is a sentence that an answer may quote, as program bench/fit needs it.
type Candidate struct {
	provenance.Claim
	Features []float64
}

// Candidates returns the sentences that Choose chooses among, best first.
func Candidates(ctx context.Context, engine retrieve.Engine, hits []walk.Hit) (candidates []Candidate, err error) {
	sentences, _, err := rank(ctx, engine, withRivals(hits))
	for _, s := range sentences {
		candidates = append(candidates, Candidate{s.Claim, s.features[:]})
	}
	return candidates, err
}

// rank returns the sentences of the hits, best first, and the chain of hits that the question needs.
func rank(ctx context.Context, engine retrieve.Engine, hits []walk.Hit) (sentences []*sentence, chain []*walk.Hit, err error) {
	if sentences = read(hits); len(sentences) == 0 {
		return nil, nil, nil
	}
	score(sentences, false)
	if chain = chainOf(hits, sentences[0]); engine.Rerank != nil {
		err = rerankRest(ctx, engine, sentences, chain)
		score(sentences, true)
	}
	return sentences, chain, err
}

// withRivals adds the passages that might answer in place of the first hit, as the later hits were picked to add to it.
func withRivals(hits []walk.Hit) []walk.Hit {
	if len(hits) == 0 {
		return nil
	}
	all := slices.Clone(hits)
	for _, rival := range hits[0].Rivals {
		if !slices.ContainsFunc(hits, func(hit walk.Hit) bool { return hit.ID == rival.ID }) {
			all = append(all, rival)
		}
	}
	return all
}

// chainOf returns the first hit and those that the question needs beside it:
// the ones that it names, and the ones that a link clearly leads to.
func chainOf(hits []walk.Hit, best *sentence) []*walk.Hit {
	chain, q, covered := []*walk.Hit{&hits[0]}, hits[0].Reading.Question, hits[0].Reading.Whole()
	for i := 1; i < min(len(hits), longestChain); i++ {
		hit, needed := &hits[i], linkBelief
		from := slices.IndexFunc(chain, func(earlier *walk.Hit) bool { return hit.Link != nil && earlier.ID == hit.Link.From.Passage.ID })
		if slices.ContainsFunc(chain, func(earlier *walk.Hit) bool { return earlier.Source.ID == hit.Source.ID }) {
			needed = sameSourceBelief
		}
		adds := q.Share(hit.Reading.Whole(), covered) > 0
		useful := hit.Named && (adds || q.Share(hit.Reading.Title(), best.Cover, best.hit.Reading.Title()) > 0)
		if from >= 0 {
			// "Where was the director born?" may have no word left for the director's page to add.
			open := (from == 0 || chain[from].Named || q.Share(covered) < wholeShare) && !best.complete(hit.Link)
			useful = useful || adds && hit.Link.Adds || hit.Link.Home && (adds || open)
		}
		if useful && hit.Belief >= needed {
			chain, covered = append(chain, hit), covered.With(hit.Reading.Whole())
		}
	}
	return chain
}

// worthAdding reports whether a sentence might be the answer if the best one is not.
func (s *sentence) worthAdding(best *sentence, chain int) bool {
	switch {
	case s.score < best.score-margin/float64(chain), s.opposite:
		return false
	case s.Scored && s.Logit >= likelyLogit, adjoin(s.Claim, best.Claim):
		return true
	case best.complete(nil):
		return s.share >= wholeShare/2
	}
	return s.hit == best.hit || s.hasMoreThanNames() || !slices.Contains(namesOf(s.hit.Reading.Question), false) && s.share > 0
}

// hasMoreThanNames reports whether a sentence has more of the question than the names in it.
func (s *sentence) hasMoreThanNames() bool {
	q := s.hit.Reading.Question
	return q.Share(s.loose, namesOf(q)) > 0 || s.features[alike] > 0
}

// complete reports whether a sentence holds the whole question by itself, and is not just the way to a link.
func (s *sentence) complete(link *walk.Link) bool {
	return s.share >= wholeShare && (link == nil || link.From.Ref() != s.Ref())
}

// linkByLink quotes, for each hit of a chain, the sentence that leads to it and
// the one that adds most; then the openings that say who or what the chain ends at.
func linkByLink(chain []*walk.Hit, sentences []*sentence) []provenance.Claim {
	var claims, openings []provenance.Claim
	for _, hit := range chain {
		var known []walk.Cover
		if hit.Link != nil {
			if at := slices.IndexFunc(sentences, func(s *sentence) bool { return s.Ref() == hit.Link.From.Ref() }); at >= 0 {
				claims, known = append(claims, hit.Link.From), []walk.Cover{sentences[at].loose, sentences[at].hit.Reading.Title()}
			}
		}
		adds := func(s *sentence) float64 {
			return hit.Reading.Question.Share(s.loose, append(known, hit.Reading.Title())...)
		}
		var best *sentence
		for _, s := range sentences {
			const addsWeight = 8
			if s.hit == hit && (best == nil || s.score+addsWeight*adds(s) > best.score+addsWeight*adds(best)) {
				best = s
			}
		}
		last := !slices.ContainsFunc(chain, func(later *walk.Hit) bool { return later.Link != nil && later.Link.From.Passage.ID == hit.ID })
		if best != nil && (last || adds(best) > 0) {
			claims = append(claims, best.Claim)
		}
		if best != nil && last && hit.ID == hit.Source.First && !hit.Reading.Sentences()[0].Hidden && (hit.Named || hit.Link != nil && hit.Link.Home) {
			openings = append(openings, hit.Claim(0))
		}
	}
	return append(claims, openings...)
}

// aboutTheNamed drops the sentences of other sources that speak of nobody whom
// the question names: asked about one vendor, it does not quote another's terms.
func aboutTheNamed(sentences []*sentence, chain []*walk.Hit) []*sentence {
	naming := map[uint32]bool{}
	for _, s := range sentences {
		if s.hit.Reading.HoldsName() {
			naming[s.Source().ID] = true
		}
	}
	if len(naming) == 0 {
		return sentences
	}
	return slices.DeleteFunc(sentences, func(s *sentence) bool {
		link := s.hit.Link
		reached := link != nil && slices.Contains(chain, s.hit) &&
			(link.Home || !slices.ContainsFunc(link.Terms, func(term string) bool { return !slices.Contains(s.Terms, term) }))
		return !naming[s.Source().ID] && !reached
	})
}
