package dispute

import (
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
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
