package catalog

import (
	"hash/crc32"
	"iter"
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
	n, parts := p.division()
	return slices.AppendSeq(make([]Part, 0, n), parts)
}

// division counts and yields the parts that p is divided into.
func (p *Part) division() (int, iter.Seq[Part]) {
	size := p.End - p.Start
	if size < dividedFrom || p.Source.Format == chunk.SourceCode || p.Source.Format == chunk.Table {
		return 0, p.stretches(0)
	}
	for parent := p.Section; parent >= 0; {
		n, last := 0, Part{}
		for last = range p.chapters(parent) {
			n++
		}
		if n > 1 && n <= maxChapters && size/n >= smallestMean {
			return n, p.chapters(parent)
		}
		if n != 1 || last.End-last.Start <= size*3/4 {
			break
		}
		parent = last.Section // one heading spans nearly all of it, as a title does
	}
	n := 0
	if size >= cutFrom {
		n = min(size/stretchSize, maxStretches)
	}
	return n, p.stretches(n)
}

// chapters yields the sections just below one.
func (p *Part) chapters(parent int) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		sections := p.Outline.Sections
		for i := parent + 1; i < len(sections) && sections[i].Start < p.End; i++ {
			if s := &sections[i]; s.Parent == parent && !s.Apparatus && !yield(Part{s.Span, s.Title, p, p.Source, p.Outline, i}) {
				return
			}
		}
	}
}

// stretches yields p cut into n equal parts.
func (p *Part) stretches(n int) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for i, size := 0, p.End-p.Start; i < n; i++ {
			span := chunk.Span{Start: p.Start + size*i/n, End: p.Start + size*(i+1)/n}
			if !yield(Part{span, "Stretch " + strconv.Itoa(i+1), p, p.Source, p.Outline, -1}) {
				return
			}
		}
	}
}

// below returns the first of p's parts that fits, or nil.
func (p *Part) below(fits func(Part) bool) (found *Part) {
	_, parts := p.division()
	for part := range parts {
		if fits(part) {
			found = new(Part)
			*found = part
			break
		}
	}
	return found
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
	return above + p.level()
}

// level tells a part from those beside it.
func (p Part) level() string {
	namesakes := 0
	for i := range max(p.Section, 0) {
		if s := &p.Outline.Sections[i]; s.Parent == p.Outline.Sections[p.Section].Parent && s.Title == p.Title {
			namesakes++
		}
	}
	return checksum(p.Title) + "-" + strconv.Itoa(namesakes)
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
		if part = part.below(func(p Part) bool { return checksum(p.Title) == sum && p.level() == level }); part == nil {
			return nil
		}
	}
	return part
}

// Part returns the smallest part that the passage starts in.
func (p *Passage) Part() *Part {
	for part := wholeOf(p.Source, p.Outline); ; {
		below := part.below(func(below Part) bool { return below.Start <= p.Start && p.Start < below.End })
		if below == nil {
			return part
		}
		part = below
	}
}

// ChunksIn returns the chunks, first to last-1, that start within a span of a source.
func (c *Catalog) ChunksIn(s *Source, span chunk.Span) (first, last uint32) {
	return c.chunkFrom(s, span.Start), c.chunkFrom(s, span.End)
}

// chunkFrom returns the first chunk that starts at or after an offset. Chunks
// are of a size, so a few guesses by proportion come closer than halving does.
func (c *Catalog) chunkFrom(s *Source, offset int) uint32 {
	const guesses = 6
	low, high, start, end := s.First, s.Last, 0, s.Size
	for step := 0; low < high && offset > start; step++ {
		if offset >= end && high == s.Last {
			return high
		}
		middle := low + (high-low)/2
		if step < guesses {
			middle = min(low+uint32(int(high-low)*(offset-start)/max(end-start, 1)), high-1)
		}
		if p := c.Passage(middle); p == nil || p.Start >= offset {
			if high = middle; p != nil {
				end = p.Start
			}
		} else {
			low, start = middle+1, p.End
		}
	}
	return low
}

// PageKeys returns the keys of the part's page and of all those below it.
func (p *Part) PageKeys() []string {
	keys := []string{p.PageKey()}
	for _, below := range p.Parts() {
		keys = append(keys, below.PageKeys()...)
	}
	return keys
}
