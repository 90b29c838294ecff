// Package fold maps the spellings of one word to one form, for ids and
// matching. Folded text is never shown or stored as a quote.
//
// It does no I/O and imports nothing from ibid.
package fold

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

//go:generate go run variants_gen.go /usr/share/unicode/Unihan_Variants.txt.bz2

// variants holds pairs of characters, traditional then simplified, from
// Unicode's Unihan database (Unicode License v3).
//
//go:embed variants.txt
var variants string

var simplified = sync.OnceValue(func() map[rune]rune {
	pairs := []rune(strings.TrimSpace(variants))
	table := make(map[rune]rune, len(pairs)/2)
	for i := 0; i+1 < len(pairs); i += 2 {
		table[pairs[i]] = pairs[i+1]
	}
	return table
})

// Han returns the simplified form of a traditional character, and any other rune unchanged.
func Han(r rune) rune {
	if r < 0x3400 {
		return r
	}
	if s, ok := simplified()[r]; ok {
		return s
	}
	return r
}

// IsCJK reports whether r belongs to a script that is matched by characters, not words.
func IsCJK(r rune) bool {
	return r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// Lower is Marks in lower case.
func Lower(s string) string { return strings.ToLower(Marks(s)) }

// Marks removes accents, ligatures, full-width forms and invisible characters,
// straightens apostrophes and simplifies Chinese. It keeps case.
func Marks(s string) string {
	if isASCII(s) {
		return s
	}
	var b strings.Builder
	b.Grow(len(s))
	for _, r := range norm.NFKD.String(s) {
		switch {
		case r < utf8.RuneSelf:
			b.WriteRune(r)
		case r >= 0x300 && r <= 0x36F, unicode.Is(unicode.Cf, r):
		case plainLetters[r] != "":
			b.WriteString(plainLetters[r])
		default:
			b.WriteRune(Han(r))
		}
	}
	return norm.NFC.String(b.String())
}

// plainLetters are the letters that Unicode does not decompose.
var plainLetters = map[rune]string{
	'ß': "ss", 'æ': "ae", 'Æ': "Ae", 'œ': "oe", 'Œ': "Oe", 'ø': "o", 'Ø': "O", 'ł': "l", 'Ł': "L",
	'đ': "d", 'Đ': "D", 'ð': "d", 'þ': "th", 'Þ': "Th", 'ı': "i", '’': "'", '‘': "'",
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
