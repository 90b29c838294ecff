package catalog

import (
	"iter"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/provenance"
)

// disputeTable holds each dispute twice, keyed by one side's Ref and then the other's.
const disputeTable ledger.Table = "disputes"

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
	if a == nil || b == nil || c.Tx.Get(disputeTable, d.key()) != nil {
		return false
	}
	for _, side := range []Dispute{d, d.mirrored()} {
		c.Tx.Store(disputeTable, side.key(), &side)
	}
	c.Owe(append(a.PageKeys(), b.PageKeys()...))
	return true
}

// Disputes yields the disputes whose side A lies in the chunks first to last-1.
// One with both sides there comes twice.
func (c *Catalog) Disputes(first, last uint32) iter.Seq[Dispute] {
	return func(yield func(Dispute) bool) {
		for key, data := range c.Tx.From(disputeTable, ledger.Key(first)) {
			d := Dispute{
				A: Ref{ledger.KeyPart(key, 0), ledger.KeyPart(key, 1)},
				B: Ref{ledger.KeyPart(key, 2), ledger.KeyPart(key, 3)},
			}
			if d.A.Chunk >= last || !c.Tx.Decode(disputeTable, data, &d) || !yield(d) {
				return
			}
		}
	}
}

func (c *Catalog) dropDisputes(chunk uint32) (others []uint32) {
	var keys [][]byte
	for d := range c.Disputes(chunk, chunk+1) {
		mirror := d.mirrored()
		keys, others = append(keys, d.key(), mirror.key()), append(others, d.B.Chunk)
	}
	for _, key := range keys {
		c.Tx.Delete(disputeTable, key)
	}
	return others
}
