package excerpt

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk"
)

// FindName returns the first place where name stands in text as a whole word, or an empty span.
func FindName(text, name string) chunk.Span {
	joins := func(r rune, _ int) bool { return r < 0x2E80 && (unicode.IsLetter(r) || unicode.IsDigit(r)) } // CJK has no spaces
	for at := 0; name != ""; {
		n := strings.Index(text[at:], name)
		if n < 0 {
			break
		}
		start, end := at+n, at+n+len(name)
		// An underscore joins the parts of an identifier; before or after a word it is emphasis.
		if !(joins(utf8.DecodeLastRuneInString(strings.TrimSuffix(text[:start], "_"))) && joins(utf8.DecodeRuneInString(name))) &&
			!(joins(utf8.DecodeRuneInString(strings.TrimPrefix(text[end:], "_"))) && joins(utf8.DecodeLastRuneInString(name))) {
			return chunk.Span{Start: start, End: end}
		}
		at = end
	}
	return chunk.Span{}
}
