package conflict

import (
	"slices"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// sameSubject reports whether two statements that stand alone are shown to speak of one thing.
// Succeeds needs more evidence than Conflicts, as statements with different dates have less in common.
func sameSubject(a, b *Reading, relation Relation) bool {
	if len(without(a.proper, b.words)) > 0 && len(without(b.proper, a.words)) > 0 || a.named && b.named && !subjectsMeet(a, b) {
		return false
	}
	ours, theirs := a.Document, b.Document
	if ours == theirs {
		// A source that repeats a wording with another figure mostly means to, as in two cases of a rule or two steps.
		return a.named && b.named && a.conditions == 0 && !a.numbered && !b.numbered && a.verb > 0 && slices.Equal(a.words, b.words) && !parallel(a, b)
	}
	both, one := namingTopics(a, b)
	apart := topicsDiffer(ours, theirs)
	switch {
	case one:
		return false
	case both:
	case apart && (relation == Succeeds || ours.speaksOfItself(a) && theirs.speaksOfItself(b)):
		return false
	case ours.read().firstPerson && theirs.read().firstPerson && (apart || a.past && !slices.ContainsFunc(a.words, isOneTimeVerb)):
		return false // each reports on its own affairs
	}
	hasName := shareAny(a.proper, b.words) || shareAny(b.proper, a.words)
	shared := len(a.words) - len(without(a.words, b.words)) + min(len(a.figures), len(b.figures)) - 1
	if a.han {
		shared /= 3 // its words are characters
	}
	switch {
	case hasName && shared >= distinctive:
		return true // so many shared words with a name are no coincidence
	case a.refersBack || b.refersBack:
		return false
	case both:
		return true
	case apart:
		return false // a short statement is taken to be about its own source's topic
	}
	return a.named && b.named || hasName && shared >= 3 || a.general() && b.general() || shared >= 2*distinctive && !eachHasOwn(a.words, b.words)
}

// namingTopics reports whether both statements name what one of their sources is about,
// and whether the sources are about different things of which only one statement names one.
func namingTopics(a, b *Reading) (both, one bool) {
	ours, theirs := a.Document.read().topic, b.Document.read().topic
	for _, topic := range [][]string{ours, theirs} {
		inA, inB := a.stemsAmong(topic), b.stemsAmong(topic)
		both = both || len(topic) > 0 && len(inA) == len(topic) && len(inB) == len(topic)
		one = one || !slices.Equal(inA, inB)
	}
	return both, one && len(ours) > 0 && len(theirs) > 0 && !slices.Equal(ours, theirs)
}

// stemsAmong returns those of some stems that r has.
func (r *Reading) stemsAmong(stems []string) []string {
	return slices.DeleteFunc(slices.Clone(stems), func(stem string) bool {
		return !slices.ContainsFunc(r.Tokens, func(t lex.Token) bool { return t.Stem == stem })
	})
}

// subjectsMeet reports whether the name in one's subject is in the other.
func subjectsMeet(a, b *Reading) bool {
	return len(without(a.subject, b.words)) == 0 || len(without(b.subject, a.words)) == 0
}

// parallel reports whether two statements have the same place in sections that stand side by side.
func parallel(a, b *Reading) bool {
	n := len(a.Headings)
	return n > 0 && n == len(b.Headings) && a.Headings[n-1] != b.Headings[n-1] && slices.Equal(a.Headings[:n-1], b.Headings[:n-1]) && a.Index == b.Index
}
