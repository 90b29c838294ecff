package prose

import (
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/text/fold"
)

// Words cuts text at spaces and punctuation, and between Chinese characters.
func Words(text string) (spans []chunk.Span) {
	open := false
	for i, r := range text {
		_, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case fold.IsCJK(r):
			spans, open = append(spans, chunk.Span{Start: i, End: i + size}), false
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
			open = false
		case open:
			spans[len(spans)-1].End = i + size
		default:
			spans, open = append(spans, chunk.Span{Start: i, End: i + size}), true
		}
	}
	return spans
}
