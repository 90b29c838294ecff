package lex

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Token is a word, a numeral or a mark, and its place in the text.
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
func (ts Tokens) Is(i int, words ...string) bool { return slices.Contains(words, ts.At(i).Lower) }

// Append adds the tokens of text to ts, leaving out what only formats it: hard wraps, emphasis,
// comment markers and link targets. A numeral is parted from its unit, so "5km" is two tokens,
// and an identifier such as A4, MW-2 or max_idle is one.
func Append(ts Tokens, text string) Tokens {
	spaced, lineStart := true, true
	for i := 0; i < len(text); {
		r, size := runeAt(text, i)
		if r == ' ' || unicode.IsSpace(r) {
			spaced, lineStart = true, lineStart || r == '\n'
			i += size
			continue
		}
		kind, end := kindOf(r), i+size
		switch kind {
		case Digits:
			end = numeralEnd(text, i)
		case Letters:
			kind, end = identifierEnd(text, i)
		case Mark:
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

// numeralEnd returns the end of the digits at text[i], with the points and commas between them.
func numeralEnd(text string, i int) int {
	for {
		r, size := runeAt(text, i)
		if kindOf(r) != Digits && !(separatesDigits(r) && opensWithDigit(text[i+size:])) {
			return i
		}
		i += size
	}
}

func separatesDigits(r rune) bool {
	return r == '.' || r == ',' || r == '．' || r == '\u202f' || r == '\u2009'
}

// numeralPrefixes are the words that a numeral follows without becoming part of an identifier.
var numeralPrefixes = Set("v go usd eur gbp rmb cny jpy chf rs ad fy")

// identifierEnd returns the end of the word, identifier or URL whose first letter is at text[start].
func identifierEnd(text string, start int) (Kind, int) {
	for i := start + 1; i <= start+3 && i < len(text) && text[i] != ' '; i++ {
		if text[i]-'0' < 10 && numeralPrefixes[strings.ToLower(text[start:i])] {
			return Letters, i
		}
	}
	_, end := Scan(text, start, joinsIdentifier)
	if !strings.HasPrefix(text[end:], "://") {
		return Letters, end
	}
	rest := text[end:]
	if n := strings.IndexFunc(rest, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`)>]"|`, r) }); n >= 0 {
		rest = rest[:n]
	}
	return Address, end + len(strings.TrimRight(rest, ".,;"))
}

func joinsIdentifier(word string, mark rune, rest string) bool {
	switch {
	case mark == '_':
		return true
	case !opensWithDigit(rest):
		return false
	case mark == '-':
		return len(word) <= longestWord && !strings.ContainsFunc(word, func(r rune) bool { return r > 'Z' && unicode.IsLetter(r) })
	}
	return separatesDigits(mark) && endsWithDigit(word)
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
		if n := strings.IndexByte(near, ')'); n > 0 && !strings.Contains(near[:n], "://") && strings.Trim(near[2:n], "0123456789") != "" { // "[Exit](1)" is a call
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
