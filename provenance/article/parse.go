package article

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/lazy"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// Draft is a writer's markdown, cut up. Its sentences have a Wording and Labels, and its links the names that the writer gave.
type Draft struct {
	// Title is the heading of the first level that it opens with, if any.
	Title string
	// Sections has the lead first, if there is one. A heading with nothing under it gives a section with no blocks.
	Sections []Section
}

var (
	frontmatter = lazy.Regexp(`(?s)\A---\n[\w-]+:.*?\n---\n`)
	footnote    = lazy.Regexp(`(?m)^\[\^[^\]\n]+\]: .*$`)
	caption     = lazy.Regexp(regexp.QuoteMeta(DiagramCaption))
	// A page sets notes after a sentence, and a writer may hand them back.
	inferenceNote = lazy.Regexp(` ?\*\(inference[^\n]*?\)\*`)
	otherNote     = lazy.Regexp(` ?\*\((?:reviewed|superseded|the sources disagree)\)\*`)
)

// Parse reads a draft. It never fails: what it cannot make sense of becomes a sentence, which the gate then refuses.
func Parse(markdown string) Draft {
	markdown = prose.Lines(strings.ToValidUTF8(strings.TrimPrefix(markdown, "\ufeff"), "\uFFFD"))
	markdown = footnote().ReplaceAllString(frontmatter().ReplaceAllString(markdown, ""), "")
	markdown = otherNote().ReplaceAllString(inferenceNote().ReplaceAllString(markdown, "[^"+InferredLabel+"]"), "")
	markdown = caption().ReplaceAllString(markdown, "")
	p := parser{source: []byte(protect(markdown)), at: -1}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(p.source))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		p.block(node)
	}
	for i := range p.Sections {
		p.Sections[i].Blocks = tieLeadIns(captionParents(p.Sections[i].Blocks))
	}
	return p.Draft
}

type parser struct {
	Draft
	source []byte
	at     int // the section that is being filled
}

// open starts a section, or goes back to one with the same heading.
func (p *parser) open(heading string) {
	id := SectionID(heading)
	if p.at = slices.IndexFunc(p.Sections, func(s Section) bool { return s.ID == id }); p.at < 0 {
		p.at, p.Sections = len(p.Sections), append(p.Sections, Section{ID: id, Heading: heading})
	}
}

func (p *parser) add(block Block) {
	if p.at < 0 {
		p.open("")
	}
	p.Sections[p.at].Blocks = append(p.Sections[p.at].Blocks, block)
}

func (p *parser) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		switch words := p.inline(node).text; {
		case node.Level == 1 && node.PreviousSibling() == nil:
			p.Title = words
		case node.Level <= 2:
			p.open(words)
		default:
			p.add(Block{Kind: journal.Subheading, Label: words})
		}
	case *ast.List:
		p.list(node, 0)
	case *tables.Table:
		p.table(node)
	case *ast.Blockquote:
		p.quote(p.inline(node))
	case *ast.FencedCodeBlock:
		if string(node.Language(p.source)) == "mermaid" {
			p.add(Block{Kind: journal.Diagram, Sentences: arrowsIn(string(node.Lines().Value(p.source)))})
		} else {
			p.quote(p.inline(node))
		}
	case *ast.CodeBlock:
		p.quote(p.inline(node))
	case *ast.ThematicBreak:
	default:
		p.paragraph(p.inline(node))
	}
}

func (p *parser) quote(line *line) {
	p.add(Block{Kind: journal.Quote, Sentences: []*Sentence{{Wording: line.text, Labels: line.labels()}}})
}

// paragraph adds a paragraph. One that has only citations gives them to the block before it.
func (p *parser) paragraph(line *line) {
	if line.text != "" || p.at < 0 || len(p.Sections[p.at].Blocks) == 0 {
		p.add(line.block(journal.Paragraph, 0))
		return
	}
	blocks := p.Sections[p.at].Blocks
	var last []Block
	for last = range runs(blocks) {
	}
	for s := range Sentences(Section{Blocks: last}) {
		if len(s.Labels) == 0 {
			s.Labels = line.labels()
		}
	}
}

func (p *parser) list(list *ast.List, depth int) {
	kind := journal.ListItem
	if list.IsOrdered() {
		kind = journal.ListStep
	}
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		for node := item.FirstChild(); node != nil; node = node.NextSibling() {
			if nested, ok := node.(*ast.List); ok {
				p.list(nested, depth+1)
			} else if node != item.FirstChild() {
				p.block(node)
			} else if line := p.inline(node); line.onlyLink() != "" {
				p.add(Block{Kind: journal.SeeAlso, Depth: depth, Label: line.onlyLink()})
			} else {
				p.add(line.block(kind, depth))
			}
		}
	}
}

// table makes a sentence of each cell but the first of its row, which says what the row is about.
// A cell that cites nothing takes what its row cites.
func (p *parser) table(table *tables.Table) {
	var columns []string
	for cell := table.FirstChild().FirstChild(); cell != nil; cell = cell.NextSibling() {
		columns = append(columns, p.inline(cell).text)
	}
	for row := table.FirstChild().NextSibling(); row != nil; row = row.NextSibling() {
		first := p.inline(row.FirstChild())
		if len(columns) == 1 {
			p.add(Block{Kind: journal.ListItem, Sentences: first.sentences()})
			continue
		}
		block, all := Block{Kind: journal.TableRow, Label: first.text, Columns: columns}, p.inline(row).labels()
		for cell, at := row.FirstChild().NextSibling(), 1; cell != nil; cell, at = cell.NextSibling(), at+1 {
			if line := p.inline(cell); strings.Trim(line.text, "-–— ") != "" {
				for _, s := range line.sentences() {
					if s.Column, s.Context = at, cellContext(first.text, columns[at]); len(s.Labels) == 0 {
						s.Labels = slices.DeleteFunc(slices.Clone(all), isInferredLabel)
					}
					block.Sentences = append(block.Sentences, s)
				}
			}
		}
		if extra := p.beyond(row); extra != "" {
			s := &Sentence{Wording: extra}
			s.Doubt = `lies beyond its table's last column; add a column, or write \| for a bar within a cell`
			block.Sentences = append(block.Sentences, s)
		}
		p.add(block)
	}
}

// beyond returns the text of a row after its table's last column, which markdown throws away.
func (p *parser) beyond(row ast.Node) string {
	cell := row.LastChild().Lines()
	if cell.Len() == 0 {
		return ""
	}
	rest, _, _ := bytes.Cut(p.source[cell.At(cell.Len()-1).Stop:], []byte("\n"))
	var extra line
	extra.write(string(rest))
	return strings.Trim(extra.text, "| ")
}

func cellContext(row, column string) string {
	if context := strings.Trim(row+", "+column, ", "); context != "" {
		return context + ": "
	}
	return ""
}

// tieLeadIns makes the items of a list that are not whole sentences complete the words before their list.
// A lead-in that cites nothing then stands or falls with them. Before any other list or a table, it takes what that cites.
func tieLeadIns(blocks []Block) []Block {
	for i := range blocks {
		lead := &blocks[i]
		if len(lead.Sentences) == 0 || lead.Kind == journal.TableRow || lead.Kind == journal.Quote {
			continue
		}
		last := lead.Sentences[len(lead.Sentences)-1]
		if !chunk.EndsWithColon(last.Wording) {
			continue
		}
		var under []Block
		for under = range runs(blocks[i+1:]) {
			break
		}
		if end := slices.IndexFunc(under, func(b Block) bool { return b.Depth <= lead.Depth }); lead.Kind != journal.Paragraph && end >= 0 {
			under = under[:end]
		}
		uncited, completed := len(last.Labels) == 0 || last.borrowed, false
		for k := range under {
			if item := &under[k]; (item.Kind == journal.ListItem || item.Kind == journal.ListStep) && len(item.Sentences) > 0 && !stopped(item.Sentences[0].Wording) {
				first := item.Sentences[0]
				if first.Context, completed = last.Wording+" ", true; len(first.Labels) == 0 {
					first.Labels = last.Labels
				}
				if uncited && lead.Kind == journal.Paragraph {
					item.Label = last.Wording
				}
			}
		}
		switch {
		case uncited && completed && lead.Kind == journal.Paragraph:
			lead.Sentences = lead.Sentences[:len(lead.Sentences)-1]
		case uncited:
			last.borrowed = true
			for s := range Sentences(Section{Blocks: under}) {
				last.Labels = append(slices.Clip(last.Labels), slices.DeleteFunc(slices.Clone(s.Labels), isInferredLabel)...)
			}
		}
	}
	return blocks
}

// submatches returns the groups of each match of a pattern.
func submatches(pattern *regexp.Regexp, text string) [][]string {
	return pattern.FindAllStringSubmatch(text, -1)
}
