package chunk

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

func (s Span) empty() bool { return s.End <= s.Start }

func (s Span) of(text string) string { return text[s.Start:s.End] }

func isBlankRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || '\t' <= r && r <= '\r'
	}
	return r == '\uFEFF' || unicode.IsSpace(r)
}

// trimmed drops white space and byte order marks from both ends of s.
func trimmed(text string, s Span) Span {
	s.Start = skipBlanks(text, s.Start, s.End)
	for s.End > s.Start {
		r, n := utf8.DecodeLastRuneInString(s.of(text))
		if !isBlankRune(r) {
			break
		}
		s.End -= n
	}
	return s
}

// skipBlanks returns the first offset from i that is not white space, or end.
func skipBlanks(text string, i, end int) int {
	for i < end {
		r, n := utf8.DecodeRuneInString(text[i:end])
		if !isBlankRune(r) {
			break
		}
		i += n
	}
	return i
}

// oneLine collapses each run of white space to a single space.
func oneLine(s string) string { return strings.Join(strings.FieldsFunc(s, isBlankRune), " ") }

// withLineFeeds turns each lone CR into LF. Offsets do not move, so spans found
// in the result hold for text.
func withLineFeeds(text string) string {
	if strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	b := []byte(text)
	for i, c := range b {
		if c == '\r' && (i+1 == len(b) || text[i+1] != '\n') {
			b[i] = '\n'
		}
	}
	return string(b)
}

// lineAt returns the line that starts at offset at, empty if it is blank, and
// the offset of the next one.
func lineAt(text string, at int) (l line, next int) {
	next = len(text)
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		next = at + n + 1
	}
	l.Span = trimmed(text, Span{at, next})
	l.indent = len(strings.TrimPrefix(text[at:l.Start], byteOrderMark))
	return l, next
}

// skipRunes returns the first offset from i that holds no rune of the set.
func skipRunes(text string, i int, set string) int {
	return len(text) - len(strings.TrimLeft(text[i:], set))
}

// headOf and tailOf return at most n bytes from one end of s. They may cut a rune.
func headOf(s string, n int) string { return s[:min(n, len(s))] }

func tailOf(s string, n int) string { return s[max(0, len(s)-n):] }

// linkingWords cannot end a sentence, and stay lower case in a title.
var linkingWords = lex.Set(lex.Articles, lex.Conjunctions, lex.ShortPrepositions,
	"nor without within into upon as than that between under over per via its their his our your de du la le von van")

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func hasWord(s string) bool { return strings.ContainsFunc(s, isWordRune) }

func hasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

// isIdeograph covers Chinese characters and Japanese kana.
func isIdeograph(r rune) bool { return 0x3040 <= r && r <= 0x9FFF || 0x20000 <= r && r <= 0x323AF }

func isAllCaps(s string) bool {
	return !strings.ContainsFunc(s, unicode.IsLower) && strings.ContainsFunc(s, unicode.IsUpper)
}

// EndsWithColon reports whether a text ends in a colon, Latin or Chinese.
func EndsWithColon(s string) bool { return strings.HasSuffix(s, ":") || strings.HasSuffix(s, "：") }
