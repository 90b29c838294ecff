package veto

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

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
