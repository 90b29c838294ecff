package dispute

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

const (
	// disputeTable has each dispute twice, keyed by one side's Ref, the other's, and the key
	// under which it was found. A pair that was found under several is in dispute while any is left.
	disputeTable   ledger.Table = "disputes"
	pairTable      ledger.Table = "pairs"     // key, Ref, Ref: what Set last had
	suspectTable   ledger.Table = "suspects"  // the same, for those that wait for an embedder
	unweighedTable ledger.Table = "unweighed" // the Refs whose disputes changed since their standing was recorded
	standingTable  ledger.Table = "standings" // Ref: Standing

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

// Add records disputes. They are written in order of key, as many that come in another order take quadratic time.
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

// has reports whether Set was last given any for a key.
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

func (st *Store) dropDisputes(chunk uint32) (others []uint32) {
	var disputes []Dispute
	for key := range st.tx.Scan(disputeTable, ledger.Key(chunk)) {
		disputes = append(disputes, Dispute{A: provenance.RefAt(key, 0), B: provenance.RefAt(key, 2), Key: conflict.Key(ledger.KeyPart(key, 4))})
	}
	for _, d := range disputes {
		st.deleteDispute(d)
		others = append(others, d.B.Chunk)
	}
	return others
}

// Unweighed returns the claims whose disputes changed since the last Weigh. Some may be gone.
func (st *Store) Unweighed() (refs []provenance.Ref) {
	for key := range st.tx.From(unweighedTable, nil) {
		refs = append(refs, provenance.RefAt(key, 0))
	}
	return refs
}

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

// setStanding records a claim's standing, and reports whether its pages would now read otherwise.
func (st *Store) setStanding(ref provenance.Ref, relation conflict.Relation, now Standing) bool {
	key := append(ref.Key(), byte(relation))
	var old Standing
	if st.tx.Load(standingTable, key, &old); old == now {
		return false
	}
	if now.Shown == "" {
		st.tx.Delete(standingTable, key)
	} else {
		st.tx.Store(standingTable, key, &now)
	}
	if now.Counted && !old.Counted {
		st.tx.AddCount(openCount, +1)
	} else if old.Counted && !now.Counted {
		st.tx.AddCount(openCount, -1)
	}
	return old.Shown != now.Shown
}

// OpenConflicts counts the conflicts that nobody has settled under a policy.
func (st *Store) OpenConflicts(policy Policy) (count int) {
	if applied := st.Policy(); applied.Name == policy.Name && slices.Equal(applied.Ranking, policy.Ranking) && len(st.Unweighed()) == 0 {
		return st.tx.Count(openCount)
	}
	for _, g := range st.Reader(policy, provenance.Filter{}).All() { // pages are behind the settings, or a run was interrupted
		if g.Conflict() {
			count++
		}
	}
	return count
}
