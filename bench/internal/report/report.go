// Package report lays results out, once, for the terminal and for a web page. It opens no file, and
// imports only packages score and display from ibid.
package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/ibid-wiki/ibid/bench/internal/score"
	"github.com/ibid-wiki/ibid/internal/display"
)

// Document is a whole report.
type Document struct {
	Title string
	// Summary is what a reader needs before the figures.
	Summary []string
	// Question and Verdict, if set, are the conclusion.
	Question, Verdict string
	Sections          []Section
}

// Section is a table with its notes. Only the web page shows charts and lists.
type Section struct {
	Title string
	// Table's first row is its header.
	Table  [][]string
	Notes  []string
	Charts []Chart
	Lists  []List
}

// Row returns a row of a table: the first cells, then one for each item.
func Row[T any](first []string, items []T, cell func(T) string) []string {
	for _, item := range items {
		first = append(first, cell(item))
	}
	return first
}

// DifferenceNote explains the cells of Difference.
const DifferenceNote = "Points on the same questions, with a 95% interval; p is from a paired permutation test, and * marks p < 0.05."

// Difference returns a row of a table: the first cells, then the difference, the wins, the losses and p.
func Difference(first []string, d score.Difference) []string {
	p := fmt.Sprintf("%.3f", d.P)
	if d.P < 0.001 {
		p = "<0.001"
	}
	if d.Significant() {
		p += " *"
	}
	return append(first, fmt.Sprintf("%+.1f (%+.1f to %+.1f)", 100*d.Mean, 100*d.Low, 100*d.High), display.Number(d.Wins), display.Number(d.Losses), p)
}

// List is the first of Total items, folded away until a reader opens it.
type List struct {
	Title string
	Total int
	Items []Item
}

// itemsShown is the most items that a list keeps.
const itemsShown = 100

// Add counts an item, and keeps it if there is room, without its fields that have no text.
func (l *List) Add(item Item) {
	if l.Total++; len(l.Items) < itemsShown {
		item.Fields = slices.DeleteFunc(item.Fields, func(field [2]string) bool { return field[1] == "" })
		l.Items = append(l.Items, item)
	}
}

// Item is one case that went wrong. Each of its Fields is a label and a text.
type Item struct {
	Text   string
	Tags   []string
	Fields [][2]string
}

//go:embed report.html
var page string

// WriteHTML writes the document as one page that loads nothing and runs no script.
func (d Document) WriteHTML(w io.Writer) error {
	layout, err := template.New("").Funcs(template.FuncMap{"draw": Chart.draw, "number": display.Number}).Parse(page)
	if err != nil {
		return err
	}
	return layout.Execute(w, d)
}

// Bytes writes a size in decimal units.
func Bytes(n int64) string {
	switch size := float64(n); {
	case size >= 1e9:
		return fmt.Sprintf("%.1f GB", size/1e9)
	case size >= 1e6:
		return fmt.Sprintf("%.1f MB", size/1e6)
	case size >= 1e3:
		return fmt.Sprintf("%.0f kB", size/1e3)
	}
	return fmt.Sprintf("%d B", n)
}

// Seconds writes a duration.
func Seconds(s float64) string {
	switch {
	case s < 0.01:
		return fmt.Sprintf("%.1f ms", s*1000)
	case s < 1:
		return fmt.Sprintf("%.0f ms", s*1000)
	}
	return fmt.Sprintf("%.1f s", s)
}
