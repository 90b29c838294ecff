package chunk

import (
	"math"
	"slices"
)

// The costs that packChunks minimises. A chunk costs chunkCost plus a steep
// function of its unused tokens; a cut costs according to what it separates.
const (
	chunkCost        = 5_000
	cutInParagraph   = 10_000_000 // one that would fit a chunk whole
	cutInLongProse   = 40_000
	cutAfterLeadIn   = 60_000 // after "as follows:"
	cutJitterCeiling = 1 << 16
)

// packChunks fills doc.Chunks from doc.Sentences. It takes the cheapest way to
// cut each section, as a typesetter breaks lines. Each cut's cost includes a
// hash of the text after it, so the same cuts stay attractive when the text
// around them changes and an edit moves few chunks.
func packChunks(doc *Document) {
	doc.Chunks = make([]Chunk, 0, len(doc.Sentences)/4+1)
	var places []cutPlace
	for first := 0; first < len(doc.Sentences); {
		section, last := doc.Sentences[first].Section, first+1
		for last < len(doc.Sentences) && doc.Sentences[last].Section == section {
			last++
		}
		places = cutPlaces(places, doc.Text, doc.Sentences[first:last])
		chooseCuts(places)
		packed := len(doc.Chunks)
		for end := last; end > first; {
			start := first + places[end-first].from
			span := Span{doc.Sentences[start].Start, doc.Sentences[end-1].End}
			doc.Chunks = append(doc.Chunks, Chunk{Span: span, First: start, Last: end, Section: section})
			end = start
		}
		slices.Reverse(doc.Chunks[packed:])
		first = last
	}
}

// cutPlace is the gap before a sentence, or the end of the section.
type cutPlace struct {
	tokens int   // in the text before the sentence
	gap    int   // of those, the markers and rules since the previous sentence
	header int   // tokens of the table header that a chunk starting here needs
	cost   int64 // of cutting here; after chooseCuts, of the best cuts up to here
	from   int   // the previous cut on that best way
}

func tokensBetween(places []cutPlace, start, end int) int {
	return places[end].tokens - places[end].gap - places[start].tokens
}

func cutPlaces(places []cutPlace, text string, sentences []Sentence) []cutPlace {
	places = append(slices.Grow(places[:0], len(sentences)+1), cutPlace{})
	var header Span
	headerTokens := 0
	for i, s := range sentences {
		if s.Header != header {
			header, headerTokens = s.Header, min(estimateTokens(s.Header.of(text)), chunkTokens/3)
		}
		if i > 0 && s.Start > sentences[i-1].End+1 {
			places[i].gap = estimateTokens(text[sentences[i-1].End:s.Start])
			places[i].tokens += places[i].gap
		}
		places[i].header = headerTokens
		places[i].cost = cutJitter(s.of(text))
		places = append(places, cutPlace{tokens: places[i].tokens + max(1, estimateTokens(s.of(text)))})
	}
	for start := 0; start < len(sentences); {
		end := start + 1
		for end < len(sentences) && sentences[end].Paragraph == sentences[start].Paragraph {
			end++
		}
		inside := int64(cutInLongProse)
		if tokensBetween(places, start, end) <= chunkTokens {
			inside = cutInParagraph
		}
		for i := start + 1; i < end; i++ {
			places[i].cost += inside
		}
		if EndsWithColon(sentences[end-1].of(text)) {
			places[end].cost += cutAfterLeadIn
		}
		start = end
	}
	return places
}

func chooseCuts(places []cutPlace) {
	for end := 1; end < len(places); end++ {
		best := int64(math.MaxInt64)
		for start := end - 1; start >= 0; start-- {
			unused := int64(chunkTokens - tokensBetween(places, start, end) - places[start].header)
			if unused < 0 && start < end-1 {
				break
			}
			unused = max(unused, 0)
			if cost := places[start].cost + chunkCost + unused*unused*unused*unused/8192; cost < best {
				best, places[end].from = cost, start
			}
		}
		places[end].cost += best
	}
}

// cutJitter hashes the first visible bytes of a sentence with FNV-1a.
func cutJitter(sentence string) int64 {
	h := uint32(2166136261)
	for i, seen := 0, 0; i < len(sentence) && seen < 32; i++ {
		if sentence[i] > ' ' {
			h = (h ^ uint32(sentence[i])) * 16777619
			seen++
		}
	}
	return int64(h>>8) % cutJitterCeiling
}
