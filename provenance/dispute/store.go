// Package dispute is where claims are found to disagree. It puts likely pairs to the rule in package
// conflict, keeps the pairs that the rule, an embedder or a writer has shown to disagree, gathers
// them into one group for each point at issue, and works out which claims stand.
//
// The ledger keeps only pairs, and those under a key are found anew whenever its holders change. A group is
// the claims that pairs of one relation connect, so it depends on the current sources and not on their order.
//
// It touches only a ledger transaction, calls no model, and imports provenance.
package dispute

import (
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/postings"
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
		others = append(others, st.dropDisputes(id)...)
	}
	return others
}

// Settle merges the keys that recent commits added. With purge it also drops every trace of removed chunks from them.
func (st *Store) Settle(purge bool) { st.keyed.Settle(purge) }
