package prose

import (
	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// Words cuts text at spaces and punctuation, and between Chinese characters.
func Words(text string) (spans []chunk.Span) {
	for start, end := range lex.Words(text) {
		spans = append(spans, chunk.Span{Start: start, End: end})
	}
	return spans
}
