// Package dispute is where claims are found to disagree. It puts likely pairs to the rule in package
// conflict, keeps the pairs that the rule, an embedder or a writer has shown to disagree, gathers
// them into one group for each point at issue, and works out which claims stand.
//
// Claims are compared only if they share a key: a hash of their wording, from package conflict. The ledger
// keeps only pairs, and those under a key are found anew whenever a claim with that key comes or goes. A group is
// the claims that pairs of one relation connect, so it depends on the current sources and not on their order.
//
// It touches only a ledger transaction, calls no model, and imports provenance, conflict and gate.
package dispute

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/postings"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

// Store holds the disputes of one transaction, and the rulings on them.
type Store struct {
	tx        *ledger.Tx
	claims    *provenance.Claims
	keyed     *postings.Index // conflict.Key: the chunks that have it; see Batch.Add
	places    map[uint32][]place
	documents map[uint32]*conflict.Document
}

// Open returns the disputes among some claims.
func Open(tx *ledger.Tx, claims *provenance.Claims) *Store {
	return &Store{
		tx: tx, claims: claims, keyed: postings.Open(tx, "conflict keys", claims.HasChunk),
		places: map[uint32][]place{}, documents: map[uint32]*conflict.Document{},
	}
}

// Drop removes the disputes of a source that is about to go, and returns the chunks of their other sides.
func (st *Store) Drop(s *provenance.Source) (others []uint32) {
	st.dropKeys(s)
	for id := s.First; id < s.Last; id++ {
		var disputes []Dispute // gathered first, as a table must not change during a scan
		for key := range st.tx.Scan(disputeTable, ledger.Key(id)) {
			disputes = append(disputes, Dispute{A: provenance.RefAt(key, 0), B: provenance.RefAt(key, 2), Key: conflict.Key(ledger.KeyPart(key, 4))})
		}
		for _, d := range disputes {
			st.deleteDispute(d)
			others = append(others, d.B.Chunk)
		}
	}
	return others
}

// Settle merges the keys that recent commits added. With purge it also drops every trace of removed chunks from them.
func (st *Store) Settle(purge bool) { st.keyed.Settle(purge) }

const (
	// disputeTable has each dispute twice, keyed by one side's Ref, the other's, and the key
	// under which it was found. A pair that was found under several is in dispute while any is left.
	disputeTable   ledger.Table = "disputes"
	pairTable      ledger.Table = "pairs"     // key, Ref, Ref: the pairs that Set was last given
	suspectTable   ledger.Table = "suspects"  // the same, for those that wait for an embedder
	unweighedTable ledger.Table = "unweighed" // the Refs whose disputes changed since their standing was recorded
	standingTable  ledger.Table = "standings" // Ref: standing

	openCount = "open conflicts"
)

// Dispute is a pair of claims that conflict, or of which one succeeds the other.
type Dispute struct {
	A, B       provenance.Ref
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
	return Dispute{Key: conflict.Key(ledger.KeyPart(key, 0)), A: provenance.RefAt(key, 1), B: provenance.RefAt(key, 3)}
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

// Add records disputes. It sorts them by key first, as the ledger takes quadratic time over many in another order.
func (st *Store) Add(disputes ...Dispute) {
	var sides []Dispute
	for _, d := range disputes {
		if st.claims.HasChunk(d.A.Chunk) && st.claims.HasChunk(d.B.Chunk) && d.A != d.B && st.tx.Get(disputeTable, d.key()) == nil {
			sides = append(sides, d, d.mirrored())
		}
	}
	slices.SortFunc(sides, byPlace)
	for _, side := range sides {
		st.tx.Store(disputeTable, side.key(), &side)
		st.tx.Put(unweighedTable, side.A.Key(), []byte{})
	}
}

func byPlace(x, y Dispute) int {
	return cmp.Or(x.A.Compare(y.A), x.B.Compare(y.B), cmp.Compare(x.Key, y.Key))
}

func (st *Store) deleteDispute(d Dispute) {
	for _, side := range []Dispute{d, d.mirrored()} {
		st.tx.Delete(disputeTable, side.key())
		st.tx.Put(unweighedTable, side.A.Key(), []byte{})
	}
}

// has reports whether Set was last given any dispute under a key.
func (st *Store) has(key conflict.Key) bool {
	for range st.tx.Scan(pairTable, ledger.Key(uint32(key))) {
		return true
	}
	return false
}

// Set replaces the disputes that were found under the StaleKeys. A new one that is Suspected waits among the Suspects.
func (st *Store) Set(byKey map[conflict.Key][]Dispute) {
	var added []Dispute
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		gone := map[string]bool{}
		for pair := range st.tx.Scan(pairTable, ledger.Key(uint32(key))) {
			gone[string(pair)] = true
		}
		slices.SortFunc(byKey[key], byPlace)
		for _, d := range byKey[key] {
			pair := d.pairKey()
			if gone[string(pair)] {
				delete(gone, string(pair))
			} else if st.tx.Put(pairTable, pair, []byte{}); d.Suspected {
				st.tx.Put(suspectTable, pair, []byte{})
			} else {
				added = append(added, d)
			}
		}
		for _, pair := range slices.Sorted(maps.Keys(gone)) {
			st.tx.Delete(pairTable, []byte(pair))
			st.tx.Delete(suspectTable, []byte(pair))
			st.deleteDispute(pairAt([]byte(pair)))
		}
	}
	st.Add(added...)
	st.tx.Drop(staleTable)
}

// In yields the disputes whose side A lies in the chunks first to last-1.
// One with both sides there comes twice.
func (st *Store) In(first, last uint32) iter.Seq[Dispute] {
	return st.disputesFrom(ledger.Key(first), func(a provenance.Ref) bool { return a.Chunk < last })
}

// Of yields the disputes whose side A is a claim.
func (st *Store) Of(ref provenance.Ref) iter.Seq[Dispute] {
	return st.disputesFrom(ref.Key(), func(a provenance.Ref) bool { return a == ref })
}

// disputesFrom yields each pair once, as it was found under the least key.
func (st *Store) disputesFrom(start []byte, while func(a provenance.Ref) bool) iter.Seq[Dispute] {
	return func(yield func(Dispute) bool) {
		var last Dispute
		for key, data := range st.tx.From(disputeTable, start) {
			d := Dispute{A: provenance.RefAt(key, 0), B: provenance.RefAt(key, 2)}
			if d.A == last.A && d.B == last.B {
				continue
			}
			if last = d; !while(d.A) || !st.tx.Decode(disputeTable, data, &d) || !yield(d) {
				return
			}
		}
	}
}
