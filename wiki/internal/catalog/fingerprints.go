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

// SetFingerprints records the pages, by key, that have been published.
func (c *Catalog) SetFingerprints(published map[string]Fingerprint) {
	for _, key := range slices.Sorted(maps.Keys(published)) {
		if f := published[key]; f != c.Fingerprint(key) {
			c.Tx.Put(fingerprintTable, []byte(key), bytes.Clone(f[:]))
		}
	}
}
