package writing

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/internal/text/fold"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Scope is the part of a workspace to compile. The zero value is all of it.
type Scope struct {
	// chunks holds ranges of chunks, first to last-1. It is nil for all.
	chunks [][2]uint32
}

// Nothing is the empty scope.
func Nothing() Scope { return Scope{chunks: [][2]uint32{}} }

// NewScope covers some sources or, if section is not empty, those of their
// sections whose heading holds its words. It reports whether that is anything.
func NewScope(c *catalog.Catalog, sources []*provenance.Source, section string) (Scope, bool) {
	scope, wanted := Nothing(), headingWords(section)
	for _, s := range sources {
		if section == "" {
			scope.chunks = append(scope.chunks, [2]uint32{s.First, s.Last})
			continue
		}
		end := 0
		for _, part := range c.Sources.Outline(s).Sections {
			if part.Start < end || part.Title == "" || !strings.Contains(headingWords(part.Title), wanted) {
				continue
			}
			first, last := s.Last, s.Last
			if p := c.Claims.PassageAt(s, part.Start); p != nil {
				first = p.ID
			}
			if p := c.Claims.PassageAt(s, part.End); p != nil {
				last = p.ID
			}
			scope.chunks, end = append(scope.chunks, [2]uint32{first, last}), part.End
		}
	}
	return scope, len(scope.chunks) > 0
}

// headingWords spaces a heading's words, so that "chapter 3" is not found in "CHAPTER 36".
func headingWords(title string) string {
	var b strings.Builder
	for _, r := range fold.Lower(title) {
		switch {
		case fold.IsCJK(r):
			b.WriteString(" " + string(fold.Han(r)) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			b.WriteRune(r)
		default:
			b.WriteByte(' ')
		}
	}
	return " " + strings.Join(strings.Fields(b.String()), " ") + " "
}

func (s Scope) touches(w written.Window) bool {
	return s.chunks == nil || slices.ContainsFunc(s.chunks, func(span [2]uint32) bool { return w.First.Chunk < span[1] && w.Last.Chunk >= span[0] })
}

// unread yields the unread windows that reach into the scope.
func (s Scope) unread(c *catalog.Catalog) iter.Seq[written.Window] {
	if s.chunks == nil {
		return c.Windows.Unread(0, c.Claims.NextChunk())
	}
	return func(yield func(written.Window) bool) {
		for _, span := range s.chunks {
			source := c.Sources.Get(c.Claims.Chunk(span[0]).Source)
			if source == nil || span[0] == span[1] {
				continue
			}
			for w := range c.Windows.Unread(source.First, span[1]) {
				if w.Last.Chunk >= span[0] && !yield(w) {
					return
				}
			}
		}
	}
}

// leads keeps the pages that a claim within the scope belongs to, but not a whole book's for one of its chapters.
func (s Scope) leads(c *catalog.Catalog, due []dueLead) []dueLead {
	if s.chunks == nil {
		return due
	}
	touched := map[string]bool{}
	for _, span := range s.chunks {
		for id := span[0]; id < span[1]; id++ {
			p := c.Claims.Passage(id)
			if p == nil {
				continue
			}
			for _, claim := range p.Claims() {
				for _, on := range excerpt.PagesOf(c.Corpus, claim) {
					touched[on.Key] = touched[on.Key] || on.Key != p.Source.PageKey() || span == [2]uint32{p.Source.First, p.Source.Last}
				}
				for written := range c.Written.In(claim.Ref(), claim.Ref()) {
					for _, about := range written.Subjects {
						touched[c.Names.Canonical(about.Key)] = true
					}
				}
			}
		}
	}
	return slices.DeleteFunc(due, func(lead dueLead) bool { return !touched[lead.key] })
}
