package catalog

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

const (
	// disputeTable has each dispute twice, keyed by one side's Ref, the other's, and the matter key
	// under which it was found. A pair that was found under several is in dispute while any is left.
	disputeTable   ledger.Table = "disputes"
	pairTable      ledger.Table = "pairs"     // matter key, Ref, Ref: what SetDisputes last had
	suspectTable   ledger.Table = "suspects"  // the same, for those that wait for an embedder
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
	A, B       Ref
	Relation   conflict.Relation
	Difference conflict.Difference
	// FlaggedBy is the model that said so, if the rule finds no Difference.
	FlaggedBy string
	// Key is the one under which the claims met, or 0 if a model brought them together.
	Key conflict.Key
	// Suspected says that the claims are worded differently, so that it takes an embedder to pair them.
	Suspected bool
}

// Message says, for a reader, what the claims differ in.
func (d Dispute) Message() string {
	if d.FlaggedBy != "" {
		return "flagged by " + d.FlaggedBy
	}
	return d.Difference.String()
}

func (d *Dispute) key() []byte {
	return ledger.Key(d.A.Chunk, d.A.Index, d.B.Chunk, d.B.Index, uint32(d.Key))
}

func (d *Dispute) pairKey() []byte {
	return ledger.Key(uint32(d.Key), d.A.Chunk, d.A.Index, d.B.Chunk, d.B.Index)
}

func pairAt(key []byte) Dispute {
	return Dispute{Key: conflict.Key(ledger.KeyPart(key, 0)), A: refAt(key, 1), B: refAt(key, 3)}
}

// Fields implements row.Record.
func (d *Dispute) Fields(c *row.Coder) {
	row.Uint(c, &d.Relation)
	row.List(c, (*[]conflict.Contrast)(&d.Difference), func(at *conflict.Contrast) {
		row.String(c, &at.A)
		row.String(c, &at.B)
	})
	row.String(c, &d.FlaggedBy)
	c.Flags(&d.Suspected)
}

func (d Dispute) mirrored() Dispute {
	d.A, d.B = d.B, d.A
	return d
}

// AddDisputes records disputes. They are written in order of key, as many that come in another order take quadratic time.
func (c *Catalog) AddDisputes(disputes ...Dispute) {
	var sides []Dispute
	for _, d := range disputes {
		if c.Index.Has(d.A.Chunk) && c.Index.Has(d.B.Chunk) && d.A != d.B && c.Tx.Get(disputeTable, d.key()) == nil {
			sides = append(sides, d, d.mirrored())
		}
	}
	slices.SortFunc(sides, byPlace)
	for _, side := range sides {
		c.Tx.Store(disputeTable, side.key(), &side)
		c.Tx.Put(unweighedTable, side.A.key(), []byte{})
	}
}

// Compare orders places as the ledger does.
func (r Ref) Compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.Chunk, other.Chunk), cmp.Compare(r.Index, other.Index))
}

func byPlace(x, y Dispute) int {
	return cmp.Or(x.A.Compare(y.A), x.B.Compare(y.B), cmp.Compare(x.Key, y.Key))
}

func (c *Catalog) deleteDispute(d Dispute) {
	for _, side := range []Dispute{d, d.mirrored()} {
		c.Tx.Delete(disputeTable, side.key())
		c.Tx.Put(unweighedTable, side.A.key(), []byte{})
	}
}

// HasDisputes reports whether SetDisputes was last given any for a key.
func (c *Catalog) HasDisputes(key conflict.Key) bool {
	for range c.Tx.Scan(pairTable, ledger.Key(uint32(key))) {
		return true
	}
	return false
}

// SetDisputes replaces the disputes that were found under some keys. A new one that is Suspected waits among the Suspects.
func (c *Catalog) SetDisputes(byKey map[conflict.Key][]Dispute) {
	var added []Dispute
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		gone := map[string]bool{}
		for pair := range c.Tx.Scan(pairTable, ledger.Key(uint32(key))) {
			gone[string(pair)] = true
		}
		slices.SortFunc(byKey[key], byPlace)
		for _, d := range byKey[key] {
			pair := d.pairKey()
			if gone[string(pair)] {
				delete(gone, string(pair))
			} else if c.Tx.Put(pairTable, pair, []byte{}); d.Suspected {
				c.Tx.Put(suspectTable, pair, []byte{})
			} else {
				added = append(added, d)
			}
		}
		for _, pair := range slices.Sorted(maps.Keys(gone)) {
			c.Tx.Delete(pairTable, []byte(pair))
			c.Tx.Delete(suspectTable, []byte(pair))
			c.deleteDispute(pairAt([]byte(pair)))
		}
	}
	c.AddDisputes(added...)
}

// Suspects returns the pairs that wait for an embedder. Only their sides and Key are set.
func (c *Catalog) Suspects() (suspects []Dispute) {
	for pair := range c.Tx.From(suspectTable, nil) {
		suspects = append(suspects, pairAt(pair))
	}
	return suspects
}

// Examined takes a pair off the Suspects.
func (c *Catalog) Examined(d Dispute) { c.Tx.Delete(suspectTable, d.pairKey()) }

// OweQuoting owes the pages that may quote some chunks, as their own or as related ones.
func (c *Catalog) OweQuoting(chunks []uint32) {
	var keys []string
	seen := map[uint32]bool{}
	for _, chunk := range chunks {
		for _, id := range append(c.ListedBy(chunk), chunk) {
			if p := c.Passage(id); p != nil && !seen[id] {
				keys, seen[id] = append(keys, p.PageKeys()...), true
			}
		}
	}
	c.Owe(keys)
}

// Disputes yields the disputes whose side A lies in the chunks first to last-1.
// One with both sides there comes twice.
func (c *Catalog) Disputes(first, last uint32) iter.Seq[Dispute] {
	return c.disputesFrom(ledger.Key(first), func(a Ref) bool { return a.Chunk < last })
}

// DisputesOf yields the disputes whose side A is a claim.
func (c *Catalog) DisputesOf(ref Ref) iter.Seq[Dispute] {
	return c.disputesFrom(ref.key(), func(a Ref) bool { return a == ref })
}

// disputesFrom yields each pair once, as it was found under the least key.
func (c *Catalog) disputesFrom(start []byte, while func(a Ref) bool) iter.Seq[Dispute] {
	return func(yield func(Dispute) bool) {
		var last Dispute
		for key, data := range c.Tx.From(disputeTable, start) {
			d := Dispute{A: refAt(key, 0), B: refAt(key, 2)}
			if d.A == last.A && d.B == last.B {
				continue
			}
			if last = d; !while(d.A) || !c.Tx.Decode(disputeTable, data, &d) || !yield(d) {
				return
			}
		}
	}
}

func (c *Catalog) dropDisputes(chunk uint32) (others []uint32) {
	var disputes []Dispute
	for key := range c.Tx.Scan(disputeTable, ledger.Key(chunk)) {
		disputes = append(disputes, Dispute{A: refAt(key, 0), B: refAt(key, 2), Key: conflict.Key(ledger.KeyPart(key, 4))})
	}
	for _, d := range disputes {
		c.deleteDispute(d)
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

// SetStanding records a claim's standing, and reports whether its pages would now read otherwise.
func (c *Catalog) SetStanding(ref Ref, relation conflict.Relation, now Standing) bool {
	key := append(ref.key(), byte(relation))
	var old Standing
	if c.Tx.Load(standingTable, key, &old); old == now {
		return false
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
	return old.Shown != now.Shown
}

// OpenConflicts counts the claims whose Standing is Counted.
func (c *Catalog) OpenConflicts() int { return c.Tx.Count(openCount) }
