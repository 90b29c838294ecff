package veto

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// wrongFigure refuses figure i, and names the source's figure for the same thing if it can tell which that is.
func (r *Reading) wrongFigure(i int) *Finding {
	said := &r.said.Terms[i]
	f := said.Figure
	if glued(r.said, f) {
		return refuse(`the source does not name "%s"`, r.said.Spelling(figure.Extent{From: f.From, To: f.To + 1}))
	}
	digits := r.said.Tokens[f.Numeral.From]
	if bare := r.figures(func(g given) bool { return g.Figure.Unit == "" && g.in.Tokens[g.From].Lower == digits.Lower }); len(bare) > 0 && len(digits.Lower) > 2 {
		return differs(spelling(r.said, i), bare[0].spelling()) // it is the scale or unit that the evidence lacks
	}
	rivals := r.rivals(i, func(g given) bool {
		unclaimed := !slices.ContainsFunc(r.said.Figures, func(other figure.Figure) bool { return other.From != f.From && g.Figure.Bears(&other) })
		return unclaimed && (g.Figure.Like(f) || g.Figure.Value == f.Value)
	})
	// Where two are about as likely, naming either might pair the figure with the wrong one.
	if len(rivals) == 0 || len(rivals) > 1 && rivals[0].Key != rivals[1].Key && r.sharedContext(i, rivals[0])*5 < r.sharedContext(i, rivals[1])*6 {
		return refuse(`the source does not give "%s"`, spelling(r.said, i))
	}
	rival := rivals[0]
	if f.Bears(rival.Figure) {
		return refuse(`says "%s", which is more exact than the source's "%s"`, spelling(r.said, i), rival.spelling())
	}
	finding := differs(spelling(r.said, i), rival.spelling())
	// An open bound, the same time in other units, or a quantity at another date is unproven but may be true.
	firm := func(t *sentence.Term) bool { return t.Bound == sentence.Exact || t.Bound == sentence.Within }
	dated := f.Kind == figure.Date && slices.ContainsFunc(r.said.Figures, func(g figure.Figure) bool { return g.Kind != figure.Date && !g.Weak && !g.Label && !g.Ordinal() })
	if !f.Equivalent(rival.Figure) && !f.Label && !dated && (f.Unit == "" || rival.Figure.Unit != "") && (firm(said) && firm(rival.Term) || said.Bound == rival.Bound && said.Bound != sentence.Above && said.Bound != sentence.Below) {
		finding.Instead = r.replacing(one(i), rival.spelling())
	}
	return finding
}

func differs(said, source string) *Finding {
	return refuse(`says "%s" where the source says "%s"`, said, source)
}

// instead refuses figure i for the source's g.
func (r *Reading) instead(i int, g given) *Finding {
	f := differs(spelling(r.said, i), g.spelling())
	f.Instead = r.replacing(one(i), g.spelling())
	return f
}

// Alternatives returns the statement with other figures of the evidence in the place of its own,
// or with two of its own exchanged. If a judge prefers one, a right figure is in the wrong place.
func (r *Reading) Alternatives() (found []Finding) {
	const mostEach, most = 2, 6
	for i, t := range r.said.Terms {
		f := t.Figure
		if f == nil || f.Weak || f.Label {
			continue
		}
		rivals := r.rivals(i, func(g given) bool { return g.Figure.Like(f) && g.Figure.Unit == f.Unit && !g.Figure.Equivalent(f) })
		for _, g := range rivals[:min(len(rivals), mostEach)] {
			other := r.instead(i, g)
			if k := slices.IndexFunc(r.said.Terms, func(u sentence.Term) bool { return u.Figure != nil && g.Figure.Bears(u.Figure) }); k > i {
				other.Instead = r.exchanging(i, k)
			} else if k >= 0 {
				continue
			}
			if len(found) < most && !slices.ContainsFunc(found, func(earlier Finding) bool { return earlier.Instead == other.Instead }) {
				found = append(found, *other)
			}
		}
	}
	return found
}

// exchanging returns the statement with term i and the later term k in each other's places.
func (r *Reading) exchanging(i, k int) string {
	s := r.said
	start, end := func(i int) int { return s.Tokens[s.Terms[i].From].Start }, func(i int) int { return s.Tokens[s.Terms[i].To-1].End }
	return s.Text[:start(i)] + spelling(s, k) + s.Text[end(i):start(k)] + spelling(s, i) + s.Text[end(k):]
}

// rivals returns the figures that pass a test and stand among the same words as figure i, those with most of them first.
func (r *Reading) rivals(i int, test func(given) bool) []given {
	f := r.said.Terms[i].Figure
	found := r.figures(func(g given) bool {
		return !g.Figure.Weak && !glued(g.in, g.Figure) && g.Figure.Label == f.Label && test(g) && r.sharedContext(i, g) > 0
	})
	slices.SortStableFunc(found, func(a, b given) int { return r.sharedContext(i, b) - r.sharedContext(i, a) })
	return found
}

// sharedContext scores the terms that stand near both figure i and g; the nearer to both, the more. The same unit counts as one.
func (r *Reading) sharedContext(i int, g given) (score int) {
	const reach = 5
	for k := max(0, i-reach); k < min(len(r.said.Terms), i+reach+1); k++ {
		best := 0
		for n := max(0, g.at-reach); n < min(len(g.in.Terms), g.at+reach+1); n++ {
			if k != i && n != g.at && g.in.Terms[n].Same(&r.said.Terms[k]) {
				best = max(best, (reach+1-max(k-i, i-k))*(reach+1-max(n-g.at, g.at-n)))
			}
		}
		score += best
	}
	if f := r.said.Terms[i].Figure; f.Unit != "" && f.Unit == g.Figure.Unit || f.Value == g.Figure.Value {
		score += reach * reach
	}
	return score
}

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
