package veto

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// given is a figure of the evidence.
type given struct {
	*sentence.Term
	in *sentence.Sentence
	at int
}

func (g given) spelling() string { return spelling(g.in, g.at) }

// figures returns those of the evidence that pass a test.
func (r *Reading) figures(test func(given) bool) (found []given) {
	for _, s := range r.sources {
		for k := range s.Terms {
			if g := (given{&s.Terms[k], s, k}); g.Figure != nil && test(g) {
				found = append(found, g)
			}
		}
	}
	return found
}

func (r *Reading) gives(test func(given) bool) bool { return len(r.figures(test)) > 0 }

// matching returns the figures of the evidence that have the value and unit of f.
func (r *Reading) matching(f *figure.Figure) []given {
	return r.figures(func(g given) bool { return g.Figure.Bears(f) })
}

// checkFigures finds each figure in the evidence.
func (r *Reading) checkFigures() *Finding {
	for i, t := range r.said.Terms {
		f := t.Figure
		if f == nil || f.Weak || r.looseRank(i) {
			continue
		}
		if len(r.matching(f)) == 0 && !r.inTitle(f) && len(r.cells(f)) == 0 && !r.datedInParts(f) && !r.unitImplied(f) && !r.unitApart(i) {
			return r.wrongFigure(i)
		}
	}
	return nil
}

// looseRank reports whether figure i is a "first" or "second" that may be a manner of speaking:
// it is in words, and the evidence gives no rank to the same thing.
func (r *Reading) looseRank(i int) bool {
	f := r.said.Terms[i].Figure
	inDigits := slices.ContainsFunc(r.said.Tokens[f.From:f.To], func(t lex.Token) bool { return t.Kind == lex.Digits })
	return f.Ordinal() && f.Unit == "" && !inDigits && !r.gives(func(g given) bool {
		return g.Figure.Ordinal() && i+1 < len(r.said.Terms) && g.at+1 < len(g.in.Terms) && g.in.Terms[g.at+1].Same(&r.said.Terms[i+1])
	})
}

// glued reports whether a figure is part of a word, as in "401k" or "37signals".
func glued(s *sentence.Sentence, f *figure.Figure) bool {
	next := s.Tokens.At(f.To)
	return next.Kind == lex.Letters && !next.Spaced
}

// inTitle lets a title or heading give a date, a version, or the number in a name such as "Apollo 11" or "3M".
func (r *Reading) inTitle(f *figure.Figure) bool {
	named := f.Label || f.Kind == figure.Date || f.Kind == figure.Version || glued(r.said, f) || r.said.Tokens[f.To-1].Capital
	return named && slices.ContainsFunc(r.under.Figures, func(g figure.Figure) bool { return g.Bears(f) }) ||
		named && f.Kind != figure.Date && slices.ContainsFunc(r.names.Figures, func(g figure.Figure) bool { return g.Bears(f) })
}

// datedInParts reports whether the evidence gives a date without its year, and the year elsewhere.
func (r *Reading) datedInParts(f *figure.Figure) bool {
	if f.Year == 0 || f.Month == 0 {
		return false
	}
	year := func(g figure.Figure) bool { return g.Year == f.Year }
	return slices.ContainsFunc(r.texts(), func(s *sentence.Sentence) bool { return slices.ContainsFunc(s.Figures, year) }) &&
		r.gives(func(g given) bool {
			return g.Figure.Year == 0 && g.Figure.Month == f.Month && (f.Day == 0 || g.Figure.Day == f.Day)
		})
}

// unitImplied lets a plain number stand for "ten times" or "aged 75", and the reverse.
func (r *Reading) unitImplied(f *figure.Figure) bool {
	plain := func(f *figure.Figure) bool {
		return f.Unit == "" || f.Unit == "×" || f.Unit == "year" && f.Core == f.Numeral
	}
	return plain(f) && r.gives(func(g given) bool { return g.Figure.Value == f.Value && plain(g.Figure) })
}

// unitApart lets "five days" stand for "five unused days", and the reverse.
func (r *Reading) unitApart(i int) bool {
	const mostBetween = 2 // words
	unit := func(s *sentence.Sentence, at int) string {
		name := s.Terms[at].Figure.Unit
		for k := at + 1; name == "" && k < min(len(s.Terms), at+2+mostBetween) && s.Terms[k].Joined && s.Terms[k].Figure == nil; k++ {
			name, _, _ = figure.UnitAt(s.Tokens, s.Terms[k].From)
		}
		return name
	}
	ours := unit(r.said, i)
	return ours != "" && r.gives(func(g given) bool { return g.Figure.Value == r.said.Terms[i].Figure.Value && unit(g.in, g.at) == ours })
}

// checkBounds refuses a figure whose bound, period or sense is not that of any place where the evidence gives it.
func (r *Reading) checkBounds() *Finding {
	for i, t := range r.said.Terms {
		if t.Figure == nil || t.Figure.Weak {
			continue
		}
		var findings []*Finding
		for _, g := range r.matching(t.Figure) {
			findings = append(findings, cmp.Or(r.checkPeriod(i, g), r.checkBound(i, g), r.checkSense(i, g)))
		}
		if len(findings) > 0 && !slices.Contains(findings, nil) {
			return findings[0]
		}
	}
	return nil
}

// checkPeriod refuses a rate that is per something else, or per nothing.
func (r *Reading) checkPeriod(i int, g given) *Finding {
	ours, theirs := r.said.Terms[i].Figure.Per, g.Figure.Per
	if ours != theirs && ours != "" && theirs != "" {
		return r.instead(i, g)
	}
	last := g.To - 1 // the token that the source's rate is per
	if theirs == "" {
		if !g.in.Tokens.Is(g.To, "per") || g.at+1 == len(g.in.Terms) {
			return nil
		}
		last = g.in.Terms[g.at+1].To - 1
	}
	kept := slices.ContainsFunc(r.said.Terms, func(t sentence.Term) bool { return t.Class == sentence.Period || t.Figure != nil && t.Figure.Per != "" }) ||
		slices.ContainsFunc(r.said.Tokens, func(t lex.Token) bool {
			return t.Lower == "per" || t.Lower == "each" || t.Stem == g.in.Tokens[last].Stem
		})
	if !kept {
		return differs(spelling(r.said, i), g.in.Spelling(figure.Extent{From: g.From, To: last + 1}))
	}
	return nil
}

// checkBound refuses a bound that is turned round or left out.
func (r *Reading) checkBound(i int, g given) *Finding {
	said := &r.said.Terms[i]
	// A negation may turn a bound round: "not under 18" for "at least 18".
	reversed := side(said.Bound)*side(g.Bound) < 0 && negations(r.said)+negations(g.in) == 0
	dropped := said.Bound == sentence.Exact && said.Figure.Range == figure.Alone && g.Bound >= sentence.AtMost && g.Bound <= sentence.Nearly &&
		!slices.ContainsFunc(r.said.Terms, func(t sentence.Term) bool { return t.Class == sentence.Limit })
	if reversed || dropped {
		return differs(said.Bound.String()+spelling(r.said, i), g.Bound.String()+g.spelling())
	}
	return nil
}

// checkSense refuses the same value in another sense: a change "by" it for one "to" it, the other end of a range or score, bytes for bits.
func (r *Reading) checkSense(i int, g given) *Finding {
	said := &r.said.Terms[i]
	f := said.Figure
	ours, theirs := r.said.Tokens.At(f.From-1).Lower, g.in.Tokens.At(g.From-1).Lower
	switch {
	case f.Kind != figure.Date && (ours == "by" && theirs == "to" || ours == "to" && theirs == "by"):
		return differs(ours+" "+spelling(r.said, i), theirs+" "+g.spelling())
	case f.Range != figure.Alone && g.Figure.Range != figure.Alone && f.Range != g.Figure.Range:
		return refuse(`puts "%s" at the other end of a range than the source does`, spelling(r.said, i))
	case strings.HasSuffix(f.Unit, "B") && bits(r.said, f) != bits(g.in, g.Figure):
		return r.instead(i, g)
	}
	return nil
}

// bits tells "Mb" from "MB".
func bits(s *sentence.Sentence, f *figure.Figure) bool {
	unit := s.Tokens[f.Core.To-1]
	return unit.Capital && len(unit.Raw) == 2 && unit.Raw[1] == 'b'
}

// side is -1 for a bound from above, 1 for a bound from below, and otherwise 0.
func side(b sentence.Bound) int {
	switch b {
	case sentence.AtMost, sentence.Below, sentence.Within, sentence.Before:
		return -1
	case sentence.AtLeast, sentence.Above, sentence.After:
		return 1
	}
	return 0
}
