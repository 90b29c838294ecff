package chunk

import (
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	gmtext "github.com/yuin/goldmark/text"
)

// readMarkdown reads CommonMark with tables, frontmatter and wikilinks.
func readMarkdown(name, text string) *Document {
	s := newStructure(Markdown, text)
	base := 0
	if strings.HasPrefix(text, "---\n") {
		if i := strings.Index(text, "\n---\n"); i > 0 {
			base = i + 5
			s.doc.Date = findDate(text[:base])
		}
	}
	root := goldmark.DefaultParser().Parse(gmtext.NewReader([]byte(s.text[base:])))
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || n.Type() != ast.TypeBlock || n.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		span := Span{base + n.Lines().At(0).Start, base + n.Lines().At(n.Lines().Len()-1).Stop}
		switch n := n.(type) {
		case *ast.Heading:
			title := oneLine(span.of(text))
			s.heading(strings.LastIndexByte(s.text[:span.Start], '\n')+1, n.Level, title, false)
			if s.doc.Title == "" {
				s.doc.Title = title
			}
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			s.verbatim(span)
		default:
			s.prose(span)
		}
		return ast.WalkSkipChildren, nil
	})
	return s.finish(name)
}
