package chunk

import (
	"regexp"
	"unicode/utf8"
)

var sentenceStop = regexp.MustCompile(`[.!?]["”’)]*\s|[。！？][”」』]*`)

// splitSentences cuts one paragraph into sentences, each of which fits a chunk.
func splitSentences(text string, within Span) []Span { return appendSentences(nil, text, within) }

func appendSentences(out []Span, text string, within Span) []Span {
	start := within.Start
	for _, m := range sentenceStop.FindAllStringIndex(within.of(text), -1) {
		out = appendFitted(out, text, Span{start, within.Start + m[1]}, clauseCuts)
		start = within.Start + m[1]
	}
	return appendFitted(out, text, Span{start, within.End}, clauseCuts)
}

const lineCuts, clauseCuts = 0, 1

func appendFitted(out []Span, text string, s Span, _ int) []Span {
	for s = trimmed(text, s); !s.empty(); s = trimmed(text, s) {
		end := min(s.End, s.Start+800)
		for end < s.End && !utf8.RuneStart(text[end]) {
			end++
		}
		out = append(out, trimmed(text, Span{s.Start, end}))
		s.Start = end
	}
	return out
}
