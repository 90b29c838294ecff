package provenance

import (
	"slices"
	"sync"
	"time"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
)

// An outline and a list of declarations grow with their source, and so does the
// number of transactions that its pages take. Were each to decode them, the work
// would grow with the square. So a large record is stored with its hash, and
// the transactions that find the same hash share one decoded copy.
const (
	sharedTable ledger.Table = "shared" // table, source id: hash of the record

	sharedFrom = 8 << 10         // bytes
	sharedFor  = 2 * time.Second // after its last use
)

type sharedRecord struct {
	record row.Record
	expiry *time.Timer
}

// sharedRecords holds a *sharedRecord by table and hash. As the key is the
// content's, an entry can never be stale, whatever ledger it came from.
var sharedRecords sync.Map

func sharedKey(table ledger.Table, source uint32) []byte {
	return slices.Concat([]byte(table), ledger.Key(source))
}

// storeShared stores a source's record for loadShared.
func (st *Sources) storeShared(table ledger.Table, source uint32, record row.Record) {
	data := row.Encode(record)
	if st.tx.Put(table, ledger.Key(source), data); len(data) >= sharedFrom {
		st.tx.Put(sharedTable, sharedKey(table, source), ledger.Hash(string(data), 16))
	}
}

func (st *Sources) deleteShared(table ledger.Table, source uint32) {
	st.tx.Delete(table, ledger.Key(source))
	st.tx.Delete(sharedTable, sharedKey(table, source))
}

// loadShared returns a source's record, which is either blank filled in or
// a copy that other goroutines are reading, and reports whether there is one.
func loadShared[R row.Record](st *Sources, table ledger.Table, source uint32, blank R) (R, bool) {
	hash := st.tx.Get(sharedTable, sharedKey(table, source))
	if hash == nil {
		return blank, st.tx.Load(table, ledger.Key(source), blank)
	}
	key := string(table) + string(hash)
	if found, ok := sharedRecords.Load(key); ok {
		shared := found.(*sharedRecord)
		shared.expiry.Reset(sharedFor)
		return shared.record.(R), true
	}
	if !st.tx.Load(table, ledger.Key(source), blank) {
		return blank, false
	}
	sharedRecords.Store(key, &sharedRecord{blank, time.AfterFunc(sharedFor, func() { sharedRecords.Delete(key) })})
	return blank, true
}
