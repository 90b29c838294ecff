package catalog

import (
	"bytes"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
)

// A page's fingerprint is a hash of the file that its sources gave when it was
// last published, without Notes. While no page is owed, they would give the same again.
const fingerprintTable ledger.Table = "fingerprints" // page key: Fingerprint

// Fingerprint identifies a page's text. The zero value matches none.
type Fingerprint [8]byte

// FingerprintOf hashes the text of a page's file.
func FingerprintOf(text string) Fingerprint { return Fingerprint(digest(text, len(Fingerprint{}))) }

// Fingerprint returns what was recorded for the page with a key.
func (c *Catalog) Fingerprint(key string) (f Fingerprint) {
	copy(f[:], c.Tx.Get(fingerprintTable, []byte(key)))
	return f
}

// Rendering is what the ledger keeps of a page's text.
type Rendering struct {
	Fingerprint
	Unsettled
}

// SetRenderings records the pages, by key, that have been published.
func (c *Catalog) SetRenderings(published map[string]Rendering) {
	for key := range maps.Collect(c.UnsettledPages()) {
		if _, again := published[key]; again || c.Page(key) == nil {
			c.Tx.Delete(unsettledTable, []byte(key))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(published)) {
		if state := published[key].Unsettled; state != 0 {
			c.Tx.Put(unsettledTable, []byte(key), []byte{byte(state)})
		}
		if f := published[key].Fingerprint; f != c.Fingerprint(key) {
			c.Tx.Put(fingerprintTable, []byte(key), bytes.Clone(f[:]))
		}
	}
}
