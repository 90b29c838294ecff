package journal

import (
	"strings"
	"unicode"
)

// The forms of a sentence in an answer. One with none stands by itself.
const (
	Item = "item" // opens an item of a list
	Step = "step" // opens an item of a numbered list
	More = "more" // continues the item before it
	Row  = "row"  // is a row of a table
)

// Layout is the place of an answer's sentence in a list or a table.
type Layout struct {
	Form string `json:"form,omitempty"`
	// Table numbers the answer's tables from 1.
	Table int    `json:"table,omitempty"`
	Cells []Cell `json:"cells,omitempty"`
}

// Cell is one of a row's. An empty one names no column, since the gate has not read that name.
type Cell struct {
	Column string `json:"column"`
	Text   string `json:"text"`
}

const longestKind = 15 // bytes

// RowText is a row as the gate reads it: each cell after the name of its column. One word over the
// first column only says what kind of thing a row is about. It is left out, as the judge would look for it in the source.
func (l Layout) RowText() string {
	var pairs []string
	for i, cell := range l.Cells {
		if cell.Column != "" && (i > 0 || len(cell.Column) > longestKind || strings.ContainsFunc(cell.Column, func(r rune) bool { return !unicode.IsLetter(r) })) {
			pairs = append(pairs, cell.Column+": "+cell.Text)
		} else if cell.Text != "" {
			pairs = append(pairs, cell.Text)
		}
	}
	return strings.TrimSuffix(strings.Join(pairs, "; "), ".") + "."
}

// For returns the layout of a checked text, which is none if the cells say anything else.
func (l Layout) For(text string) Layout {
	if l.Form == Row && l.RowText() != text {
		return Layout{}
	}
	return l
}
