package dispute

import (
	"cmp"
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/internal/text/date"
	"github.com/ibid-wiki/ibid/provenance"
)

// These tables mirror the decisions in the journal and the policy in ibid.toml.
const (
	rulingTable ledger.Table = "rulings" // key of a side, NUL, id of the decision: Ruling
	policyTable ledger.Table = "policy"  // policyKey: Policy

	policyKey = "policy"
)

// Ruling is a decision on a conflict, as it bears on one side.
type Ruling struct {
	// ID is the decision's; it is empty for the policy.
	ID            string
	By, When, Why string
	Kept          bool
}

// Fields implements row.Record.
func (r *Ruling) Fields(c *row.Coder) {
	for _, field := range []*string{&r.ID, &r.By, &r.When, &r.Why} {
		row.String(c, field)
	}
	c.Flags(&r.Kept)
}

// rulingsOn returns the decisions in force that name a side, oldest first.
func (st *Store) rulingsOn(side string) (rulings []Ruling) {
	for _, data := range st.tx.Scan(rulingTable, []byte(side+"\x00")) {
		var r Ruling
		if st.tx.Decode(rulingTable, data, &r) {
			rulings = append(rulings, r)
		}
	}
	return rulings
}

// SetRulings replaces all the rulings, which are given by side.
func (st *Store) SetRulings(bySide map[string][]Ruling) {
	st.tx.Drop(rulingTable)
	for side, rulings := range bySide {
		for _, r := range rulings {
			st.tx.Store(rulingTable, []byte(side+"\x00"+r.When+r.ID), &r)
		}
	}
}

// Policy settles the conflicts that no person has; see ibid.toml.
type Policy struct {
	Name    string
	Ranking []string
}

// Fields implements row.Record.
func (p *Policy) Fields(c *row.Coder) {
	row.String(c, &p.Name)
	c.Strings(&p.Ranking)
}

// Policy returns the policy that the pages reflect.
func (st *Store) Policy() (p Policy) {
	st.tx.Load(policyTable, []byte(policyKey), &p)
	return p
}

// SetPolicy sets what Policy returns.
func (st *Store) SetPolicy(p Policy) { st.tx.Store(policyTable, []byte(policyKey), &p) }

// Decided says who made a ruling, when and why: "by dana on 2025-02-01: the amendment is signed".
func Decided(r Ruling) string {
	text := "by " + r.By
	switch {
	case r.When != "" && r.ID == "":
		text += " as of " + r.When
	case r.When != "":
		text += " on " + r.When
	}
	if r.Why != "" {
		text += ": " + r.Why
	}
	return text
}

// Keeping returns the keys that stand if a side wins: its own, and those that give the same values.
func (g *Group) Keeping(winner Side) (keys []string) {
	id, values := winner.ID(), valuesOf(winner.Claim)
	rivals := map[string]bool{}
	for _, p := range g.pairs {
		if p.a.id == id || p.b.id == id {
			rivals[p.a.id], rivals[p.b.id] = true, true
		}
	}
	return g.keysOf(func(m *member) bool { return m.id == id || !rivals[m.id] && valuesOf(m.Claim) == values })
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
	return g.keysOf(func(m *member) bool { return !g.Open || m.state != Superseded })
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
