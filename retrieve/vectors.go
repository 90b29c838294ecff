package retrieve

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"strconv"

	"github.com/philippgille/chromem-go"

	"github.com/ibid-wiki/ibid/retrieve/internal/vecfile"
)

// Vectors is the folder of one embedder's vectors. They are kept by the hash
// of their text, so a text is embedded once, whatever chunk it becomes.
type Vectors vecfile.Folder

// VectorKey is the key that the vector of a text is kept under.
func VectorKey(text string) uint64 {
	sum := sha256.Sum256([]byte(text))
	return binary.LittleEndian.Uint64(sum[:]) | 1 // 0 marks an erased slot
}

// Append stores unit vectors under their keys.
func (v Vectors) Append(keys []uint64, vectors [][]float32) error {
	if len(keys) == 0 {
		return nil
	}
	return vecfile.Append(vecfile.Folder(v), keys, vectors)
}

// Space joins an index to its vectors. It is valid within the index's
// transaction and until Close.
type Space struct {
	index *Index
	file  *vecfile.File

	chunks, slots []uint32 // of the embedded chunks, listed on first use
}

// Space opens the vectors in v.
func (x *Index) Space(v Vectors) (*Space, error) {
	file, err := vecfile.Open(vecfile.Folder(v))
	return &Space{index: x, file: file}, err
}

// Close releases the vector file.
func (s *Space) Close() error { return s.file.Close() }

// vector returns a chunk's vector in this space, or nil. Slots that were given
// out by another embedder's file mean nothing here.
func (s *Space) vector(e Entry) []float32 {
	if s.index.vectorFile != s.file.Identity {
		return nil
	}
	return s.file.Vector(e.slot)
}

// Vector returns a copy of a chunk's vector, or nil.
func (s *Space) Vector(chunk uint32) []float32 { return slices.Clone(s.meaning(chunk)) }

// meaning is a chunk's vector unless that is all zeros, as it is for text that
// the embedder cannot read.
func (s *Space) meaning(chunk uint32) []float32 {
	if vector := s.vector(s.index.Entry(chunk)); !blank(vector) {
		return vector
	}
	return nil
}

func blank(vector []float32) bool {
	return !slices.ContainsFunc(vector, func(x float32) bool { return x != 0 })
}

// Intact reports whether the file holds every vector that the index has been given.
func (s *Space) Intact() bool {
	return s.index.vectorFile == s.file.Identity && s.index.highestSlotUsed <= s.file.Slots
}

// Embedded counts the chunks that have a vector in this space.
func (s *Space) Embedded() int {
	if s.Intact() {
		return s.index.embedded
	}
	return s.index.chunks - len(s.Missing())
}

// Missing lists the chunks that have no vector in this space.
func (s *Space) Missing() (chunks []uint32) {
	for chunk, e := range s.index.All() {
		if s.vector(e) == nil {
			chunks = append(chunks, chunk)
		}
	}
	return chunks
}

// Lacks returns the keys that the file holds no vector for, each once.
func (s *Space) Lacks(keys []uint64) (lacking []uint64) {
	slots := s.find(keys)
	for _, key := range keys {
		if slots[key] == 0 {
			lacking, slots[key] = append(lacking, key), 1
		}
	}
	return lacking
}

func (s *Space) find(keys []uint64) map[uint64]uint32 {
	slots := make(map[uint64]uint32, len(keys))
	for _, key := range keys {
		slots[key] = 0
	}
	for i, key := range s.file.Keys() {
		if _, wanted := slots[key]; wanted {
			slots[key] = uint32(i + 1)
		}
	}
	return slots
}

// Adopt makes this the index's space, and takes from each chunk a slot that
// this file does not hold: after a change of embedder, or a truncated file.
// It must precede Append.
func (s *Space) Adopt() {
	if s.Intact() {
		return
	}
	for _, chunk := range s.Missing() {
		e := s.index.Entry(chunk)
		e.slot = 0
		s.index.set(chunk, e)
	}
	s.index.vectorFile, s.index.highestSlotUsed = s.file.Identity, min(s.index.highestSlotUsed, s.file.Slots)
}

// Attach gives each chunk the vector stored under its key.
func (s *Space) Attach(chunks []uint32, keys []uint64) {
	s.Adopt()
	slots := s.find(keys)
	for i, chunk := range chunks {
		if e := s.index.Entry(chunk); e.Source != 0 {
			e.slot = slots[keys[i]]
			s.index.set(chunk, e)
			s.index.highestSlotUsed = max(s.index.highestSlotUsed, e.slot)
		}
	}
	s.chunks, s.slots = nil, nil
}

// Unused lists the slots that hold anything but the vectors of these keys or of the index's chunks.
func (s *Space) Unused(keep map[uint64]bool) (slots []uint32) {
	used := make([]bool, s.file.Slots+1)
	for _, e := range s.index.All() {
		if s.vector(e) != nil {
			used[e.slot] = true
		}
	}
	for i, key := range s.file.Keys() {
		if slot := uint32(i + 1); !used[slot] && !keep[key] && (key != 0 || !blank(s.file.Vector(slot))) {
			slots = append(slots, slot)
		}
	}
	return slots
}

// Unsound lists the slots whose vector is neither of unit length nor all zeros.
func (s *Space) Unsound() (slots []uint32) {
	for slot := uint32(1); slot <= s.file.Slots; slot++ {
		var square float64
		for _, x := range s.file.Vector(slot) {
			square += float64(x * x)
		}
		if sound := square == 0 || square > 0.99 && square < 1.01; !sound { // NaN is not sound
			slots = append(slots, slot)
		}
	}
	return slots
}

// Erase overwrites slots that no chunk uses.
func (v Vectors) Erase(slots []uint32) error {
	if len(slots) == 0 {
		return nil
	}
	return vecfile.Erase(vecfile.Folder(v), slots)
}

// Similarity is the cosine between query and a chunk, and whether the chunk has a vector.
func (s *Space) Similarity(query []float32, chunk uint32) (float64, bool) {
	vector := s.meaning(chunk)
	if vector == nil || len(vector) != len(query) {
		return 0, false
	}
	var dot float32
	for i, x := range query {
		dot += x * vector[i]
	}
	return float64(dot), true
}

// Nearest returns the k chunks closest to a unit vector. Sign bits choose a
// shortlist of about the given length, and chromem-go ranks that; a shortlist
// as long as the index makes the search exact.
func (s *Space) Nearest(ctx context.Context, query []float32, k, shortlist int) ([]Hit, error) {
	if s.chunks == nil {
		for chunk, e := range s.index.All() {
			if s.vector(e) != nil {
				s.chunks, s.slots = append(s.chunks, chunk), append(s.slots, e.slot)
			}
		}
	}
	if len(s.chunks) == 0 || len(query) != s.file.Dimensions || k <= 0 {
		return nil, nil
	}
	// Without an embedding function of ours, chromem-go would call OpenAI.
	collection, err := chromem.NewDB().CreateCollection("chunks", nil, func(context.Context, string) ([]float32, error) {
		return nil, errors.New("a chunk reached the vector index without its vector")
	})
	if err != nil {
		return nil, err
	}
	for _, place := range s.file.Shortlist(query, s.slots, max(k, shortlist)) {
		document := chromem.Document{ID: strconv.Itoa(int(s.chunks[place])), Embedding: s.meaning(s.chunks[place])}
		if document.Embedding == nil {
			continue
		}
		if err := collection.AddDocument(ctx, document); err != nil {
			return nil, err
		}
	}
	if collection.Count() == 0 {
		return nil, nil
	}
	results, err := collection.QueryEmbedding(ctx, query, min(k, collection.Count()), nil, nil)
	var hits []Hit
	for _, result := range results {
		chunk, _ := strconv.Atoi(result.ID)
		hits = append(hits, Hit{uint32(chunk), float64(result.Similarity)})
	}
	Sort(hits)
	return hits, errors.Join(err, ctx.Err())
}

// Cosine compares two vectors of unit length. It is 0 if one is missing.
func Cosine(a, b []float32) (sum float32) {
	for i := range min(len(a), len(b)) {
		sum += a[i] * b[i]
	}
	return sum
}
