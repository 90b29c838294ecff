package notes

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/internal/lazy"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

const mostParts = 5

var clauseEnd = lazy.Regexp(`[.?!,;:](?:\s+(?:(?:and|or|but)\s+)?|$)|\s+(?:and|versus|vs\.?)\s+|[。？！，；：、]`)

// partsOf returns the clauses of a question that has several. No one sentence scores well against all that such a question asks.
func partsOf(question string) (parts []*ask) {
	for _, clause := range clauseEnd().Split(question, -1) {
		if len(parts) < mostParts && slices.ContainsFunc(lex.Terms(clause), func(term string) bool { return !lex.IsStop(term) }) {
			parts = append(parts, &ask{text: clause})
		}
	}
	if len(parts) < 2 {
		return nil
	}
	return parts
}

func (m *Match) embedParts(ctx context.Context) error {
	if m.Engine.Embed == nil || len(m.parts) == 0 {
		return nil
	}
	var texts []string
	for _, part := range m.parts {
		texts = append(texts, part.text)
	}
	vectors, err := m.Engine.Embed(ctx, texts)
	for i, vector := range vectors {
		m.parts[i].vector = vector
	}
	return err
}
