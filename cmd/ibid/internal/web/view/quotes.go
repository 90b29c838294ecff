package view

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
)

// quoteBefore returns what a footnote quotes between a link and the one before it.
func (d *Document) quoteBefore(link ast.Node) string {
	if footnoteOf(link) == nil {
		return ""
	}
	var parts []string
	for n := link.PreviousSibling(); n != nil && n.Kind() != ast.KindLink; n = n.PreviousSibling() {
		parts = append(parts, d.plain(n))
	}
	slices.Reverse(parts)
	_, quote, _ := strings.Cut(strings.Join(parts, ""), "“")
	return quote[:max(0, strings.LastIndex(quote, "”"))]
}

func footnoteOf(n ast.Node) *east.Footnote {
	for ; n != nil; n = n.Parent() {
		if note, ok := n.(*east.Footnote); ok {
			return note
		}
	}
	return nil
}

// completeQuotes gives each clipped quote the rest of its words. A footnote
// holds only the start of a quote that stands whole before its mark.
func (d *Document) completeQuotes() {
	var shown strings.Builder // since the last mark
	_ = ast.Walk(d.root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			if node.Type() == ast.TypeBlock {
				shown.WriteByte(' ')
			}
			return ast.WalkContinue, nil
		}
		if _, isPlace := d.placeOf[node]; isPlace {
			return ast.WalkSkipChildren, nil
		}
		switch n := node.(type) {
		case *east.FootnoteList, *east.TableHeader:
			return ast.WalkSkipChildren, nil
		case *east.TableRow:
			shown.WriteString(d.rowAsSaid(n))
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			shown.WriteString(d.plain(n))
		case *ast.FencedCodeBlock:
			shown.Write(n.Lines().Value(d.source))
		case *east.FootnoteLink:
			if place, ok := d.placeOfNote[n.Index]; ok {
				words := strings.Join(strings.Fields(shown.String()), " ")
				if start, clipped := strings.CutSuffix(d.Places[place].Quote, "…"); clipped && strings.Contains(words, start) {
					d.Places[place].Quote = words[strings.Index(words, start):]
				}
			}
			shown.Reset()
		}
		return ast.WalkContinue, nil
	})
}

// rowAsSaid writes a table's row as a footnote does: "Item: Tape; Price: $2".
func (d *Document) rowAsSaid(row *east.TableRow) string {
	var pairs []string
	name := row.Parent().FirstChild().FirstChild()
	for cell := row.FirstChild(); cell != nil && name != nil; cell, name = cell.NextSibling(), name.NextSibling() {
		if value := d.plain(cell); value != "" {
			pairs = append(pairs, strings.TrimPrefix(d.plain(name)+": "+value, ": "))
		}
	}
	return strings.Join(pairs, "; ")
}
