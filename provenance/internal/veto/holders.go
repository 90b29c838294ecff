package veto

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// checkHolders refuses a figure from under one title or heading for a name that the evidence has only under
// another, unless some name links the two sentences and the name has no such figure of its own: one supplier's terms for another's.
func (r *Reading) checkHolders() *Finding {
	for i, t := range r.said.Terms {
		if t.Figure == nil || t.Figure.Weak {
			continue
		}
		matching := r.matching(t.Figure)
		for _, home := range r.sources {
			if len(matching) == 0 || slices.ContainsFunc(matching, func(g given) bool { return !r.apart(home, g.in) }) {
				continue
			}
			rivals := r.rivals(i, func(g given) bool {
				return g.in == home && g.Figure.Like(t.Figure) && g.Figure.Unit == t.Figure.Unit && !has(r.said, g.Term) && r.sharedContext(i, g)*2 >= r.sharedContext(i, matching[0])
			})
			if len(rivals) > 0 {
				return r.instead(i, rivals[0])
			}
		}
		linked := func(g given) bool {
			return slices.ContainsFunc(r.sources, func(home *sentence.Sentence) bool {
				return r.namesMore(r.said, home, nil) && (!r.apart(home, g.in) || r.linked(home, g.in))
			})
		}
		if len(matching) > 0 && slices.ContainsFunc(r.sources, func(home *sentence.Sentence) bool { return r.apart(home, matching[0].in) }) && !slices.ContainsFunc(matching, linked) {
			return refuse(`takes "%s" from what the source says under "%s"`, spelling(r.said, i), r.above[matching[0].in].Text)
		}
	}
	return nil
}

// apart reports whether two sentences stand under different headings, and only the first has any of the statement's names that they do not share.
func (r *Reading) apart(home, other *sentence.Sentence) bool {
	return r.above[home].Text != r.above[other].Text && r.namesMore(r.said, home, other) && !r.namesMore(r.said, other, home)
}

// linked reports whether one of two sentences has a name that the other, or its headings, has too.
func (r *Reading) linked(a, b *sentence.Sentence) bool {
	return r.namesMore(a, b, nil) || r.namesMore(b, a, nil)
}

// namesMore reports whether a name of a text is in one sentence or above it, and not so in another, which may be nil.
func (r *Reading) namesMore(text, in, notIn *sentence.Sentence) bool {
	around := func(s *sentence.Sentence, t *sentence.Term) bool {
		return s != nil && (has(s, t) || has(r.above[s], t))
	}
	return slices.ContainsFunc(text.Terms, func(t sentence.Term) bool { return t.Class == sentence.Name && around(in, &t) && !around(notIn, &t) })
}
