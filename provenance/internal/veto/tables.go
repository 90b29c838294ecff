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

// checkCells refuses a table's value under another column's heading, or for another row.
func (r *Reading) checkCells() *Finding {
	for _, row := range r.sources {
		for n, cell := range row.Cells {
			at, taken := r.takes(row, cell.Value)
			if !taken || n == 0 {
				continue
			}
			if f := r.checkColumn(row, cell, at); f != nil {
				return f
			}
			if f := r.checkRow(row, n, at); f != nil {
				return f
			}
		}
	}
	return nil
}

// takes finds the whole of a cell's value in the statement.
func (r *Reading) takes(row *sentence.Sentence, value sentence.Reach) (at sentence.Reach, taken bool) {
	terms := row.Terms[value.From:value.To]
	for i := 0; len(terms) > 0 && i+len(terms) <= len(r.said.Terms); i++ {
		if slices.EqualFunc(terms, r.said.Terms[i:i+len(terms)], func(a, b sentence.Term) bool { return a.Same(&b) }) {
			return sentence.Reach{From: i, To: i + len(terms)}, true
		}
	}
	return at, false
}

// distinguishes reports whether the statement has a word of one stretch of text that another lacks.
func (r *Reading) distinguishes(s *sentence.Sentence, part sentence.Reach, other *sentence.Sentence, otherPart sentence.Reach) bool {
	return slices.ContainsFunc(s.Terms[part.From:part.To], func(t sentence.Term) bool { return has(r.said, &t) && !hasIn(other, otherPart, &t) })
}

// alike reports whether two values could be taken for each other: two figures of a kind, or two names.
func alike(s *sentence.Sentence, a sentence.Reach, t *sentence.Sentence, b sentence.Reach) bool {
	if b.From == b.To {
		return false
	}
	x, y := &s.Terms[a.From], &t.Terms[b.From]
	if x.Figure != nil && y.Figure != nil {
		return x.Figure.Like(y.Figure) && x.Figure.Unit == y.Figure.Unit
	}
	return x.Class == sentence.Name && y.Class == sentence.Name
}

// checkColumn refuses a value when the statement names the heading of another, like column, and has neither that column's value nor this one's heading.
func (r *Reading) checkColumn(row *sentence.Sentence, cell sentence.Cell, at sentence.Reach) *Finding {
	for _, other := range row.Cells[1:] {
		if _, taken := r.takes(row, other.Value); !taken && alike(row, cell.Value, row, other.Value) &&
			r.distinguishes(row, other.Heading, row, sentence.Reach{From: cell.Heading.From, To: cell.Value.To}) && !r.distinguishes(row, cell.Heading, row, other.Heading) &&
			!hasIn(row, row.Cells[0].Value, &row.Terms[other.Heading.From]) && !r.elsewhere(row, at) {
			f := refuse(`says "%s" where the source's %s is "%s"`, r.said.Quote(at), row.Quote(other.Heading), row.Quote(other.Value))
			f.Instead = r.replacing(at, row.Quote(other.Value))
			return f
		}
	}
	return nil
}

// checkRow refuses the value in column n of a row when the statement names another row and not this one.
func (r *Reading) checkRow(row *sentence.Sentence, n int, at sentence.Reach) *Finding {
	for _, other := range r.sources {
		if len(other.Cells) != len(row.Cells) || other == row {
			continue
		}
		ours, theirs, value := row.Cells[0].Value, other.Cells[0].Value, other.Cells[n].Value
		_, named := r.takes(other, theirs)
		if _, taken := r.takes(other, value); named && !taken && alike(row, row.Cells[n].Value, other, value) && !r.distinguishes(row, ours, other, theirs) && !r.elsewhere(row, at) {
			f := refuse(`says "%s" where the row for "%s" has "%s"`, r.said.Quote(at), other.Quote(theirs), other.Quote(value))
			f.Instead = r.replacing(at, other.Quote(value))
			return f
		}
	}
	return nil
}

// elsewhere reports whether a sentence other than a row has the statement's terms too: prose, or a row that the statement names.
func (r *Reading) elsewhere(row *sentence.Sentence, at sentence.Reach) bool {
	return slices.ContainsFunc(r.sources, func(s *sentence.Sentence) bool {
		if s == row || !has(s, &r.said.Terms[at.From]) {
			return false
		}
		if len(s.Cells) == 0 {
			return true
		}
		_, named := r.takes(s, s.Cells[0].Value)
		return named
	})
}
