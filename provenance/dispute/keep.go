package dispute

import (
	"cmp"
	"slices"

	"github.com/ibid-wiki/ibid/internal/text/date"
	"github.com/ibid-wiki/ibid/provenance"
)

// Keeping returns the keys that stand if a side wins: its own, and those that give the same values.
func (g *Group) Keeping(winner Side) (keys []string) {
	id, values := winner.ID(), valuesOf(winner.Claim)
	rivals := map[string]bool{}
	for _, p := range g.pairs {
		if p.a.id == id || p.b.id == id {
			rivals[p.a.id], rivals[p.b.id] = true, true
		}
	}
	for _, m := range g.members {
		if m.id == id || !rivals[m.id] && valuesOf(m.Claim) == values {
			keys = append(keys, m.key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// valuesOf spells a claim's figures in one way, leaving out its dates if it has others.
func valuesOf(claim provenance.Claim) string {
	var values, dates string
	for _, f := range provenance.Figures(claim.Quote()) {
		if f.Kind == provenance.Date {
			dates += f.Value + " "
		} else {
			values += f.Value + f.Unit + " "
		}
	}
	return cmp.Or(values, dates)
}

// KeepingAll returns the keys that stand if no side is to lose. While the group
// is open, that leaves out the sides which an earlier decision superseded.
func (g *Group) KeepingAll() (keys []string) {
	for _, m := range g.members {
		if !g.Open || m.state != Superseded {
			keys = append(keys, m.key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Newest returns the number, from 1, of the side whose source is later than those of all its rivals, or 0.
func (g *Group) Newest() int {
	last := g.members[len(g.members)-1]
	for _, p := range g.pairs {
		if (p.a == last || p.b == last) && date.Compare(p.a.Source().Date, p.b.Source().Date) == 0 {
			return 0
		}
	}
	if g.Timeline {
		return len(g.Sides)
	}
	return 1 + slices.IndexFunc(g.Sides, func(s Side) bool { return s.ID() == last.id })
}
