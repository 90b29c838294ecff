package chunk

import (
	"math"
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

// chunkTokens is the embedder's window of 256 tokens, less room for a heading.
const chunkTokens = 230

// tokenUnit is the fixed-point scale in which parts of a token are counted.
const tokenUnit = 16

// estimateTokens approximates the number of WordPiece tokens in text. White
// space is free, so line endings do not change the estimate.
func estimateTokens(text string) int {
	_, units := measureTokens(text, math.MaxInt)
	return (units + tokenUnit - 1) / tokenUnit
}

// tokenPrefix returns the length of the longest prefix within that many tokens.
func tokenPrefix(text string, tokens int) int {
	n, _ := measureTokens(text, tokens*tokenUnit)
	return n
}

// measureTokens reads text until the budget is spent. No rune costs more
// tokens than it has bytes, which lets callers skip measuring short text.
func measureTokens(text string, budget int) (length, units int) {
	letters, digits, capitalised := 0, 0, false
	for i := 0; i < len(text); {
		// Most of any English text is these two cases, and both are free.
		if c := text[i]; c == ' ' {
			letters, digits = 0, 0
			i++
			continue
		} else if c-'a' < 26 && uint(letters-1) < 2 {
			letters++
			i++
			continue
		}
		r, size := rune(text[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[i:])
		}
		cost := tokenUnit
		switch {
		case 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || 0xC0 <= r && r < 0x250:
			upper := r <= 'Z'
			switch {
			case letters == 0:
				capitalised = upper
			case upper && text[i-1] >= 'a' || r > 'z': // camelCase, or a word that is not English
			case letters >= 14:
				cost = tokenUnit / 2
			case capitalised && letters >= 3:
				cost = 3
			case letters >= 5:
				cost = 2
			default:
				cost = 0
			}
			letters, digits = letters+1, 0
		case '0' <= r && r <= '9':
			if digits > 0 {
				cost = min(2*digits, tokenUnit/2)
			}
			letters, digits = 0, digits+1
		default:
			if r <= ' ' || r > unicode.MaxASCII && isBlankRune(r) {
				cost = 0
			} else if 0xAC00 <= r && r <= 0xD7A3 { // a Hangul syllable is two or three jamo
				cost = tokenUnit * 5 / 2
			}
			letters, digits = 0, 0
		}
		if units+cost > budget {
			return i, units
		}
		units += cost
		i += size
	}
	return len(text), units
}
