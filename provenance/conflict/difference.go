package conflict

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// Contrast is what two statements say in one place, each in its own spelling.
type Contrast struct{ A, B string }

// Difference is where two statements differ: in a value, a date, a value and then a date, or a negation.
type Difference []Contrast

// String is for readers: "net 30 against net 45".
func (d Difference) String() string {
	parts := make([]string, len(d))
	for i, c := range d {
		parts[i] = c.A + " against " + c.B
	}
	return strings.Join(parts, ", ")
}

// difference is how two statements differ in their figures and negations.
type difference struct {
	values, dates [][2]*sentence.Term // like figures that differ
	extra         int                 // values with no counterpart
	loneDate      *sentence.Term      // a date with no counterpart
	sharedDate    bool
	labels        bool // a differing figure is part of a name
	bounds        bool // a pair is bounded in different ways, so both may hold
	denied        bool // one says plainly what the other negates
}

func differ(a, b *Reading) (d difference) {
	left, right := slices.Clone(a.figures), slices.Clone(b.figures)
	// Figures are paired in order, so that "2% within 10 days" does not pass for "10% within 2 days".
	for i := 0; i < len(left); i++ {
		same := func(t *sentence.Term) bool {
			return t.Figure.Equivalent(left[i].Figure) && t.Figure.Per == left[i].Figure.Per
		}
		k := i
		if k >= len(right) || !same(right[k]) {
			if k = slices.IndexFunc(right, same); len(left) == len(right) && k >= 0 && right[k].Figure.Equivalent(left[k].Figure) {
				continue
			}
		}
		if k >= 0 {
			d.sharedDate = d.sharedDate || isDate(left[i])
			left, right = slices.Delete(left, i, i+1), slices.Delete(right, k, k+1)
			i--
		}
	}
	var lone []*sentence.Term
	for _, t := range left {
		k := slices.IndexFunc(right, func(u *sentence.Term) bool { return isDate(t) == isDate(u) && comparable(t.Figure, u.Figure) })
		if k < 0 {
			lone = append(lone, t)
			continue
		}
		d.add(t, right[k])
		d.labels = d.labels || a.isName(t) || b.isName(right[k])
		right = slices.Delete(right, k, k+1)
	}
	for _, t := range append(lone, right...) {
		if !isDate(t) {
			d.extra++
		} else if d.loneDate == nil || d.loneDate.Bound == sentence.From {
			d.loneDate = t
		}
	}
	d.denied = len(a.negations)+len(b.negations) == 1 && !a.hedged && !b.hedged && a.conditions == b.conditions &&
		slices.Equal(a.words, b.words) && len(a.words) > len(a.proper) && len(a.words) >= 2
	return d
}

// add records two like figures that differ. The ends of a range count once.
func (d *difference) add(t, u *sentence.Term) {
	d.bounds = d.bounds || (isOpenEnded(t.Bound) || isOpenEnded(u.Bound)) && t.Bound != u.Bound
	if isDate(t) {
		d.dates = append(d.dates, [2]*sentence.Term{t, u})
	} else if n := len(d.values); n == 0 || t.Figure.Range != figure.High || d.values[n-1][0].Figure.Range != figure.Low {
		d.values = append(d.values, [2]*sentence.Term{t, u})
	}
}

// relation is what the difference amounts to if the statements are of one thing.
// With two figures changed, nothing shows that they still are.
func (d difference) relation(a, b *Reading) Relation {
	changed := len(d.values) + len(d.dates)
	switch {
	case d.labels || d.extra > 0 || d.bounds || a.hedged != b.hedged:
		return Unrelated
	case len(a.negations) != len(b.negations):
		if changed == 0 && d.denied {
			return Conflicts
		}
	case len(d.values) == 1 && len(d.dates) == 1:
		return Succeeds
	case changed == 1 && (len(d.dates) == 0 || d.loneDate == nil) && (len(a.negations) == 0 || len(a.words) > 3):
		return Conflicts
	}
	return Unrelated
}

// describe returns the first value and the first date that differ, or else the negation.
func (d difference) describe(a, b *Reading) (found Difference) {
	for _, pairs := range [][][2]*sentence.Term{d.values, d.dates} {
		if len(pairs) > 0 {
			found = append(found, Contrast{a.Spelling(pairs[0][0].Extent), b.Spelling(pairs[0][1].Extent)})
		}
	}
	if found == nil && d.denied {
		return Difference{{a.polarity(b), b.polarity(a)}}
	}
	return found
}

func isDate(t *sentence.Term) bool { return t.Figure.Kind == figure.Date }

func isOpenEnded(b sentence.Bound) bool { return sentence.AtMost <= b && b <= sentence.Below }

// comparable reports whether two figures measure in the same way, so that different values disagree.
func comparable(f, g *figure.Figure) bool {
	return f.Like(g) && f.Per == g.Per && (f.Unit == g.Unit || f.Kind == figure.Duration || f.Kind == figure.Date || f.Value == g.Value)
}

// polarity quotes the words that r negates, or that other negates and r does not.
func (r *Reading) polarity(other *Reading) string {
	if len(r.negations) == 0 {
		return r.Spelling(r.term(other.negatedSense()).Extent)
	}
	words, t := r.negations[0].Words, r.term(r.negatedSense())
	if r.Tokens.Is(words.From, "'") {
		words.From--
	}
	return r.Spelling(figure.Extent{From: min(words.From, t.From), To: max(words.To, t.To)})
}

func (r *Reading) negatedSense() string {
	for _, t := range r.Terms[r.negations[0].From:] {
		if isContent(&t) {
			return t.Sense
		}
	}
	return r.words[0]
}
