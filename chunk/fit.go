package chunk

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A cutRank says how good it is to cut between two runes. Higher is better.
type cutRank func(before, after rune) int

func clauseCuts(before, after rune) int {
	space := isBlankRune(after)
	switch {
	case before == '；' || before == '。' || before == ';' && space:
		return 6
	case before == '：' || before == '—' || space && (before == ':' || before == '|'):
		return 5
	case before == '，' || before == ',' && space:
		return 4
	case before == '、' || space && unicode.IsLetter(before):
		return 3
	case space: // may part a number from its unit
		return 2
	case !unicode.IsDigit(before) && !unicode.IsDigit(after) && !unicode.IsMark(after):
		return 1
	}
	return 0
}

func lineCuts(before, after rune) int {
	if after == '\n' || after == '\r' {
		return 7
	}
	return clauseCuts(before, after)
}

// appendFitted appends s, trimmed, in as many pieces as it takes for each to
// fit a chunk. No piece is much under a third of a chunk.
func appendFitted(out []Span, text string, s Span, rank cutRank) []Span {
	const least = chunkTokens / 3
	for s = trimmed(text, s); !s.empty(); s.Start = skipBlanks(text, s.Start, s.End) {
		rest := s.of(text)
		if len(rest) <= chunkTokens {
			return append(out, s)
		}
		hi := tokenPrefix(rest, chunkTokens)
		if hi == len(rest) {
			return append(out, s)
		}
		if tokenPrefix(rest[hi:], least) == len(rest)-hi {
			hi = tokenPrefix(rest, estimateTokens(rest)-least)
		}
		cut := s.Start + bestCut(rest, tokenPrefix(rest, least), hi, rank)
		out = append(out, trimmed(text, Span{s.Start, cut}))
		s.Start = cut
	}
	return out
}

// bestCut returns the last offset from lo to hi that has the highest rank.
func bestCut(text string, lo, hi int, rank cutRank) int {
	best, bestRank := hi, 0
	before, _ := utf8.DecodeLastRuneInString(text[:lo])
	for i, after := range text[lo:] {
		if lo+i > hi {
			break
		}
		if r := rank(before, after); r >= bestRank && !strings.ContainsRune("”’」』）", after) {
			best, bestRank = lo+i, r
		}
		before = after
	}
	return best
}
