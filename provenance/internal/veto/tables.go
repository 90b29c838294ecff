package veto

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// isCell reports whether a figure stands in a table: in a row, or beside another where the table has lost its columns.
func (g given) isCell() bool {
	beside := func(k int) bool {
		return k >= 0 && k < len(g.in.Terms) && g.in.Terms[k].Figure != nil && (g.in.Terms[k].To == g.From || g.To == g.in.Terms[k].From)
	}
	return g.in.Row || beside(g.at-1) || beside(g.at+1)
}

// scale returns the "million" of the evidence's "in millions", or "".
func (r *Reading) scale() string {
	for _, s := range r.texts() {
		for k, t := range s.Tokens {
			if s.Tokens.Is(k, "thousands", "millions", "billions") && (s.Tokens.Is(k-1, "in", "(", "$", "£", "€") || s.Row) {
				return strings.TrimSuffix(t.Lower, "s")
			}
		}
	}
	return ""
}

// cells returns the cells that have the digits of f, which adds what their table says only once: "in millions", or the unit atop a column.
func (r *Reading) cells(f *figure.Figure) []given {
	numeral := r.said.Tokens[f.Numeral.From:f.Numeral.To]
	if len(numeral) > 2 || numeral[0].Kind != lex.Digits || len(numeral) == 2 && numeral[1].Lower != r.scale() {
		return nil
	}
	digits := func(t lex.Token) string { return strings.ReplaceAll(t.Lower, ",", "") }
	return r.figures(func(g given) bool {
		cell := g.Figure
		same := cell.Numeral.To == cell.Numeral.From+1 && digits(g.in.Tokens[cell.Numeral.From]) == digits(numeral[0]) && strings.HasPrefix(cell.Value, "-") == strings.HasPrefix(f.Value, "-")
		return same && g.isCell() && (cell.Unit == f.Unit || cell.Unit == "" && r.unitAbove(g, f.Unit))
	})
}

// unitAbove reports whether a bare cell may have a unit: its column has that in its heading or in
// another row, a heading above has it, or the table has lost its columns and has it anywhere.
func (r *Reading) unitAbove(g given, unit string) bool {
	names := func(tokens lex.Tokens) bool {
		for k := range tokens {
			if found, _, _ := figure.UnitAt(tokens, k); found == unit {
				return true
			}
		}
		return false
	}
	column := slices.IndexFunc(g.in.Cells, func(cell sentence.Cell) bool { return cell.Value.Has(g.at) })
	if column < 0 {
		return slices.ContainsFunc(r.texts(), func(s *sentence.Sentence) bool { return names(s.Tokens) })
	}
	return names(r.above[g.in].Tokens) || slices.ContainsFunc(r.sources, func(row *sentence.Sentence) bool {
		if len(row.Cells) != len(g.in.Cells) {
			return false
		}
		cell := row.Cells[column]
		return cell.Value.To > cell.Heading.From && names(row.Tokens[row.Terms[cell.Heading.From].From:row.Terms[cell.Value.To-1].To])
	})
}

// checkScale refuses a sum of money as it stands in a table that is in thousands or millions. Amounts for each share or unit are not scaled.
func (r *Reading) checkScale() *Finding {
	scale := r.scale()
	if scale == "" || slices.ContainsFunc(r.said.Tokens, func(t lex.Token) bool { return t.Lower == "per" || t.Stem == "share" }) {
		return nil
	}
	for i, t := range r.said.Terms {
		f := t.Figure
		if f != nil && f.Kind == figure.Amount && f.Numeral.To == f.Numeral.From+1 && len(r.cells(f)) > 0 && !slices.ContainsFunc(r.matching(f), func(g given) bool { return !g.isCell() }) {
			return refuse(`leaves out that "%s" is in %ss`, spelling(r.said, i), scale)
		}
	}
	return nil
}

// AsCells returns the statement with each figure that is a table's cell as the cell has it. A judge doubts a scale or unit that stands far from its digits.
func (r *Reading) AsCells() string {
	text := r.said.Text
	for _, t := range slices.Backward(r.said.Terms) {
		if f := t.Figure; f != nil && len(r.matching(f)) == 0 {
			if cells := r.cells(f); len(cells) > 0 {
				text = text[:r.said.Tokens[f.Core.From].Start] + cells[0].spelling() + text[r.said.Tokens[f.Core.To-1].End:]
			}
		}
	}
	return text
}
