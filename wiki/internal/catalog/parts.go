package catalog

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
)

// SectionKey starts the key of a part's page. The source's path follows, then
// "#" and a checksum of the title at each level, so that a chapter keeps its
// key, and its reader's notes, when the text around it changes.
const SectionKey = "section:"

// Sizes in bytes of text.
const (
	dividedFrom  = 48 << 10 // a longer part is divided at its headings
	smallestMean = 1500     // unless they are closer than this, as in a glossary
	cutFrom      = 96 << 10 // a longer part without such headings is cut into stretches
	stretchSize  = 24 << 10

	maxStretches = 100
	maxChapters  = 2000
)

// Part is a node of a source's summary tree: the whole source, one of its
// sections, or a stretch of text that has no heading.
type Part struct {
	chunk.Span
	Title string
	// Up is nil for the whole source.
	Up      *Part
	Source  *Source
	Outline *Outline
	// Section is its index in the outline, or -1 for a stretch.
	Section int
}

func wholeOf(s *Source, o *Outline) *Part {
	return &Part{Span: chunk.Span{End: s.Size}, Title: s.Title, Source: s, Outline: o}
}

// Whole returns the root of a source's tree.
func (c *Catalog) Whole(s *Source) *Part { return wholeOf(s, c.Outline(s)) }

// Parts returns the parts that p is divided into, if it is long enough to have any.
func (p *Part) Parts() []Part {
	size := p.End - p.Start
	if size < dividedFrom || p.Source.Format == chunk.SourceCode || p.Source.Format == chunk.Table {
		return nil
	}
	if parts := p.chapters(p.Section); len(parts) > 1 && len(parts) <= maxChapters && size/len(parts) >= smallestMean {
		return parts
	}
	if size < cutFrom {
		return nil
	}
	parts := make([]Part, min(size/stretchSize, maxStretches))
	for i := range parts {
		span := chunk.Span{Start: p.Start + size*i/len(parts), End: p.Start + size*(i+1)/len(parts)}
		parts[i] = Part{span, fmt.Sprintf("Stretch %d", i+1), p, p.Source, p.Outline, -1}
	}
	return parts
}

// chapters returns the sections below one, passing through a heading that spans nearly all of it.
func (p *Part) chapters(parent int) (parts []Part) {
	sections := p.Outline.Sections
	for i := parent + 1; parent >= 0 && i < len(sections) && sections[i].Start < p.End; i++ {
		if s := &sections[i]; s.Parent == parent && !s.Apparatus {
			parts = append(parts, Part{s.Span, s.Title, p, p.Source, p.Outline, i})
		}
	}
	if len(parts) == 1 && parts[0].End-parts[0].Start > (p.End-p.Start)*3/4 {
		return p.chapters(parts[0].Section)
	}
	return parts
}

func checksum(title string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(title))), 36)
}

// PageKey is the key of the part's page.
func (p *Part) PageKey() string {
	if p.Up == nil {
		return p.Source.PageKey()
	}
	above := SectionKey + p.Source.Path + "#"
	if p.Up.Up != nil {
		above = p.Up.PageKey() + "/"
	}
	namesakes := 0
	for i := range max(p.Section, 0) {
		if s := &p.Outline.Sections[i]; s.Parent == p.Outline.Sections[p.Section].Parent && s.Title == p.Title {
			namesakes++
		}
	}
	return above + checksum(p.Title) + "-" + strconv.Itoa(namesakes)
}

// Part returns the part with a source's or a section's key, or nil.
func (c *Catalog) Part(key string) *Part {
	path, levels := strings.TrimPrefix(key, SourceKey), []string(nil)
	if at := strings.LastIndexByte(key, '#'); at > 0 && strings.HasPrefix(key, SectionKey) {
		path, levels = key[len(SectionKey):at], strings.Split(key[at+1:], "/")
	} else if path == key {
		return nil
	}
	s := c.SourceAt(path)
	if s == nil || s.Path != path {
		return nil
	}
	part := c.Whole(s)
	for _, level := range levels {
		sum, _, _ := strings.Cut(level, "-")
		parts := part.Parts()
		at := slices.IndexFunc(parts, func(p Part) bool { return checksum(p.Title) == sum && strings.HasSuffix(p.PageKey(), level) })
		if at < 0 {
			return nil
		}
		part = &parts[at]
	}
	return part
}

// Part returns the smallest part that the passage starts in.
func (p *Passage) Part() *Part {
	part := wholeOf(p.Source, p.Outline)
	for {
		parts := part.Parts()
		at := slices.IndexFunc(parts, func(below Part) bool { return below.Start <= p.Start && p.Start < below.End })
		if at < 0 {
			return part
		}
		part = &parts[at]
	}
}

// ChunksIn returns the chunks, first to last-1, that start within a span of a source.
func (c *Catalog) ChunksIn(s *Source, span chunk.Span) (first, last uint32) {
	from := func(offset int) uint32 {
		if offset <= 0 {
			return s.First
		}
		if offset >= s.Size {
			return s.Last
		}
		switch p := c.PassageAt(s, offset); {
		case p == nil:
			return s.Last
		case p.Start < offset:
			return p.ID + 1
		default:
			return p.ID
		}
	}
	return from(span.Start), from(span.End)
}

// PageKeys returns the keys of the part's page and of all those below it.
func (p *Part) PageKeys() []string {
	keys := []string{p.PageKey()}
	for _, below := range p.Parts() {
		keys = append(keys, below.PageKeys()...)
	}
	return keys
}
