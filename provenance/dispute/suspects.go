package dispute

import (
	"strings"

	"github.com/ibid-wiki/ibid/provenance/conflict"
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
			v := conflict.Compare(st.Reading(a), st.Reading(b))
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
