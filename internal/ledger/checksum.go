package ledger

import (
	"encoding/binary"
	"hash/crc32"
)

// bbolt checks only its own two header pages. So each value that is not empty
// ends in a CRC-32C of its key and itself, and one that fails it is never returned.
const sumSize = 4

// firstSummed is the first format whose values carry a checksum.
const firstSummed = 2

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func sum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

func sealed(key, value []byte) []byte {
	if len(value) == 0 {
		return value
	}
	return binary.LittleEndian.AppendUint32(append(make([]byte, 0, len(value)+sumSize), value...), sum(key, value))
}

// unsealed returns a stored value without its checksum. If they disagree, it fails the transaction and returns nil.
func (tx *Tx) unsealed(t Table, key, stored []byte) []byte {
	if len(stored) == 0 || tx.format < firstSummed {
		return stored
	}
	size := len(stored) - sumSize
	if size <= 0 || binary.LittleEndian.Uint32(stored[size:]) != sum(key, stored[:size]) {
		tx.Damaged("a record in %s does not match its checksum", t)
		return nil
	}
	return stored[:size:size]
}
