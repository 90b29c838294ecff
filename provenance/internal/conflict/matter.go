package conflict

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// sameMatter reports whether two statements have the same words, or nearly, apart from their figures and negations.
func sameMatter(a, b *Reading) bool {
	onlyA, onlyB := without(a.words, b.words), without(b.words, a.words)
	shared, differing := len(a.words)-len(onlyA), len(onlyA)+len(onlyB)
	switch {
	case differing == 0:
		return true
	case opposed(a, b, onlyA, onlyB):
		return false
	case len(onlyA) == 0 || len(onlyB) == 0:
		return shared >= 2*differing && (shared >= distinctive || shared > 2 && !qualified(a, b, onlyA, onlyB))
	}
	// A word put for another mostly changes the matter, unless it is the verb.
	return shared >= 2*differing-1 && !qualified(a, b, onlyA, onlyB) && (shared >= distinctive || a.term(onlyA[0]).Verb && b.term(onlyB[0]).Verb)
}

// rewording returns the cosine that would show two statements on one named thing to be of one matter, or 0 if none could.
func rewording(a, b *Reading) float32 {
	onlyA, onlyB := without(a.words, b.words), without(b.words, a.words)
	if len(a.figures) != 1 || len(b.figures) != 1 || len(a.proper) == 0 || !slices.Equal(a.proper, b.proper) || a.leans || b.leans ||
		!a.named && !b.named || a.Document == b.Document || opposed(a, b, onlyA, onlyB) || qualified(a, b, onlyA, onlyB) {
		return 0
	}
	if shared := len(a.words) - len(onlyA); sharePredicate(a, b) && shared*2 >= min(len(a.words), len(b.words)) {
		return sharingAWord
	}
	return sharingNone
}

func opposed(a, b *Reading, onlyA, onlyB []string) bool {
	return slices.ContainsFunc(onlyA, func(x string) bool {
		return slices.ContainsFunc(onlyB, func(y string) bool { return sentence.Opposite(a.term(x), b.term(y)) })
	})
}

// sharePredicate reports whether two statements share a word besides those that name their
// subject ("Kessock plant") or that a figure counts ("12 people"). An embedder finds any two sentences on one subject close.
func sharePredicate(a, b *Reading) bool {
	attached := func(r *Reading, sense string) bool {
		i := slices.IndexFunc(r.Terms, func(t sentence.Term) bool { return t.Sense == sense })
		t := &r.Terms[i]
		return t.Class == sentence.Name || i > 0 && t.Joined && !t.Verb && (r.Terms[i-1].Class == sentence.Name || r.Terms[i-1].Figure != nil)
	}
	return slices.ContainsFunc(a.words, func(sense string) bool {
		return slices.Contains(b.words, sense) && !(attached(a, sense) && attached(b, sense))
	})
}

// qualified reports whether a word that only one side has narrows a shared noun or a figure:
// "late fee" and "setup fee", or "invoices for pallets", are other matters and not other wordings.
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
