package ledger

import (
	"encoding/binary"
	"hash/crc32"
)

// bbolt checks only its own two header pages. So each value that is not empty
// ends in a CRC-32C of its table, its key and itself, and one that fails it is never returned.
const sumSize = 4

// firstWithChecksums is the first format whose values carry a checksum.
const firstWithChecksums = 2

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func sum(t Table, key, value []byte) uint32 {
	var table uint32 // hashed by hand, as converting it to bytes would allocate
	for i := range len(t) {
		table = table*31 + uint32(t[i])
	}
	return crc32.Update(crc32.Update(table, castagnoli, key), castagnoli, value)
}

func withChecksum(t Table, key, value []byte) []byte {
	if len(value) == 0 {
		return value
	}
	return binary.LittleEndian.AppendUint32(append(make([]byte, 0, len(value)+sumSize), value...), sum(t, key, value))
}

// verified returns a stored value without its checksum. If they disagree, it fails the transaction and returns nil.
func (tx *Tx) verified(t Table, key, stored []byte) []byte {
	if len(stored) == 0 || tx.format < firstWithChecksums {
		return stored
	}
	size := len(stored) - sumSize
	if size <= 0 || binary.LittleEndian.Uint32(stored[size:]) != sum(t, key, stored[:size]) {
		tx.Damaged("a record in %s does not match its checksum", t)
		return nil
	}
	return stored[:size:size]
}
