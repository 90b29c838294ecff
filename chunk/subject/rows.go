package subject

import (
	"slices"

	"github.com/ibid-wiki/ibid/chunk"
)

// mostFromRows is how many names may get a page only for filling a source's rows.
// An export can have a hundred thousand customers, of whom it says nothing else.
const mostFromRows = 1000

// limitRowNames leaves Notable only the commonest of the names that no sentence
// outside a table mentions. Of equals, the first to appear stay.
func limitRowNames(found Found, sentences []chunk.Sentence) {
	inProse := make([]bool, len(found.Subjects))
	for _, m := range found.Mentions {
		inProse[m.Subject] = inProse[m.Subject] || sentences[m.Sentence].Kind != chunk.Row
	}
	var names []*Subject
	for i := range found.Subjects {
		if s := &found.Subjects[i]; s.Notable && !s.Home && !inProse[i] {
			names = append(names, s)
		}
	}
	slices.SortStableFunc(names, func(a, b *Subject) int { return b.Count - a.Count })
	for _, s := range names[min(len(names), mostFromRows):] {
		s.Notable = false
	}
}
