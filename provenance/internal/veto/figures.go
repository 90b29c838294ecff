package veto

import (
	"slices"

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
