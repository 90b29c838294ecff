package provenance

import (
	"sort"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
)

// Around returns the whole passages that hold bytes start to end of a source's text: their span, the line
// that it begins on, and their claims. The spans of adjoining ranges adjoin.
func (st *Claims) Around(s *Source, start, end int) (span chunk.Span, line int, claims []Claim) {
	opening := func(i int) int { return st.openingOf(st.Passage(s.First + uint32(i))) }
	count := int(s.Last - s.First)
	first := max(0, sort.Search(count, func(i int) bool { return opening(i) > start })-1)
	last := min(first+1, count)
	for last < count && opening(last) < end {
		last++
	}
	span, line, claims = chunk.Span{End: s.Size}, 1, st.In(s.First+uint32(first), s.First+uint32(last))
	if last < count {
		span.End = opening(last)
	}
	if first > 0 && len(claims) > 0 {
		span.Start = opening(first)
		line = claims[0].Line - strings.Count(st.sources.Slice(s, chunk.Span{Start: span.Start, End: claims[0].Start}), "\n")
	}
	return span, line, claims
}

// openingOf is where a passage starts, counting the headings and indentation
// that stand between it and the last line of the one before.
func (st *Claims) openingOf(p *Passage) int {
	if p == nil || p.ID == p.Source.First {
		return 0
	}
	before := st.Passage(p.ID - 1)
	if before == nil || before.End >= p.Start {
		return p.Start
	}
	if newline := strings.IndexByte(st.sources.Slice(p.Source, chunk.Span{Start: before.End, End: p.Start}), '\n'); newline >= 0 {
		return before.End + newline + 1
	}
	return p.Start
}
