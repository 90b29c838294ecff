package ledger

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
