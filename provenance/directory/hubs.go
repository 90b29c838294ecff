package directory

import (
	"iter"
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/row"
)

// A subject's page may point to a hub: a weightier page that it is often
// mentioned with. The pages that point to one hub make a topic.
const (
	hubTable    ledger.Table = "hubs"    // key: Tie
	memberTable ledger.Table = "members" // hub, NUL, inverted weight, hash of the key: key
)

// Tie leads from a page of some weight to its hub. The zero Tie leads nowhere.
type Tie struct {
	Hub    string
	Weight int
}

// Fields implements row.Record.
func (t *Tie) Fields(c *row.Coder) {
	row.String(c, &t.Hub)
	row.Uint(c, &t.Weight)
}

func (t Tie) entry(key string) []byte {
	return slices.Concat([]byte(t.Hub+"\x00"), ledger.Key(math.MaxUint32-uint32(t.Weight)), ledger.Hash(key, slotHash))
}

// Tie returns a page's tie.
func (st *Pages) Tie(key string) (t Tie) {
	st.tx.Load(hubTable, []byte(key), &t)
	return t
}

// SetTie replaces a page's tie.
func (st *Pages) SetTie(key string, t Tie) {
	if old := st.Tie(key); old.Hub != "" {
		st.tx.Delete(memberTable, old.entry(key))
		st.tx.Delete(hubTable, []byte(key))
	}
	if t.Hub != "" {
		st.tx.Put(memberTable, t.entry(key), []byte(key))
		st.tx.Store(hubTable, []byte(key), &t)
	}
}

// Members yields the pages that point to a hub, heaviest first.
func (st *Pages) Members(hub string) iter.Seq[*Page] {
	return st.pagesIn(memberTable, []byte(hub+"\x00"))
}
