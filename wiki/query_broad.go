package wiki

import "context"

// chooseBroadly fills q.claims and q.answer.Pages for a question about a whole
// chapter, book or relation, and reports whether the question was of that kind.
func (q *inquiry) chooseBroadly(context.Context) (bool, error) { return false, nil }
