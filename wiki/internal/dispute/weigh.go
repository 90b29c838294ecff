package dispute

import (
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Weigh records the standing of the claims whose disputes have changed, or with
// all of every disputed claim. That owes the pages which would now read otherwise,
// and keeps the count of open conflicts.
func Weigh(c *catalog.Catalog, all bool) {
	r := Reader{Catalog: c, Policy: c.Applied().Policy}
	var disputes []catalog.Dispute
	type record struct {
		catalog.Ref
		relation conflict.Relation
		catalog.Standing
	}
	var records []record
	for _, ref := range c.Unweighed() {
		own := slices.Collect(c.DisputesOf(ref))
		disputes = append(disputes, own...)
		for _, relation := range relations {
			if !slices.ContainsFunc(own, func(d catalog.Dispute) bool { return d.Relation == relation }) {
				records = append(records, record{Ref: ref, relation: relation})
			}
		}
	}
	if all {
		disputes = slices.Collect(c.Disputes(0, c.Index.Next()))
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
			records = append(records, record{m.Ref(), g.Relation, catalog.Standing{Shown: shown, Counted: i == 0 && g.Conflict()}})
		}
	}
	slices.SortFunc(records, func(a, b record) int { return a.Compare(b.Ref) }) // as the ledger takes them fastest
	var changed []uint32
	for _, r := range records {
		if c.SetStanding(r.Ref, r.relation, r.Standing) {
			changed = append(changed, r.Chunk)
		}
	}
	c.OweQuoting(slices.Compact(changed))
	c.Weighed()
}

func (m *member) standing() string { return m.state + Decided(m.ruling) }
