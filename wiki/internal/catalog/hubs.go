package catalog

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
	return slices.Concat([]byte(t.Hub+"\x00"), ledger.Key(math.MaxUint32-uint32(t.Weight)), digest(key, slotHash))
}

// Tie returns a page's tie.
func (c *Catalog) Tie(key string) (t Tie) {
	c.Tx.Load(hubTable, []byte(key), &t)
	return t
}

// SetTie replaces a page's tie.
func (c *Catalog) SetTie(key string, t Tie) {
	if old := c.Tie(key); old.Hub != "" {
		c.Tx.Delete(memberTable, old.entry(key))
		c.Tx.Delete(hubTable, []byte(key))
	}
	if t.Hub != "" {
		c.Tx.Put(memberTable, t.entry(key), []byte(key))
		c.Tx.Store(hubTable, []byte(key), &t)
	}
}

// Members yields the pages that point to a hub, heaviest first.
func (c *Catalog) Members(hub string) iter.Seq[*Page] {
	return c.pagesIn(memberTable, []byte(hub+"\x00"))
}
