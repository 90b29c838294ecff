package conflict

import (
	"slices"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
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

// sameWording reports whether two statements have the same words, or nearly, apart from their figures and negations.
func sameWording(a, b *Reading) bool {
	onlyA, onlyB := without(a.words, b.words), without(b.words, a.words)
	shared, differing := len(a.words)-len(onlyA), len(onlyA)+len(onlyB)
	switch {
	case differing == 0:
		return true
	case shared < 2*differing-1 || opposed(a, b, onlyA, onlyB):
		return false
	case len(onlyA) == 0 || len(onlyB) == 0:
		return shared >= 2*differing && (shared >= distinctive || shared > 2 && !qualified(a, b, onlyA, onlyB))
	}
	return shared >= distinctive && !qualified(a, b, onlyA, onlyB) // in fewer words, one put for another changes the meaning
}

// mayReword reports whether two statements give one figure each for one named thing, and nothing in their words sets them apart.
func mayReword(a, b *Reading) bool {
	if len(a.figures) != 1 || len(b.figures) != 1 || !a.named && !b.named || !slices.Equal(a.proper, b.proper) || a.refersBack || b.refersBack || a.Document == b.Document {
		return false
	}
	onlyA, onlyB := without(a.words, b.words), without(b.words, a.words)
	return a.past == b.past && a.permits() == b.permits() && !opposed(a, b, onlyA, onlyB) && !qualified(a, b, onlyA, onlyB)
}

func opposed(a, b *Reading, onlyA, onlyB []string) bool {
	return slices.ContainsFunc(onlyA, func(x string) bool {
		return slices.ContainsFunc(onlyB, func(y string) bool { return sentence.Opposite(a.term(x), b.term(y)) })
	})
}

// qualified reports whether a word that only one side has narrows a shared noun or a figure:
// "late fee" and "setup fee", or "invoices for pallets", speak of different things.
func qualified(a, b *Reading, onlyA, onlyB []string) bool {
	narrows := func(r, other *Reading, only []string) bool {
		for i := range r.Terms {
			t := &r.Terms[i]
			if t.Verb || t.Class == sentence.Quantity || !slices.Contains(only, t.Sense) {
				continue
			}
			modifies := i+1 < len(r.Terms) && r.Terms[i+1].Joined && !r.Terms[i+1].Verb && slices.Contains(other.words, r.Terms[i+1].Sense)
			counted := t.Joined && r.Terms[i-1].Figure != nil && r.Terms[i-1].Figure.Kind == figure.Number &&
				(r.Terms[i-1].Figure.Unit != "" || len(onlyA)+len(onlyB) <= 2) // "43 metres high", "12 trucks"
			if t.Class == sentence.Period || modifies && t.Class == sentence.Word || counted || t.Lead == "for" || t.Lead == "in" {
				return true
			}
		}
		return false
	}
	return narrows(a, b, onlyA) || narrows(b, a, onlyB)
}
