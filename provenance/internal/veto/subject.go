package veto

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// SameSubject reports whether the evidence speaks of what the statement does, so that it could
// contradict it: it has every name, and half of the words of the first clause's subject and of what is said of it.
func (r *Reading) SameSubject() bool {
	if r.checkSize() != nil {
		return false
	}
	var subject, words struct{ all, found int }
	for i, t := range r.said.Terms {
		found := 0
		switch {
		case t.Class == sentence.Name && r.named(i), r.inEvidence(&t):
			found = 1
		case t.Class == sentence.Name && !r.said.Everyday(i):
			return false
		}
		if slices.Contains(r.said.Clauses[0].Subject, i) {
			subject.all, subject.found = subject.all+1, subject.found+found
		} else if t.Figure == nil {
			words.all, words.found = words.all+1, words.found+found
		}
	}
	return subject.found*2 >= subject.all && words.found*2 >= words.all && slices.ContainsFunc(r.sources, r.isAbout)
}

// isAbout reports whether a sentence has the statement's subject as its own or above it, and not only in passing.
func (r *Reading) isAbout(s *sentence.Sentence) bool {
	ours := r.said.Clauses[0].Subject
	return len(ours) == 0 || s.Row || slices.ContainsFunc(ours, func(i int) bool {
		t := &r.said.Terms[i]
		return has(r.above[s], t) || slices.ContainsFunc(s.Clauses, func(c sentence.Clause) bool {
			return len(c.Subject) == 0 && c.Pronoun || slices.ContainsFunc(c.Subject, func(k int) bool { return s.Terms[k].Same(t) })
		})
	})
}
