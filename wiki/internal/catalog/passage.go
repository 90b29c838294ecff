package catalog

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/rst"
	"github.com/ibid-wiki/ibid/provenance"
)

// Passage is a chunk with its text and its source.
type Passage struct {
	ID uint32
	chunk.Span
	Section  int
	Pointers []provenance.Pointer
	Source   *Source
	Outline  *Outline
	// Text is the bytes of Span.
	Text string

	headers map[chunk.Span]string
}

func newPassage(id uint32, stored provenance.Passage, s *Source, o *Outline, slice func(chunk.Span) string) *Passage {
	p := &Passage{ID: id, Span: stored.Span, Section: stored.Section, Pointers: stored.Pointers, Source: s, Outline: o, Text: slice(stored.Span)}
	for _, pointer := range p.Pointers {
		if header := pointer.Header; header.End > header.Start && p.headers[header] == "" {
			if p.headers == nil {
				p.headers = map[chunk.Span]string{}
			}
			p.headers[header] = slice(header)
		}
	}
	return p
}

// Passage returns a chunk, or nil if it has been removed.
func (c *Catalog) Passage(id uint32) *Passage {
	return remember(c.passages, id, func() *Passage {
		var stored provenance.Passage
		if !stored.Load(c.Tx, id) {
			return nil
		}
		s := c.Source(stored.Source)
		if s == nil {
			c.Tx.Damaged("chunk %d has no source", id)
			return nil
		}
		p := newPassage(id, stored, s, c.Outline(s), func(span chunk.Span) string { return c.Slice(s, span) })
		if !p.sound() {
			c.Tx.Damaged("chunk %d of %s points outside itself", id, s.Path)
			return nil
		}
		return p
	})
}

func (p *Passage) sound() bool {
	for _, pointer := range p.Pointers {
		if pointer.Start < p.Start || pointer.End > p.End || pointer.End < pointer.Start {
			return false
		}
		for _, about := range pointer.About {
			if about.Subject >= len(p.Outline.Subjects) {
				return false
			}
		}
	}
	return len(p.Pointers) > 0 && len(p.Text) == p.End-p.Start && p.Section < len(p.Outline.Sections)
}

// Passages yields the chunks of a source in order.
func (c *Catalog) Passages(s *Source) iter.Seq[*Passage] {
	return func(yield func(*Passage) bool) {
		for id := s.First; id < s.Last; id++ {
			if p := c.Passage(id); p != nil && !yield(p) {
				return
			}
		}
	}
}

// PassageAt returns the chunk that holds an offset, else the next one, else nil.
func (c *Catalog) PassageAt(s *Source, offset int) *Passage {
	low, high := s.First, s.Last
	for low < high {
		middle := low + (high-low)/2
		if p := c.Passage(middle); p != nil && p.End > offset {
			high = middle
		} else {
			low = middle + 1
		}
	}
	if low == s.Last {
		return nil
	}
	return c.Passage(low)
}

// Cut returns the bytes of a span within the passage.
func (p *Passage) Cut(span chunk.Span) string { return p.Text[span.Start-p.Start : span.End-p.Start] }

// Headings returns the titles of the sections above the passage.
func (p *Passage) Headings() []string { return p.Outline.Headings(p.Section) }

// Context is the source's title and the headings, each once.
func (p *Passage) Context() string {
	return strings.Join(slices.Compact(append([]string{p.Source.Title}, p.Headings()...)), " > ")
}

// Dated spells the source's date as a question might have it, or is "".
func (p *Passage) Dated() string {
	if date, err := time.Parse(time.DateOnly, p.Source.Date); err == nil {
		return date.Format("2 January 2006")
	}
	if month, err := time.Parse("2006-01", p.Source.Date); err == nil {
		return month.Format("January 2006")
	}
	return p.Source.Date
}

// Embedded is the text that the passage's vector is made from. A file's name
// is no part of it, so that a rename needs no new vector.
func (p *Passage) Embedded() string {
	var titles []string
	if !p.Source.Untitled {
		titles = append(titles, p.Source.Title)
	}
	if section := p.Outline.Sections[p.Section].Title; section != "" && !slices.Contains(titles, section) {
		titles = append(titles, section)
	}
	return strings.Join(strings.Fields(strings.Join(append(titles, p.Claim(0).Header()+" "+p.Text), ": ")), " ")
}

// Cite cites the sentences first to last-1.
func (p *Passage) Cite(first, last int) provenance.Citation {
	from, to := p.Pointers[first], p.Pointers[last-1]
	span := chunk.Span{Start: from.Start, End: to.End}
	return provenance.Citation{
		Source: p.Source.Path, Start: span.Start, End: span.End, Quote: p.Cut(span),
		Line: from.Line, EndLine: to.EndLine, Page: from.Page,
		Heading: strings.Join(p.Headings(), " > "), Date: p.Source.Date, Origin: p.Source.Origin,
	}
}

// Claim returns the passage's i'th sentence.
func (p *Passage) Claim(i int) Claim { return Claim{p, i, &p.Pointers[i]} }

// Claims returns the passage's sentences.
func (p *Passage) Claims() []Claim {
	claims := make([]Claim, len(p.Pointers))
	for i := range claims {
		claims[i] = p.Claim(i)
	}
	return claims
}

// Claim is a source's sentence, which is a claim as it stands.
type Claim struct {
	Passage *Passage
	Index   int
	*provenance.Pointer
}

// Ref is the place of a claim. It holds until its source changes.
type Ref struct{ Chunk, Index uint32 }

// Ref returns the claim's place.
func (c Claim) Ref() Ref { return Ref{c.Passage.ID, uint32(c.Index)} }

// Claim returns the claim at a place and reports whether it is still there.
func (c *Catalog) Claim(ref Ref) (Claim, bool) {
	p := c.Passage(ref.Chunk)
	if p == nil || int(ref.Index) >= len(p.Pointers) {
		return Claim{}, false
	}
	return p.Claim(int(ref.Index)), true
}

// Source returns the source that makes the claim.
func (c Claim) Source() *Source { return c.Passage.Source }

// Quote returns the claim's exact bytes.
func (c Claim) Quote() string { return c.Passage.Cut(c.Span) }

// Header returns the exact bytes of a table row's header or a list item's lead-in, or "".
func (c Claim) Header() string { return c.Passage.headers[c.Pointer.Header] }

// ID names the claim by its words.
func (c Claim) ID() string { return provenance.ClaimID(c.Quote()) }

// Citation cites the claim.
func (c Claim) Citation() provenance.Citation { return c.Passage.Cite(c.Index, c.Index+1) }

// HeaderCitation cites the claim's Header and reports whether it has one.
func (c Claim) HeaderCitation() (provenance.Citation, bool) {
	cited := c.Citation()
	cited.Start, cited.End, cited.Quote = c.Pointer.Header.Start, c.Pointer.Header.End, c.Header()
	cited.Line, cited.EndLine = c.HeaderLine, c.HeaderLine+strings.Count(cited.Quote, "\n")
	return cited, cited.Quote != ""
}

// Text is the claim as it reads: unwrapped, without comment marks, a table row with
// the names of its columns, and a list item after its lead-in. Code keeps its lines.
func (c Claim) Text() string {
	switch c.Kind {
	case chunk.Row:
		return prose.Row(c.Header(), c.Quote())
	case chunk.Comment:
		return prose.Comment(c.Quote())
	case chunk.Verbatim, chunk.Signature:
		return prose.Code(c.Quote())
	}
	return prose.Item(c.unwrap(c.Header()), c.OwnText())
}

// LeadIn is the part of Text that a list's items share, or "".
func (c Claim) LeadIn() string {
	if c.Kind != chunk.Prose || c.Header() == "" {
		return ""
	}
	return strings.TrimSpace(prose.Item(c.unwrap(c.Header()), ""))
}

// IsItem reports whether the claim opens an item of a list.
func (c Claim) IsItem() bool {
	before := c.Passage.Text[:c.Start-c.Passage.Start]
	line := before[strings.LastIndexByte(before, '\n')+1:] + c.Quote()
	return c.Kind == chunk.Prose && (c.Header() != "" || prose.OpensItem(line))
}

// OwnText is the Text of prose without any lead-in.
func (c Claim) OwnText() string { return c.unwrap(c.Quote()) }

func (c Claim) unwrap(text string) string {
	if c.Source().Format == chunk.Markdown {
		return prose.Markdown(text)
	}
	if rst.Is(c.Source().Path) {
		return prose.RST(text)
	}
	return prose.Unwrap(text)
}

// Checked returns the claim as the gate and the conflict rule read it: a sentence, or a row and its header.
func (c Claim) Checked() (text, header string) {
	if c.Kind == chunk.Row {
		return c.Quote(), c.Header()
	}
	if c.Header() == "" {
		return c.underHeading(prose.RunOn("", c.Quote())), ""
	}
	return prose.RunOn(c.Header(), c.Quote()), ""
}

// Subjects yields what the claim is about.
func (c Claim) Subjects() iter.Seq2[*subject.Subject, provenance.About] { return c.subjects(false) }

// PossibleSubjects also yields the unsure ones, which count only if they have a page.
func (c Claim) PossibleSubjects() iter.Seq2[*subject.Subject, provenance.About] {
	return c.subjects(true)
}

func (c Claim) subjects(unsure bool) iter.Seq2[*subject.Subject, provenance.About] {
	return func(yield func(*subject.Subject, provenance.About) bool) {
		for _, about := range c.About {
			if s := &c.Passage.Outline.Subjects[about.Subject]; (unsure || !s.Unsure) && !yield(s, about) {
				return
			}
		}
	}
}

// CompareClaims orders claims by source path, then by place.
func CompareClaims(a, b Claim) int {
	return cmp.Or(cmp.Compare(a.Source().Path, b.Source().Path), cmp.Compare(a.Start, b.Start))
}
