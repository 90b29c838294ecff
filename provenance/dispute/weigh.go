package dispute

import (
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/internal/row"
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
		standing
	}
	var records []record
	for _, ref := range st.Unweighed() {
		own := slices.Collect(st.Of(ref))
		disputes = append(disputes, own...)
		for _, relation := range []conflict.Relation{conflict.Conflicts, conflict.Succeeds} {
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
				whole = Hash(whole, m.shown(), fmt.Sprint(m.Ref(), g.Open, g.Reopened, g.Suspected, g.Timeline, g.Rulings))
			}
		}
		rivals := map[*member]string{} // a hash of what a page shows beside a claim of a large group
		for _, p := range g.pairs {
			if whole == "" {
				rivals[p.a] = Hash(rivals[p.a], p.b.key, p.b.Source().Path, p.b.shown())
				rivals[p.b] = Hash(rivals[p.b], p.a.key, p.a.Source().Path, p.a.shown())
			}
		}
		for i, m := range g.members {
			shown := Hash(whole, m.shown(), rivals[m], fmt.Sprint(g.Timeline))
			records = append(records, record{m.Ref(), g.Relation, standing{Shown: shown, Counted: i == 0 && g.Conflict()}})
		}
	}
	slices.SortFunc(records, func(a, b record) int { return a.Compare(b.Ref) }) // as the ledger takes them fastest
	for _, r := range records {
		if st.setStanding(r.Ref, r.relation, r.standing) {
			changed = append(changed, r.Chunk)
		}
	}
	st.tx.Drop(unweighedTable)
	return slices.Compact(changed)
}

// shown is what a page says of a member's state.
func (m *member) shown() string { return m.state + Decided(m.ruling) }

// Unweighed returns the claims whose disputes changed since the last Weigh. Some may be gone.
func (st *Store) Unweighed() (refs []provenance.Ref) {
	for key := range st.tx.From(unweighedTable, nil) {
		refs = append(refs, provenance.RefAt(key, 0))
	}
	return refs
}

// standing is what was last worked out about a claim's disputes of one Relation.
type standing struct {
	// Shown is a hash of what pages show of them; it is empty for a claim that has none.
	Shown string
	// Counted marks the one claim by which an open conflict is counted.
	Counted bool
}

// Fields implements row.Record.
func (s *standing) Fields(c *row.Coder) {
	row.String(c, &s.Shown)
	c.Flags(&s.Counted)
}

// setStanding records a claim's standing, and reports whether its pages would now read otherwise.
func (st *Store) setStanding(ref provenance.Ref, relation conflict.Relation, now standing) bool {
	key := append(ref.Key(), byte(relation))
	var old standing
	if st.tx.Load(standingTable, key, &old); old == now {
		return false
	}
	if now.Shown == "" {
		st.tx.Delete(standingTable, key)
	} else {
		st.tx.Store(standingTable, key, &now)
	}
	if now.Counted && !old.Counted {
		st.tx.AddCount(openCount, +1)
	} else if old.Counted && !now.Counted {
		st.tx.AddCount(openCount, -1)
	}
	return old.Shown != now.Shown
}

// OpenConflicts counts the conflicts that nobody has settled under a policy.
func (st *Store) OpenConflicts(policy Policy) (count int) {
	if applied := st.Policy(); applied.Name == policy.Name && slices.Equal(applied.Ranking, policy.Ranking) && len(st.Unweighed()) == 0 {
		return st.tx.Count(openCount)
	}
	for _, g := range st.Reader(policy, provenance.Filter{}).All() { // pages are behind the settings, or a run was interrupted
		if g.Conflict() {
			count++
		}
	}
	return count
}
