package veto

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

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
