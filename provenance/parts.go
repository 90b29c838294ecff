package provenance

import (
	"hash/crc32"
	"iter"
	"slices"
	"sort"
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
func (st *Sources) Whole(s *Source) *Part { return wholeOf(s, st.Outline(s)) }

// division is how a part is divided: into some chapters, or else into equal stretches.
type division struct {
	whole    *Part
	n        int
	chapters []int
}

func (p *Part) division() division {
	size := p.End - p.Start
	if size < dividedFrom || p.Source.Format == chunk.SourceCode || p.Source.Format == chunk.Table {
		return division{}
	}
	for parent := p.Section; parent >= 0; {
		chapters := p.Outline.sections().chapters[parent]
		n := len(chapters)
		if n > 1 && n <= maxChapters && size/n >= smallestMean {
			return division{p, n, chapters}
		}
		if n != 1 {
			break
		}
		if only := p.Outline.Sections[chapters[0]]; only.End-only.Start <= size*3/4 {
			break
		}
		parent = chapters[0] // one heading spans nearly all of it, as a title does
	}
	if size < cutFrom {
		return division{}
	}
	return division{whole: p, n: min(size/stretchSize, maxStretches)}
}

func (d division) span(i int) chunk.Span {
	p := d.whole
	if d.chapters != nil {
		return p.Outline.Sections[d.chapters[i]].Span
	}
	size := p.End - p.Start
	return chunk.Span{Start: p.Start + size*i/d.n, End: p.Start + size*(i+1)/d.n}
}

func (d division) part(i int) Part {
	p := d.whole
	if d.chapters != nil {
		return Part{d.span(i), p.Outline.Sections[d.chapters[i]].Title, p, p.Source, p.Outline, d.chapters[i]}
	}
	return Part{d.span(i), "Stretch " + strconv.Itoa(i+1), p, p.Source, p.Outline, -1}
}

// after returns the index of the first part that ends after an offset, or n.
func (d division) after(offset int) int {
	return sort.Search(d.n, func(i int) bool { return d.span(i).End > offset })
}

// at returns the part that has a level, or nil.
func (d division) at(level string) *Part {
	from, to := 0, d.n
	if d.chapters != nil {
		o := d.whole.Outline
		from, _ = slices.BinarySearch(d.chapters, o.sections().sectionAt[placeInTree{o.Sections[d.chapters[0]].Parent, level}])
		to = min(from+1, d.n)
	}
	for i := from; i < to; i++ {
		if part := d.part(i); part.level() == level {
			return new(part)
		}
	}
	return nil
}

// Parts returns the parts that p is divided into, if it is long enough to have any.
func (p *Part) Parts() []Part {
	d := p.division()
	parts := make([]Part, d.n)
	for i := range parts {
		parts[i] = d.part(i)
	}
	return parts
}

// Beside yields the parts before (-1) or after (+1) p within the part above, nearest first.
func (p *Part) Beside(step int) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		d := p.Up.division()
		for i := d.after(p.Start) + step; i >= 0 && i < d.n && yield(d.part(i)); {
			i += step
		}
	}
}

// levelOf names a part by its title and by how many before it have that title too.
func levelOf(title string, namesakes int) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(title))), 36) + "-" + strconv.Itoa(namesakes)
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
	if p.Section < 0 {
		return levelOf(p.Title, 0)
	}
	return p.Outline.sections().levels[p.Section]
}

// Part returns the part with a source's or a section's key, or nil.
func (st *Sources) Part(key string) *Part {
	path, levels := strings.TrimPrefix(key, SourceKey), []string(nil)
	if at := strings.LastIndexByte(key, '#'); at > 0 && strings.HasPrefix(key, SectionKey) {
		path, levels = key[len(SectionKey):at], strings.Split(key[at+1:], "/")
	} else if path == key {
		return nil
	}
	s := st.At(path)
	if s == nil || s.Path != path {
		return nil
	}
	part := st.Whole(s)
	for _, level := range levels {
		if part = part.division().at(level); part == nil {
			return nil
		}
	}
	return part
}

// Part returns the smallest part that the passage starts in.
func (p *Passage) Part() *Part {
	for part := wholeOf(p.Source, p.Outline); ; {
		d := part.division()
		i := d.after(p.Start)
		if i == d.n || d.span(i).Start > p.Start {
			return part
		}
		part = new(d.part(i))
	}
}

// ChunksIn returns the chunks, first to last-1, that start within a span of a source.
func (st *Claims) ChunksIn(s *Source, span chunk.Span) (first, last uint32) {
	return st.chunkFrom(s, span.Start), st.chunkFrom(s, span.End)
}

// chunkFrom returns the first chunk that starts at or after an offset. Chunks
// are of a size, so a few guesses by proportion come closer than halving does.
func (st *Claims) chunkFrom(s *Source, offset int) uint32 {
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
		if p := st.Passage(middle); p == nil || p.Start >= offset {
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
