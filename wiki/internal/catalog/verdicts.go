package catalog

import (
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
)

// These tables mirror the decisions in the journal and the policy in ibid.toml.
const (
	verdictTable ledger.Table = "verdicts" // id of a text: Verdict
	rulingTable  ledger.Table = "rulings"  // key of a side, NUL, id of the decision: Ruling
	appliedTable ledger.Table = "applied"  // appliedKey: Applied

	appliedKey = "applied"
)

// Verdict is a person's decision on something that a model wrote.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Approved
	Rejected
)

// Verdict returns the decision on the model-written text with an id.
func (c *Catalog) Verdict(id string) Verdict {
	if value := c.Tx.Get(verdictTable, []byte(id)); len(value) == 1 {
		return Verdict(value[0])
	}
	return Undecided
}

// Verdicts returns every decision on model-written text, by id.
func (c *Catalog) Verdicts() map[string]Verdict {
	all := map[string]Verdict{}
	for id := range c.Tx.From(verdictTable, nil) {
		all[string(id)] = c.Verdict(string(id))
	}
	return all
}

// SetVerdict records a decision on a text. The caller owes the pages that show it.
func (c *Catalog) SetVerdict(id string, verdict Verdict) {
	if verdict == Undecided {
		c.Tx.Delete(verdictTable, []byte(id))
	} else {
		c.Tx.Put(verdictTable, []byte(id), []byte{byte(verdict)})
	}
}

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

// Rulings returns the decisions in force that name a side, oldest first.
func (c *Catalog) Rulings(side string) (rulings []Ruling) {
	for _, data := range c.Tx.Scan(rulingTable, []byte(side+"\x00")) {
		var r Ruling
		if c.Tx.Decode(rulingTable, data, &r) {
			rulings = append(rulings, r)
		}
	}
	return rulings
}

// SetRulings replaces all the rulings, which are given by side.
func (c *Catalog) SetRulings(bySide map[string][]Ruling) {
	c.Tx.Drop(rulingTable)
	for side, rulings := range bySide {
		for _, r := range rulings {
			c.Tx.Store(rulingTable, []byte(side+"\x00"+r.When+r.ID), &r)
		}
	}
}

// Policy settles the conflicts that no person has; see ibid.toml.
type Policy struct {
	Name    string
	Ranking []string
}

// Applied says which decisions the ledger reflects.
type Applied struct {
	// Fingerprint changes with the journal's decisions, the glossary and the policy.
	Fingerprint string
	Policy      Policy
}

// Fields implements row.Record.
func (a *Applied) Fields(c *row.Coder) {
	row.String(c, &a.Fingerprint)
	row.String(c, &a.Policy.Name)
	c.Strings(&a.Policy.Ranking)
}

// Applied returns what SetApplied last recorded.
func (c *Catalog) Applied() (a Applied) {
	c.Tx.Load(appliedTable, []byte(appliedKey), &a)
	return a
}

// SetApplied records which decisions the ledger now reflects.
func (c *Catalog) SetApplied(a Applied) { c.Tx.Store(appliedTable, []byte(appliedKey), &a) }
