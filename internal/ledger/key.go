package ledger

import (
	"crypto/sha256"
	"encoding/binary"
)

// Key joins numbers into a key that sorts as they do.
func Key(numbers ...uint32) []byte {
	key := make([]byte, 0, 4*len(numbers))
	for _, n := range numbers {
		key = binary.BigEndian.AppendUint32(key, n)
	}
	return key
}

// KeyPart returns the i'th number of a Key, or 0 if it has none.
func KeyPart(key []byte, i int) uint32 {
	if len(key) < 4*i+4 {
		return 0
	}
	return binary.BigEndian.Uint32(key[4*i:])
}

// Hash returns the first bytes of a text's SHA-256, to stand for it in a key.
func Hash(text string, size int) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:size]
}
