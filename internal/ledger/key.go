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

// Entry is a key and its value in a table. A record lists those by which it is found.
type Entry struct {
	Table      Table
	Key, Value []byte
}

// PutAll sets the entries.
func (tx *Tx) PutAll(entries []Entry) {
	for _, e := range entries {
		tx.Put(e.Table, e.Key, e.Value)
	}
}

// DeleteAll removes the entries' keys.
func (tx *Tx) DeleteAll(entries []Entry) {
	for _, e := range entries {
		tx.Delete(e.Table, e.Key)
	}
}

// Cached returns cache[key], loading it once. It serves to decode a record once in a transaction.
func Cached[K comparable, V any](cache map[K]V, key K, load func() V) V {
	value, ok := cache[key]
	if !ok {
		value = load()
		cache[key] = value
	}
	return value
}
