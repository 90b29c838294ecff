// Package written records what models and agents have written: statements and leads, each anchored
// to the claims that it cites; the windows of text that they read; and the verdicts on their words.
// It mirrors the journal, so that a new source finds earlier work without opening a file.
//
// It touches only a ledger transaction, calls no model, and imports provenance.
package written

import (
	"encoding/json"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// Stores hold what was written, within one transaction.
type Stores struct {
	Written  *Statements
	Leads    *Leads
	Windows  *Windows
	Verdicts *Verdicts
}

// Open returns the records of a transaction.
func Open(tx *ledger.Tx, of *provenance.Records) Stores {
	verdicts := OpenVerdicts(tx)
	statements := &Statements{tx: tx, claims: of.Claims}
	return Stores{
		Written: statements, Verdicts: verdicts,
		Leads:   &Leads{tx: tx, names: of.Names, owed: of.Owed, written: statements, verdicts: verdicts},
		Windows: &Windows{tx: tx, claims: of.Claims, verdicts: verdicts},
	}
}

// Drop removes what was written from a source, which may appear on the pages with these keys.
// It returns the keys of the pages that showed any of it.
func (r Stores) Drop(s *provenance.Source, pages []string) []string {
	if s.First >= r.Windows.Reached() {
		return nil
	}
	first, last := extent(s)
	keys := r.Written.Replace(first, last, nil)
	r.Windows.drop(s)
	r.Leads.Owe(append(pages, keys...))
	return keys
}

// eventKey orders the journal's events about one subject by time.
func eventKey(subject string, stamp journal.Stamp) []byte {
	micros := uint64(stamp.Time.UnixMicro())
	return append([]byte(subject+"\x00"), ledger.Key(uint32(micros>>32), uint32(micros))...)
}

func storeEvent(tx *ledger.Tx, table ledger.Table, key []byte, event any) {
	data, err := json.Marshal(event)
	tx.Fail(err)
	tx.Put(table, key, data)
}

func decodeEvent(tx *ledger.Tx, table ledger.Table, data []byte, event any) bool {
	err := json.Unmarshal(data, event)
	if err != nil {
		tx.Damaged("%v in %s", err, table)
	}
	return err == nil
}
