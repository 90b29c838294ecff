package article

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// Style is what differs between a page and a draft that a writer is to revise.
type Style struct {
	// Draft writes inferences and diagrams as Parse reads them.
	Draft bool
	// Cite returns a claim's footnote mark.
	Cite func(provenance.Claim) string
	// CiteRun, if not nil, returns one mark for claims that follow each other. It serves where a sentence rests on many.
	CiteRun func(...provenance.Claim) string
	// Link links markdown to the page with a key. With no markdown it uses the page's title, and returns "" if there is no such page.
	Link func(markdown, key string) string
	// Note, if not nil, returns what is to follow a sentence.
	Note func(*Sentence) string
}

type writer struct{ Style }

// Markdown writes sections. All of the writer's and the sources' text in it is inert.
func Markdown(style Style, sections ...Section) string {
	w := &writer{style}
	var out []string
	for _, section := range sections {
		var blocks []string
		for run := range runs(section.Blocks) {
			if text := strings.TrimSpace(w.run(run)); text != "" {
				blocks = append(blocks, text)
			}
		}
		if heading := section.Heading; heading != "" && len(blocks) > 0 {
			if heading == "Notes" { // which is the reader's
				heading += "."
			}
			out = append(out, "## "+md.Escape(heading))
		}
		out = append(out, blocks...)
	}
	return strings.Join(out, "\n\n")
}

func (w *writer) run(blocks []Block) string {
	switch first := blocks[0]; first.Kind {
	case journal.Subheading:
		return "### " + md.Escape(first.Label)
	case journal.Diagram:
		return w.diagram(first.Sentences)
	case journal.Quote:
		return w.quote(Cited(Section{Blocks: blocks}))
	case journal.TableRow:
		return w.table(blocks)
	case journal.Paragraph:
		return w.captioned(first)
	}
	return w.list(blocks)
}

func (w *writer) quote(claims []provenance.Claim) string {
	var blocks []string
	for _, claim := range claims {
		if claim.IsCode() {
			blocks = append(blocks, md.Fence(claim.Source().Language, indented(claim))+w.Cite(claim))
		} else {
			blocks = append(blocks, md.Escape(claim.Text())+w.Cite(claim))
		}
	}
	return strings.ReplaceAll("> "+strings.ReplaceAll(strings.Join(blocks, "\n\n"), "\n", "\n> "), "\n> \n", "\n>\n")
}

// indented returns a claim of code with its first line as far in as the source has it, if later lines close blocks around that.
func indented(claim provenance.Claim) string {
	before := claim.Passage.Text[:claim.Start-claim.Passage.Start]
	if indent := before[strings.LastIndexByte(before, '\n')+1:]; indent != "" && strings.TrimSpace(indent) == "" {
		return strings.TrimPrefix(prose.Code("\n"+indent+claim.Quote()), "\n")
	}
	return claim.Text()
}

func (w *writer) list(items []Block) string {
	var lines, indents []string // indents[d] is that of the items under the last one of depth d
	var numbers []int
	leadIn, items := "", slices.Clone(items)
	for i := range items {
		item := items[i]
		text := w.captioned(item)
		if item.Kind == journal.SeeAlso {
			text = w.Link("", item.Label)
		} else if item.Label != "" && item.Sentences[0].Text != "" {
			leadIn = md.Escape(item.Label) + "\n\n"
		}
		if text == "" { // its page is not there yet
			under := itemsUnder(item, items[i+1:])
			for k := range under {
				under[k].Depth--
			}
			continue
		}
		depth, bullet := min(item.Depth, len(indents)), "- "
		numbers = append(numbers, 0)[:depth+1]
		if numbers[depth]++; item.Kind == journal.ListStep {
			bullet = strconv.Itoa(numbers[depth]) + ". "
		}
		lines = append(lines, strings.Join(indents[:depth], "")+bullet+text)
		indents = append(indents[:depth], strings.Repeat(" ", len(bullet)))
	}
	return leadIn + strings.Join(lines, "\n")
}

func (w *writer) captioned(block Block) string {
	if block.Caption == "" {
		return w.sentences(block.Sentences)
	}
	return strings.TrimSpace("**" + md.Escape(block.Caption) + "** " + w.sentences(block.Sentences))
}

func (w *writer) table(rows []Block) string {
	shown := []int{0}
	for s := range Sentences(Section{Blocks: rows}) {
		shown = append(shown, s.Column)
	}
	shown = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(shown))), func(at int) bool { return at < 0 || at >= len(rows[0].Columns) })
	line := func(cell func(at int) string) (out string) {
		for _, at := range shown {
			out += "| " + cell(at) + " "
		}
		return out + "|\n"
	}
	out := line(func(at int) string { return md.Escape(rows[0].Columns[at]) }) + line(func(int) string { return "---" })
	for _, row := range rows {
		out += line(func(at int) string {
			if at == 0 {
				return md.Escape(row.Label)
			}
			return w.sentences(slices.DeleteFunc(slices.Clone(row.Sentences), func(s *Sentence) bool { return s.Column != at }))
		})
	}
	return out
}

func (w *writer) sentences(sentences []*Sentence) string {
	var parts []string
	for _, s := range sentences {
		text := w.marked(s) + w.cites(s.Claims)
		if s.Text == "" {
			var quotes []string
			for _, claim := range s.Claims {
				quotes = append(quotes, quoted(claim, s.Column > 0)+w.Cite(claim))
			}
			text = strings.Join(quotes, " ")
		} else if s.Kind == journal.Inferred {
			text += w.inference(s)
		}
		if w.Note != nil {
			text += w.Note(s)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}

func (w *writer) inference(s *Sentence) string {
	if w.Draft {
		return "[^" + InferredLabel + "]"
	}
	note := "inference"
	for _, m := range s.Marks {
		if m.Kind == journal.Worked {
			note += ": " + md.Escape(m.Target)
		}
	}
	return " *(" + note + ")*"
}

func quoted(claim provenance.Claim, inCell bool) string {
	if claim.IsCode() {
		return code(claim.Quote(), inCell)
	}
	return "“" + md.Escape(prose.Unwrap(claim.Text())) + "”"
}

func code(text string, inCell bool) string {
	if inCell {
		return strings.ReplaceAll(md.Code(text), "|", `\|`)
	}
	return md.Code(text)
}

func (w *writer) cites(claims []provenance.Claim) (marks string) {
	const few = 2
	for rest := claims; len(rest) > 0; {
		n := 1
		for w.CiteRun != nil && len(claims) > few && n < len(rest) && rest[n].Passage == rest[0].Passage && rest[n].Index == rest[0].Index+n {
			n++
		}
		if n > 1 {
			marks += w.CiteRun(rest[:n]...)
		} else {
			marks += w.Cite(rest[0])
		}
		rest = rest[n:]
	}
	return marks
}

// marked writes a sentence with its links and emphasis. A mark whose words the gate has respelled is passed over.
func (w *writer) marked(s *Sentence) string {
	var placed []placedMark
	for _, m := range s.Marks {
		if parts := strings.SplitAfterN(s.Text, m.Text, m.Skip+2); m.Text != "" && m.Skip >= 0 && len(parts) == m.Skip+2 {
			end := len(s.Text) - len(parts[m.Skip+1])
			placed = append(placed, placedMark{end - len(m.Text), end, m.Kind, m.Target})
		}
	}
	slices.Reverse(placed) // of two on the same words, the outer was noted last
	slices.SortStableFunc(placed, func(a, b placedMark) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	return w.span(s, 0, len(s.Text), placed)
}

func (w *writer) span(s *Sentence, from, to int, marks []placedMark) (out string) {
	for i, m := range marks {
		if m.start < from || m.end > to {
			continue
		}
		inner := w.span(s, m.start, m.end, marks[i+1:])
		switch {
		case m.kind == journal.Link:
			inner = w.Link(inner, m.target)
		case m.kind == journal.Code:
			inner = code(s.Text[m.start:m.end], s.Column > 0)
		case m.kind == journal.Strong:
			inner = "**" + inner + "**"
		case m.kind == journal.Emphasis:
			inner = "*" + inner + "*"
		case m.kind == journal.Worked && w.Draft:
			inner = "{= " + m.target + "}"
		}
		out, from = out+md.Escape(s.Text[from:m.start])+inner, m.end
	}
	return out + md.Escape(s.Text[from:to])
}

// Lines writes a section as plain text, with a line for its heading and for each sentence, so that two can be compared.
func Lines(section Section) (lines string) {
	if section.Heading != "" {
		lines = "## " + section.Heading + "\n"
	}
	for _, block := range section.Blocks {
		switch block.Kind {
		case journal.Subheading:
			lines += "### " + block.Label + "\n"
		case journal.SeeAlso:
			lines += "See " + block.Label + "\n"
		}
		if block.Caption != "" {
			lines += block.Caption + "\n"
		}
		for _, s := range block.Sentences {
			for i := 0; s.Text == "" && i < len(s.Claims); i++ {
				lines += "“" + prose.Unwrap(s.Claims[i].Text()) + "”\n"
			}
			if s.Text != "" && s.Kind == journal.Inferred {
				lines += s.Statement() + " (inference)\n"
			} else if s.Text != "" {
				lines += s.Statement() + "\n"
			}
		}
	}
	return lines
}
