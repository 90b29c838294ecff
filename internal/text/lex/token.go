// Package lex cuts a sentence into words, numerals and marks, leaving out
// what only formats it: hard wraps, emphasis, comment markers and link targets.
package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/text/fold"
)

// Kind says what a token is made of.
type Kind uint8

// The kinds of token.
const (
	Mark    Kind = iota // one punctuation mark or symbol
	Letters             // a word, or an identifier such as A4 or MW-2
	Digits              // digits with the points and commas between them
	Han                 // one character of a script that is written without spaces
	Address             // a URL
)

// Token is a word and its place in the text.
type Token struct {
	*Word
	Start, End int
	Spaced     bool // white space comes before it
}

// Tokens is a sentence in order.
type Tokens []Token

var nothing = &Word{}

// At returns token i, or an empty mark when there is none.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{Word: nothing, Spaced: true}
	}
	return ts[i]
}

// Is reports whether token i is one of the given folded words.
func (ts Tokens) Is(i int, words ...string) bool {
	lower := ts.At(i).Lower
	for _, w := range words {
		if w == lower {
			return true
		}
	}
	return false
}

// Append adds the tokens of text to ts.
func Append(ts Tokens, text string) Tokens {
	spaced, lineStart := true, true
	for i := 0; i < len(text); {
		r, size := decode(text, i)
		if r == ' ' || unicode.IsSpace(r) {
			spaced, lineStart = true, lineStart || r == '\n'
			i += size
			continue
		}
		kind, end := Mark, i+size
		switch {
		case isDigit(r):
			kind, end = Digits, digitsEnd(text, i)
		case isLetter(r):
			kind, end = wordEnd(text, i)
		case fold.IsCJK(r):
			kind = Han
		default:
			if n := formatting(text[i:], r, lineStart); n > 0 {
				i += n
				continue
			}
		}
		ts = append(ts, Token{Word: intern(text[i:end], kind), Start: i, End: end, Spaced: spaced})
		i, spaced, lineStart = end, false, false
	}
	return ts
}

func decode(text string, i int) (rune, int) {
	if i >= len(text) {
		return 0, 0
	}
	if c := text[i]; c < utf8.RuneSelf {
		return rune(c), 1
	}
	return utf8.DecodeRuneInString(text[i:])
}

func isDigit(r rune) bool {
	return '0' <= r && r <= '9' || r >= utf8.RuneSelf && unicode.IsDigit(r)
}

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.IsLetter(r) && !fold.IsCJK(r)
}

func digitsEnd(text string, i int) int {
	for {
		r, size := decode(text, i)
		if !isDigit(r) {
			next, _ := decode(text, i+size)
			if !isDigit(next) || r != '.' && r != ',' && r != '．' && r != '\u202f' && r != '\u2009' {
				return i
			}
		}
		i += size
	}
}

// glued are the prefixes that a numeral follows without becoming part of an identifier.
var glued = Set("v go usd eur gbp rmb cny jpy chf rs ad fy")

func wordEnd(text string, start int) (Kind, int) {
	i, capitals := start, true
	for {
		for ; i < len(text) && 'a' <= text[i] && text[i] <= 'z'; i++ {
			capitals = false
		}
		if i < len(text) && text[i] == ' ' {
			return Letters, i
		}
		r, size := decode(text, i)
		if isLetter(r) {
			capitals = capitals && r <= 'Z'
			i += size
			continue
		}
		next, _ := decode(text, i+size)
		switch {
		case isDigit(r) && i-start <= 3 && glued[strings.ToLower(text[start:i])]:
			return Letters, i
		case isDigit(r), r == '-' && capitals && isDigit(next):
			i = digitsEnd(text, i+size)
		case r == '_' && (isLetter(next) || isDigit(next)), r == '\u00ad', r > 0xFF && unicode.IsMark(r):
			i += size
		case r == ':' && strings.HasPrefix(text[i:], "://"):
			n := strings.IndexFunc(text[i:], func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`)>]"|`, r) })
			if n < 0 {
				n = len(text) - i
			}
			return Address, i + len(strings.TrimRight(text[i:i+n], ".,;"))
		default:
			return Letters, i
		}
	}
}

// longestMarkup bounds the search for the end of a footnote mark or a link target.
const longestMarkup = 300

// formatting returns the length of the markup that opens s, whose first rune is r.
func formatting(s string, r rune, lineStart bool) int {
	near := s[:min(len(s), longestMarkup)]
	switch {
	case r == '*', r == '_', r == '`', r == '\\':
		return 1
	case r < ' ', r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
		return utf8.RuneLen(r)
	case strings.HasPrefix(s, "[^"):
		if n := strings.IndexAny(near, "] "); n > 0 && near[n] == ']' {
			return n + 1
		}
	case strings.HasPrefix(s, "]("):
		if n := strings.IndexByte(near, ')'); n > 0 && !strings.Contains(near[:n], "://") {
			return n + 1
		}
	case lineStart:
		n := len(near) - len(strings.TrimLeft(near, "/#>-+;•"))
		if n > 0 && (n == len(s) || s[n] <= ' ' || strings.HasPrefix(s, "//")) {
			return n
		}
	}
	return 0
}

// Flat returns s on one line, without the markers that open its lines and the marks of emphasis.
func Flat(s string) string {
	var b strings.Builder
	previous := Mark
	for i, t := range Append(nil, s) {
		if t.Spaced && i > 0 && (t.Kind != Han || previous != Han) {
			b.WriteByte(' ')
		}
		b.WriteString(t.Raw)
		previous = t.Kind
	}
	return b.String()
}
