// Package memo caches a model's scores for pairs of texts, so that the model reads each pair once. It
// touches only the file that it is given, through package disk, and only appends to that.
package memo

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/ibid-wiki/ibid/internal/disk"
)

// File holds little-endian records: a uint64 hash of the pair, Width float32s, and a CRC-32 of those.
// It is only a saving, so what cannot be read or written is worked out again. It is safe for concurrent use.
type File struct {
	Root  *disk.Root
	Name  string
	Width int
	// Model gives Width numbers for each pair.
	Model func(ctx context.Context, pairs [][2]string) ([][]float32, error)

	mutex sync.Mutex
	known map[uint64][]float32
}

const keySize, sumSize = 8, 4

func keyOf(pair [2]string) uint64 {
	sum := sha256.Sum256([]byte(pair[0] + "\x00" + pair[1]))
	return binary.LittleEndian.Uint64(sum[:])
}

// Get returns the model's numbers for each pair. The caller must not change them.
func (f *File) Get(ctx context.Context, pairs [][2]string) ([][]float32, error) {
	results := make([][]float32, len(pairs))
	var places []int
	var unread [][2]string
	f.mutex.Lock()
	f.load()
	for i, pair := range pairs {
		if results[i] = f.known[keyOf(pair)]; results[i] == nil {
			places, unread = append(places, i), append(unread, pair)
		}
	}
	f.mutex.Unlock()
	if len(unread) == 0 {
		return results, nil
	}
	fresh, err := f.Model(ctx, unread)
	if err != nil {
		return nil, err
	}
	for i, place := range places {
		results[place] = fresh[i]
	}
	f.store(unread, fresh)
	return results, nil
}

// Score is Get for one text beside each of some others, where Width is 1.
func (f *File) Score(ctx context.Context, first string, seconds []string) ([]float32, error) {
	pairs := make([][2]string, len(seconds))
	for i, second := range seconds {
		pairs[i] = [2]string{first, second}
	}
	scores, err := f.Get(ctx, pairs)
	return slices.Concat(scores...), err
}

func (f *File) load() {
	if f.known != nil {
		return
	}
	f.known = map[uint64][]float32{}
	data, _ := f.Root.Read(f.Name)
	for size := keySize + 4*f.Width; len(data) >= size+sumSize; {
		if crc32.ChecksumIEEE(data[:size]) != binary.LittleEndian.Uint32(data[size:]) {
			data = data[1:] // the next whole record may start anywhere
			continue
		}
		values := make([]float32, f.Width)
		_, _ = binary.Decode(data[keySize:], binary.LittleEndian, values) // the record is long enough
		f.known[binary.LittleEndian.Uint64(data)], data = values, data[size+sumSize:]
	}
}

func (f *File) store(pairs [][2]string, results [][]float32) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var data []byte
	for i, pair := range pairs {
		key, start := keyOf(pair), len(data)
		f.known[key], data = results[i], binary.LittleEndian.AppendUint64(data, key)
		data, _ = binary.Append(data, binary.LittleEndian, results[i]) // floats always encode
		data = binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data[start:]))
	}
	if f.Root.MkdirAll(path.Dir(f.Name)) != nil {
		return
	}
	if file, err := f.Root.OpenFile(f.Name, os.O_APPEND|os.O_CREATE|os.O_WRONLY); err == nil {
		_, _ = file.Write(data)
		_ = file.Close()
	}
}
