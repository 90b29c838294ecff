package dispute

import (
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

// Weigh records the standing of the claims whose disputes have changed, or with
// all of every disputed claim. It keeps the count of open conflicts,
// and returns the chunks whose pages would now read otherwise.
func (st *Store) Weigh(all bool) (changed []uint32) {
	r := st.Reader(st.Policy(), provenance.Filter{})
	var disputes []Dispute
	type record struct {
		provenance.Ref
		relation conflict.Relation
		Standing
	}
	var records []record
	for _, ref := range st.Unweighed() {
		own := slices.Collect(st.Of(ref))
		disputes = append(disputes, own...)
		for _, relation := range relations {
			if !slices.ContainsFunc(own, func(d Dispute) bool { return d.Relation == relation }) {
				records = append(records, record{Ref: ref, relation: relation})
			}
		}
	}
	if all {
		disputes = slices.Collect(st.In(0, st.claims.NextChunk()))
	}
	for _, g := range r.groups(disputes, nil) {
		whole := ""
		if len(g.members) <= large {
			for _, m := range g.members {
				whole = Hash(whole, m.standing(), fmt.Sprint(m.Ref(), g.Open, g.Reopened, g.Suspected, g.Timeline, g.Rulings))
			}
		}
		rivals := map[*member]string{} // a hash of what a page shows beside a claim of a large group
		for _, p := range g.pairs {
			if whole == "" {
				rivals[p.a] = Hash(rivals[p.a], p.b.key, p.b.Source().Path, p.b.standing())
				rivals[p.b] = Hash(rivals[p.b], p.a.key, p.a.Source().Path, p.a.standing())
			}
		}
		for i, m := range g.members {
			shown := Hash(whole, m.standing(), rivals[m], fmt.Sprint(g.Timeline))
			records = append(records, record{m.Ref(), g.Relation, Standing{Shown: shown, Counted: i == 0 && g.Conflict()}})
		}
	}
	slices.SortFunc(records, func(a, b record) int { return a.Compare(b.Ref) }) // as the ledger takes them fastest
	for _, r := range records {
		if st.setStanding(r.Ref, r.relation, r.Standing) {
			changed = append(changed, r.Chunk)
		}
	}
	st.tx.Drop(unweighedTable)
	return slices.Compact(changed)
}

func (m *member) standing() string { return m.state + Decided(m.ruling) }
