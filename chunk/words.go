package chunk

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// linkingWords cannot end a sentence, and stay lower case in a title.
var linkingWords = lex.Set(lex.Articles, lex.Conjunctions, lex.ShortPrepositions,
	"nor without within into upon as than that between under over per via its their his our your de du la le von van")

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func hasWord(s string) bool { return strings.ContainsFunc(s, isWordRune) }

func hasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

// isIdeograph covers Chinese characters and Japanese kana.
func isIdeograph(r rune) bool { return 0x3040 <= r && r <= 0x9FFF || 0x20000 <= r && r <= 0x323AF }

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// leadingWord and trailingWord return the letters at one end of s.
func leadingWord(s string) string { return s[:len(s)-len(strings.TrimLeftFunc(s, unicode.IsLetter))] }

func trailingWord(s string) string { return s[len(strings.TrimRightFunc(s, unicode.IsLetter)):] }

func isAllCaps(s string) bool {
	return !strings.ContainsFunc(s, unicode.IsLower) && strings.ContainsFunc(s, unicode.IsUpper)
}
