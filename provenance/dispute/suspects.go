package dispute

import (
	"maps"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/provenance/gate"
)

// sameMeaning is the cosine that confirms a Suspect. Below it, two points on one subject are as close as two wordings of one.
const sameMeaning = 0.88

// Suspect is a pair of sentences that are worded too differently for the rule to tell: they conflict if they are close in meaning.
type Suspect struct {
	// Texts are to be embedded, and ID is a hash of them.
	Texts []string
	ID    string

	dispute Dispute
}

// Suspects returns the pairs that wait for an embedder.
func (st *Store) Suspects() (suspects []Suspect) {
	for pair := range st.tx.From(suspectTable, nil) {
		d := pairAt(pair)
		a, okA := st.claims.Get(d.A)
		if b, okB := st.claims.Get(d.B); okA && okB {
			v := conflict.Compare(st.reading(a), st.reading(b))
			d.Relation, d.Difference, d.Suspected = v.Relation, v.Difference, true
			texts := []string{a.Text(), b.Text()}
			for _, at := range v.Difference { // the figure that differs would set them apart
				texts[1] = strings.Replace(texts[1], at.B, at.A, 1)
			}
			suspects = append(suspects, Suspect{texts, Hash(texts...), d})
		}
	}
	return suspects
}

// Examine settles a suspect by the cosine of its Texts.
func (st *Store) Examine(s Suspect, cosine float32) {
	if st.tx.Delete(suspectTable, s.dispute.pairKey()); cosine >= sameMeaning {
		st.Add(s.dispute)
	}
}

// Flag records that an author, such as a model, found two claims to contradict each other, unless Refute says why they cannot.
func (st *Store) Flag(a, b provenance.Claim, author string) {
	if provenance.CompareClaims(a, b) > 0 {
		a, b = b, a
	}
	if st.Refute(a, b) != "" {
		return
	}
	v := conflict.Believe(st.reading(a), st.reading(b))
	d := Dispute{A: a.Ref(), B: b.Ref(), Relation: v.Relation, Difference: v.Difference}
	if v.Difference == nil {
		d.FlaggedBy = author
	}
	st.Add(d)
}

// Refute says why two claims are no conflict, whoever flags them, or "".
func (st *Store) Refute(a, b provenance.Claim) string {
	switch {
	case a.ID() == b.ID():
		return "they are the same sentence"
	case !Comparable(a.Passage) || !Comparable(b.Passage):
		return "code and apparatus are not compared"
	case conflict.Believe(st.reading(a), st.reading(b)).Relation != conflict.Conflicts:
		return "they are about different things or times"
	}
	return ""
}

// MayDisagree reports whether two claims share a third of what they say of their subjects, and neither just repeats the other.
func MayDisagree(a, b provenance.Claim) bool {
	said, other := predicate(a), predicate(b)
	fewer := min(len(said), len(other))
	maps.DeleteFunc(said, func(term string, _ bool) bool { return !other[term] })
	repeats := func(a, b provenance.Claim) bool {
		return gate.Within(a.Text(), gate.EvidenceOf([]provenance.Claim{b}, false))
	}
	return len(said) > 0 && len(said)*3 >= fewer && !repeats(a, b) && !repeats(b, a)
}

// predicate returns the starts of a claim's words, less the names of its subjects.
func predicate(claim provenance.Claim) lex.WordSet {
	terms := lex.WordStarts(claim.Text())
	for s := range claim.Subjects() {
		for _, name := range append([]string{s.Title}, s.Aliases...) {
			for term := range lex.WordStarts(name) {
				delete(terms, term)
			}
		}
	}
	return terms
}
