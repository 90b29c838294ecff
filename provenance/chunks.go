package provenance

import (
	"encoding/binary"

	"github.com/ibid-wiki/ibid/internal/ledger"
)

// What is asked of many chunks at once is kept in an array, so that no passage need
// be decoded for it. An item is little-endian, and all zeros for a removed chunk:
//
//	source uint32, order uint32, minor uint8
const chunkTable, chunkSize = ledger.Table("chunk sources"), 9

const chunkCount, lastChunk = "chunks", "last chunk"

// Chunk is what is known of a chunk without reading it. Chunks are numbered from 1, and no number is used twice.
type Chunk struct {
	Source uint32
	// Minor marks tests, generated code, tables of contents and the like, which rank lower.
	Minor bool
	// order is a hash of the source's path. It breaks ties the same way whatever the order of ingest.
	order uint32
}

// Chunk describes a chunk. It is zero if there is none with that number.
func (st *Claims) Chunk(id uint32) Chunk {
	if id > st.last {
		return Chunk{}
	}
	item := st.chunks.Get(id)
	return Chunk{Source: binary.LittleEndian.Uint32(item), order: binary.LittleEndian.Uint32(item[4:]), Minor: item[8] != 0}
}

func (st *Claims) setChunk(id uint32, c Chunk) {
	item := st.chunks.Edit(id)
	binary.LittleEndian.PutUint32(item, c.Source)
	binary.LittleEndian.PutUint32(item[4:], c.order)
	if item[8] = 0; c.Minor {
		item[8] = 1
	}
}

// HasChunk reports whether a chunk exists.
func (st *Claims) HasChunk(id uint32) bool {
	if st.count == int(st.last) { // none was ever removed, which saves a look for each posting
		return id != 0 && id <= st.last
	}
	return st.Chunk(id).Source != 0
}

// ChunkCount counts the chunks.
func (st *Claims) ChunkCount() int { return st.count }

// NextChunk returns the number that the next chunk will get.
func (st *Claims) NextChunk() uint32 { return st.last + 1 }

// holding returns the chunks that are listed under a term of the names index.
func (st *Claims) holding(term string) (chunks []uint32) {
	for _, p := range st.lists.Lookup(term) {
		chunks = append(chunks, p.Chunk)
	}
	return chunks
}
