package dispute

import (
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Weigh records the standing of the claims whose disputes have changed, or with
// all of every disputed claim. That owes the pages which would now read otherwise,
// and keeps the count of open conflicts.
func Weigh(c *catalog.Catalog, all bool) {
	r := Reader{Catalog: c, Policy: c.Applied().Policy}
	var disputes []catalog.Dispute
	for _, ref := range c.Unweighed() {
		own := c.DisputesOf(ref)
		disputes = append(disputes, own...)
		for _, relation := range relations {
			if !slices.ContainsFunc(own, func(d catalog.Dispute) bool { return d.Relation == relation }) {
				c.SetStanding(ref, relation, catalog.Standing{})
			}
		}
	}
	groups := r.groups(disputes, nil)
	if all {
		groups = r.All()
	}
	for _, g := range groups {
		whole := ""
		if len(g.members) <= large {
			for _, m := range g.members {
				whole = Hash(whole, m.standing(), fmt.Sprint(m.Ref(), g.Open, g.Reopened, g.Rulings))
			}
		}
		rivals := map[*member]string{} // what a page shows beside a claim of a large group
		for _, p := range g.pairs {
			if whole == "" && !g.Timeline {
				rivals[p.a] += p.b.standing()
				rivals[p.b] += p.a.standing()
			}
		}
		for i, m := range g.members {
			shown := Hash(whole, m.standing(), rivals[m], fmt.Sprint(g.Timeline))
			c.SetStanding(m.Ref(), g.Relation, catalog.Standing{Shown: shown, Counted: i == 0 && g.Conflict()})
		}
	}
	c.Weighed()
}

func (m *member) standing() string { return m.state + Decided(m.ruling) }
