package dispute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/internal/text/date"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

// judge works out all that follows from a group's members and pairs.
func (r Reader) judge(g *Group) {
	slices.SortFunc(g.members, func(a, b *member) int {
		return cmp.Or(cmp.Compare(a.Source().Date, b.Source().Date), provenance.CompareClaims(a.Claim, b.Claim))
	})
	g.ID, g.Timeline = Hash(append(g.Keys(), string(rune(g.Relation)))...), g.successive()
	rulings := r.rulings(g)
	var unsettled []pair
	for _, p := range g.pairs {
		a, b, agreed := common(rulings[p.a.key], rulings[p.b.key])
		if a.ID == "" && g.Relation == conflict.Conflicts {
			a, b = r.byPolicy(p.a.Source(), p.b.Source())
		}
		if g.Reopened = g.Reopened || !agreed; !agreed || a.By == "" {
			unsettled = append(unsettled, p)
			continue
		}
		g.apply(p.a, a)
		g.apply(p.b, b)
	}
	if !g.Partial && !slices.ContainsFunc(g.members, func(m *member) bool { return m.state == Stands }) {
		unsettled, g.Rulings, g.Reopened = g.pairs, nil, true // the rulings go round in a circle
		for _, m := range g.members {
			m.state, m.ruling = Stands, Ruling{}
		}
	}
	for _, p := range unsettled {
		if p.a.state == Superseded || p.b.state == Superseded {
			continue
		}
		if g.Open = true; g.Relation == conflict.Conflicts {
			p.a.state, p.b.state = Disputed, Disputed
		}
	}
	g.Reopened = g.Reopened && g.Open
	slices.SortFunc(g.Rulings, compareRulings)
	g.arrange()
}

func compareRulings(a, b Ruling) int {
	return cmp.Or(cmp.Compare(a.When, b.When), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Why, b.Why))
}

// apply records what a ruling makes of a member. Of several against it, the latest is shown.
func (g *Group) apply(m *member, ruling Ruling) {
	if !ruling.Kept && (m.state != Superseded || compareRulings(ruling, m.ruling) > 0) {
		m.state, m.ruling = Superseded, ruling
	}
	ruling.Kept = false
	if at := slices.IndexFunc(g.Rulings, func(other Ruling) bool { return other.ID == ruling.ID }); at < 0 {
		g.Rulings = append(g.Rulings, ruling)
	} else if compareRulings(ruling, g.Rulings[at]) > 0 {
		g.Rulings[at] = ruling
	}
}

// rulings returns the decisions on a group's members, by key. One whose winners have all been withdrawn no longer holds.
func (r Reader) rulings(g *Group) map[string][]Ruling {
	bySide, holds := map[string][]Ruling{}, map[string]bool{}
	for _, key := range g.Keys() {
		bySide[key] = r.st.rulingsOn(key)
		for _, ruling := range bySide[key] {
			holds[ruling.ID] = holds[ruling.ID] || ruling.Kept || g.Partial
		}
	}
	for key, rulings := range bySide {
		bySide[key] = slices.DeleteFunc(rulings, func(ruling Ruling) bool { return !holds[ruling.ID] })
	}
	return bySide
}

// common returns the latest decision that names both of two sides, and reports whether all such decisions agree.
func common(ours, theirs []Ruling) (a, b Ruling, agreed bool) {
	agreed = true
	for _, x := range ours {
		for _, y := range theirs {
			if x.ID == y.ID {
				agreed = agreed && (a.ID == "" || a.Kept == x.Kept && b.Kept == y.Kept)
				a, b = x, y
			}
		}
	}
	return a, b, agreed
}

// byPolicy rules between two sources. The rulings are zero if the policy prefers neither.
func (r Reader) byPolicy(a, b *provenance.Source) (forA, forB Ruling) {
	order, why := 0, ""
	switch r.policy.Name {
	case settings.Newer:
		order, why = date.Compare(a.Date, b.Date), " is newer"
	case settings.Ranked:
		order, why = cmp.Compare(r.rank(b), r.rank(a)), " ranks higher"
	}
	if order == 0 {
		return forA, forB
	}
	winner := a
	if order < 0 {
		winner = b
	}
	// The date is the winner's and not today's, so that pages do not change with the clock.
	ruling := func(kept bool) Ruling {
		return Ruling{By: `the "` + r.policy.Name + `" policy`, When: winner.Date, Why: winner.Path + why, Kept: kept}
	}
	return ruling(order > 0), ruling(order < 0)
}

// rank is the place of the first prefix in the ranking that a source has. Unlisted sources come last.
func (r Reader) rank(s *provenance.Source) int {
	for i, prefix := range r.policy.Ranking {
		if strings.HasPrefix(s.Path, "raw/"+strings.TrimPrefix(prefix, "raw/")) {
			return i
		}
	}
	return len(r.policy.Ranking)
}

// successive reports whether a group is a series of values. Two values may be a
// slip or a change, and a person should say which; three on three dates are a series.
func (g *Group) successive() bool {
	if g.Relation == conflict.Succeeds {
		return true
	}
	if slices.ContainsFunc(g.pairs, func(p pair) bool { return date.Compare(p.a.Source().Date, p.b.Source().Date) == 0 }) {
		return false
	}
	values := map[string]bool{}
	for _, m := range g.members {
		if values[valuesOf(m.Claim)] = true; len(values) == 3 {
			return true
		}
	}
	return false
}

// arrange makes sides of the members. A statement is superseded only if it is so in every place.
func (g *Group) arrange() {
	g.Sides = nil
	places := map[string]int{}
	for _, m := range g.members {
		at, seen := places[m.id]
		if !seen || g.Timeline {
			places[m.id] = len(g.Sides)
			g.Sides = append(g.Sides, Side{Claim: m.Claim, State: m.state, Ruling: m.ruling})
			continue
		}
		side, other := &g.Sides[at], m.Claim
		if side.State == Superseded && m.state != Superseded {
			side.Claim, side.State, side.Ruling, other = m.Claim, m.state, Ruling{}, side.Claim
		}
		side.Also = append(side.Also, other)
	}
}

// Conflict reports whether the group counts as an open conflict.
func (g *Group) Conflict() bool { return g.Open && !g.Timeline }
