package catalog

import (
	"iter"
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/provenance"
)

const (
	disputeTable   ledger.Table = "disputes"  // each dispute twice, keyed by one side's Ref and then the other's
	unweighedTable ledger.Table = "unweighed" // the Refs whose disputes changed since their standing was recorded
	standingTable  ledger.Table = "standings" // Ref: Standing

	openCount = "open conflicts"
)

func (r Ref) key() []byte { return ledger.Key(r.Chunk, r.Index) }

func refAt(key []byte, part int) Ref {
	return Ref{ledger.KeyPart(key, part), ledger.KeyPart(key, part+1)}
}

// Dispute is a pair of claims that conflict, or of which one succeeds the other.
type Dispute struct {
	A, B     Ref
	Relation provenance.Relation
	// Detail says what differs: "net 30 against net 45".
	Detail string
}

func (d *Dispute) key() []byte { return ledger.Key(d.A.Chunk, d.A.Index, d.B.Chunk, d.B.Index) }

// Fields implements row.Record.
func (d *Dispute) Fields(c *row.Coder) {
	row.Uint(c, &d.Relation)
	row.String(c, &d.Detail)
}

func (d Dispute) mirrored() Dispute {
	d.A, d.B = d.B, d.A
	return d
}

// AddDispute records a dispute, owes its pages, and reports whether it is new.
func (c *Catalog) AddDispute(d Dispute) bool {
	a, b := c.Passage(d.A.Chunk), c.Passage(d.B.Chunk)
	if a == nil || b == nil || d.A == d.B || c.Tx.Get(disputeTable, d.key()) != nil {
		return false
	}
	for _, side := range []Dispute{d, d.mirrored()} {
		c.Tx.Store(disputeTable, side.key(), &side)
		c.Tx.Put(unweighedTable, side.A.key(), []byte{})
	}
	c.Owe(append(c.quoting(a), c.quoting(b)...))
	return true
}

// quoting returns the keys of the pages that may quote a passage, as their own or as a related one.
func (c *Catalog) quoting(p *Passage) []string {
	keys := p.PageKeys()
	for _, id := range c.ListedBy(p.ID) {
		if other := c.Passage(id); other != nil {
			keys = append(keys, other.PageKeys()...)
		}
	}
	return keys
}

// Disputes yields the disputes whose side A lies in the chunks first to last-1.
// One with both sides there comes twice.
func (c *Catalog) Disputes(first, last uint32) iter.Seq[Dispute] {
	return func(yield func(Dispute) bool) {
		for key, data := range c.Tx.From(disputeTable, ledger.Key(first)) {
			d := Dispute{A: refAt(key, 0), B: refAt(key, 2)}
			if d.A.Chunk >= last || !c.Tx.Decode(disputeTable, data, &d) || !yield(d) {
				return
			}
		}
	}
}

// DisputesOf returns the disputes whose side A is a claim.
func (c *Catalog) DisputesOf(ref Ref) (disputes []Dispute) {
	for key, data := range c.Tx.Scan(disputeTable, ref.key()) {
		if d := (Dispute{A: ref, B: refAt(key, 2)}); c.Tx.Decode(disputeTable, data, &d) {
			disputes = append(disputes, d)
		}
	}
	return disputes
}

func (c *Catalog) dropDisputes(chunk uint32) (others []uint32) {
	for _, d := range slices.Collect(c.Disputes(chunk, chunk+1)) {
		for _, side := range []Dispute{d, d.mirrored()} {
			c.Tx.Delete(disputeTable, side.key())
			c.Tx.Put(unweighedTable, side.A.key(), []byte{})
		}
		others = append(others, d.B.Chunk)
	}
	return others
}

// Unweighed returns the claims whose disputes changed since the last Weighed. Some may be gone.
func (c *Catalog) Unweighed() (refs []Ref) {
	for key := range c.Tx.From(unweighedTable, nil) {
		refs = append(refs, refAt(key, 0))
	}
	return refs
}

// Weighed records that every claim's Standing is up to date.
func (c *Catalog) Weighed() { c.Tx.Drop(unweighedTable) }

// Standing is what was last worked out about a claim's disputes of one Relation.
type Standing struct {
	// Shown is a hash of what pages show of them; it is empty for a claim that has none.
	Shown string
	// Counted marks the one claim by which an open conflict is counted.
	Counted bool
}

// Fields implements row.Record.
func (s *Standing) Fields(c *row.Coder) {
	row.String(c, &s.Shown)
	c.Flags(&s.Counted)
}

// SetStanding records a claim's standing, and owes its pages if they would now read otherwise.
func (c *Catalog) SetStanding(ref Ref, relation provenance.Relation, now Standing) {
	key := append(ref.key(), byte(relation))
	var old Standing
	if c.Tx.Load(standingTable, key, &old); old == now {
		return
	}
	if now.Shown == "" {
		c.Tx.Delete(standingTable, key)
	} else {
		c.Tx.Store(standingTable, key, &now)
	}
	if now.Counted && !old.Counted {
		c.Tx.AddCount(openCount, +1)
	} else if old.Counted && !now.Counted {
		c.Tx.AddCount(openCount, -1)
	}
	if p := c.Passage(ref.Chunk); p != nil && old.Shown != now.Shown {
		c.Owe(c.quoting(p))
	}
}

// OpenConflicts counts the claims whose Standing is Counted.
func (c *Catalog) OpenConflicts() int { return c.Tx.Count(openCount) }
