// Package digest makes the short hashes that name files, pages and records. They are stored, so what
// it returns must never change. It does no I/O and imports nothing from ibid.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Hex returns the first digits, at most 64, of the SHA-256 of some texts with NUL between them.
func Hex(digits int, texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:(digits+1)/2])[:digits]
}
