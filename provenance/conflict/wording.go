package conflict

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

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
