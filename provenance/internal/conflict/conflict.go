// Package conflict tells whether two source sentences disagree.
package conflict

import (
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// Statement is a source sentence; see provenance.Statement.
type Statement struct {
	Text, Header  string
	About         []string
	Source, Title string
	Contract      string
}

// Relation is how two statements stand to each other.
type Relation uint8

// The relations; see provenance.Relation.
const (
	Unrelated Relation = iota
	Agrees
	Conflicts
	Succeeds
)

// specific is the number of shared words from which one more or less no longer changes the matter.
const specific = 6

// Closeness is what an embedder has found of two statements. The closer they are, the fewer words they need share.
type Closeness uint8

// The degrees of closeness.
const (
	Unknown Closeness = iota
	Close
	Alike
)

// Compare relates two statements.
func Compare(first, second Statement, closeness Closeness) (Relation, string) {
	if first.Contract != "" && first.Contract == second.Contract {
		first.Title, second.Title = first.Contract, first.Contract
	}
	if relation, what := compare(recall(first), recall(second), closeness); relation != Unrelated {
		return relation, what
	}
	return compareWithoutAsides(first, second, closeness)
}

func compare(a, b *reading, closeness Closeness) (Relation, string) {
	if a == nil || b == nil || !sameSubject(a, b, closeness > Unknown) || !sameMatter(a, b, closeness) {
		return Unrelated, ""
	}
	values, dates := differences(a, b, false), differences(a, b, true)
	if values.labels || dates.labels {
		return Unrelated, ""
	}
	relation, what := Unrelated, ""
	switch changed := len(values.pairs) + len(dates.pairs); {
	case len(a.negations) != len(b.negations):
		if changed+values.extra == 0 && deniesOther(a, b) {
			relation, what = Conflicts, a.polarity(b)+" against "+b.polarity(a)
		}
	case changed == 0:
		if values.extra == 0 && !values.bounds && a.hedged == b.hedged && overlap(a.words, b.words) >= 0.8 {
			relation = Agrees
		}
	case len(values.pairs) > 0 && len(dates.pairs) > 0:
		relation, what = Succeeds, describe(a, b, values.pairs[0])+", "+describe(a, b, dates.pairs[0])
	case changed > 1 || values.extra > 0 || values.bounds || len(a.negations) > 0 && !a.particular():
	case len(values.pairs) == 1:
		relation, what = Conflicts, describe(a, b, values.pairs[0])
	case happensOnce(a) && happensOnce(b) && dates.extra == 0:
		relation, what = Conflicts, describe(a, b, dates.pairs[0])
	}
	if relation == Conflicts && a.Source == b.Source && siblings(a, b) {
		return Unrelated, ""
	}
	return relation, what
}

// sameSubject reports whether the two speak of one thing.
func sameSubject(a, b *reading, reworded bool) bool {
	if a.Source != b.Source && (a.roles || b.roles) && (a.Contract == "" || a.Contract != b.Contract) {
		return false
	}
	onlyA, onlyB := without(a.names, b.words), without(b.names, a.words)
	if len(onlyA) > 0 && len(onlyB) > 0 || a.Row && b.Row && !slices.Equal(a.subject, b.subject) {
		return false
	}
	if a.Title != b.Title && (a.hasTitleWordOver(b) && b.hasTitleWordOver(a) || ofOwnTitles(a, b)) {
		return false
	}
	shared := slices.ContainsFunc(a.About, func(key string) bool { return slices.Contains(b.About, key) })
	if a.personal && b.personal && speakOfThemselves(a, b) {
		return false
	}
	if a.named && b.named {
		return len(without(a.subject, b.words)) == 0 || len(without(b.subject, a.words)) == 0
	}
	if reworded && len(onlyA)+len(onlyB) == 0 && (a.named || b.named) {
		return true
	}
	// A sentence that does not open with a name speaks of its source's subject, unless it is too particular to be said of two.
	home := a.Source == b.Source || a.Title != "" && a.Title == b.Title || shared && (len(a.names) == 0 || len(b.names) == 0)
	if reworded {
		return home && shared || a.particular() && b.particular() && overlap(a.words, b.words) >= 0.5
	}
	if !home && ((a.refers || b.refers) && ofOneSeries(a.Title, b.Title) || speakOfThemselves(a, b)) {
		return false // each speaks of itself
	}
	restated := len(without(a.words, b.words)) == 0 || len(without(b.words, a.words)) == 0 || overlap(a.words, b.words) >= 0.8
	return home || a.particular() && b.particular() && (restated || !a.refers && !b.refers && !a.han)
}

// ofOneSeries reports whether two titles are alike but for a word of their own each, as "1962 Mull Rally" and "1962 Oban Rally" are.
func ofOneSeries(first, second string) bool {
	a, b := titleWords(first), titleWords(second)
	return len(without(a, b)) > 0 && len(without(b, a)) > 0 && overlap(a, b) >= 0.4
}

// sameMatter reports whether the two say the same but for their figures and negations.
func sameMatter(a, b *reading, closeness Closeness) bool {
	onlyA, onlyB := without(a.words, b.words), without(b.words, a.words)
	for _, x := range onlyA {
		for _, y := range onlyB {
			if sentence.Opposite(a.term(x), b.term(y)) {
				return false
			}
		}
	}
	shared := len(a.words) - len(onlyA)
	switch differing := len(onlyA) + len(onlyB); {
	case differing == 0:
		return true
	case closeness == Alike:
		return shared > 0 && shared >= max(len(a.names), len(b.names)) && !qualified(a, b, onlyA, onlyB, closeness)
	case closeness == Close:
		return sharePredicate(a, b) && shared > len(a.names) && shared > len(b.names) && !qualified(a, b, onlyA, onlyB, closeness) && shared*2 >= min(len(a.words), len(b.words))
	case len(onlyA) == 0 || len(onlyB) == 0:
		return shared >= 2*differing && (shared >= specific || shared > 2 && !qualified(a, b, onlyA, onlyB, closeness))
	default:
		return shared >= 2*differing-1 && (shared >= specific || !qualified(a, b, onlyA, onlyB, closeness))
	}
}

// sharePredicate reports whether two statements share a word besides those that name their
// subject ("Kessock plant") or that a figure counts ("12 people"). An embedder finds any two sentences on one subject close.
func sharePredicate(a, b *reading) bool {
	attached := func(r *reading, sense string) bool {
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
func qualified(a, b *reading, onlyA, onlyB []string, closeness Closeness) bool {
	narrows := func(r, other *reading, only []string) bool {
		for i := range r.Terms {
			t := &r.Terms[i]
			if t.Verb || t.Class == sentence.Quantity || !slices.Contains(only, t.Sense) {
				continue
			}
			modifies := i+1 < len(r.Terms) && r.Terms[i+1].Joined && !r.Terms[i+1].Verb && slices.Contains(other.words, r.Terms[i+1].Sense)
			counted := t.Joined && r.Terms[i-1].Figure != nil && r.Terms[i-1].Figure.Kind == figure.Number &&
				(closeness != Alike || r.Terms[i-1].Figure.Unit != "") // an embedder knows "people" for "workers", but not "long" from "high"
			if t.Class == sentence.Period || modifies && t.Class == sentence.Word || counted || t.Lead == "for" || t.Lead == "in" {
				return true
			}
		}
		return false
	}
	return narrows(a, b, onlyA) || narrows(b, a, onlyB)
}

// difference is how two statements' dates, or their other figures, differ.
type difference struct {
	pairs  [][2]*sentence.Term // like figures with different values
	extra  int                 // figures with no counterpart
	labels bool                // a differing figure is part of a name
	bounds bool                // a pair is bounded in different ways, so both may hold
}

func differences(a, b *reading, dates bool) (d difference) {
	left, right := a.figures(dates), b.figures(dates)
	// An aside that only one side has, such as "(89 km/h)", changes nothing. In a few words it is more likely an area code.
	wordy := a.particular() && b.particular()
	if wordy && len(left) > len(right) && !slices.ContainsFunc(right, b.inAside) {
		left = slices.DeleteFunc(left, a.inAside)
	} else if wordy && len(right) > len(left) && !slices.ContainsFunc(left, a.inAside) {
		right = slices.DeleteFunc(right, b.inAside)
	}
	// Figures are paired in order, so that "2% within 10 days" does not pass for "10% within 2 days".
	for i := 0; i < len(left); i++ {
		same := func(t *sentence.Term) bool {
			return t.Figure.Equivalent(left[i].Figure) && t.Figure.Per == left[i].Figure.Per
		}
		k := i
		if k >= len(right) || !same(right[k]) {
			if k = slices.IndexFunc(right, same); len(left) == len(right) && k >= 0 && k < len(left) && right[k].Figure.Equivalent(left[k].Figure) {
				continue
			}
		}
		if k >= 0 {
			left, right = slices.Delete(left, i, i+1), slices.Delete(right, k, k+1)
			i--
		}
	}
	for _, t := range left {
		k := slices.IndexFunc(right, func(u *sentence.Term) bool { return comparable(t.Figure, u.Figure) })
		if k < 0 {
			d.extra++
			continue
		}
		u := right[k]
		d.labels = d.labels || a.namesWith(t) || b.namesWith(u)
		d.bounds = d.bounds || open(t.Bound) != open(u.Bound) || open(t.Bound) && t.Bound != u.Bound
		if n := len(d.pairs); n == 0 || dates || t.Figure.Range != figure.High || d.pairs[n-1][0].Figure.Range != figure.Low {
			d.pairs = append(d.pairs, [2]*sentence.Term{t, u})
		}
		right = slices.Delete(right, k, k+1)
	}
	d.extra += len(right)
	return d
}

func open(b sentence.Bound) bool { return sentence.AtMost <= b && b <= sentence.Below }

// comparable reports whether two figures measure in the same way, so that different values disagree.
func comparable(f, g *figure.Figure) bool {
	return f.Like(g) && f.Per == g.Per && (f.Unit == g.Unit || f.Kind == figure.Duration || f.Kind == figure.Date || f.Value == g.Value)
}

func describe(a, b *reading, pair [2]*sentence.Term) string {
	return fmt.Sprintf("%s against %s", a.Spelling(pair[0].Extent), b.Spelling(pair[1].Extent))
}

// deniesOther reports whether one says plainly what the other negates.
func deniesOther(a, b *reading) bool {
	return len(a.negations)+len(b.negations) == 1 && !a.hedged && !b.hedged && a.conditions == b.conditions &&
		slices.Equal(a.words, b.words) && len(a.words) > len(a.names) && len(a.words) >= 2
}

// recurring are the senses of things that happen to one subject time and again.
var recurring = sentence.Senses(`win lose visit play meet elect serve compete appear tour return participate attend host award nominate
	receive travel perform rise fall census revise update amend renew renovate`)

// happensOnce reports whether r tells of a single event, so that another date for it is a disagreement.
func happensOnce(r *reading) bool {
	if len(r.words) > specific || len(r.words)-len(r.names) >= 4 && !r.han {
		return true
	}
	measures := slices.ContainsFunc(r.figures(false), func(t *sentence.Term) bool { return !t.Figure.Label && !t.Figure.Ordinal() && !t.Figure.Weak })
	if slices.ContainsFunc(r.words, once) {
		return true
	}
	return !measures && !slices.ContainsFunc(r.Terms, func(t sentence.Term) bool { return t.Verb && recurring(t.Sense) })
}

// once are the senses of things that happen to a subject once.
var once = sentence.Senses("born die founded build open sign release complete launch")

// siblings reports whether two sentences of one source are parallel provisions and not a slip: rows,
// numbered clauses, moments of a story, or any pair that is not the same words about a name.
func siblings(a, b *reading) bool {
	enumerated := func(r *reading) bool {
		return r.Tokens.Is(0, "(") || r.Tokens.Is(1, ")", ".") || len(r.Figures) > 0 && r.Figures[0].Label && r.Figures[0].From == 0
	}
	return a.Row || b.Row || !a.named || !b.named || a.roles || b.roles || enumerated(a) || enumerated(b) || !slices.Equal(a.words, b.words) ||
		len(a.negations) != len(b.negations) && (a.narrates() || b.narrates())
}
