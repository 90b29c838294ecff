package bert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// tensorFile is a memory-mapped safetensors file: the header's length as a
// little-endian uint64, a JSON header that locates each tensor, then the data.
type tensorFile struct {
	mapped mmap.MMap
	data   []byte
	header map[string]tensorEntry
}

type tensorEntry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

func openTensors(path string) (*tensorFile, error) {
	const lengthBytes = 8
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() < lengthBytes {
		return nil, damaged(path, errors.New("it is empty"))
	}
	f := &tensorFile{}
	if f.mapped, err = mmap.Map(file, mmap.RDONLY, 0); err != nil {
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	length, rest := binary.LittleEndian.Uint64(f.mapped), f.mapped[lengthBytes:]
	if length > uint64(len(rest)) || json.Unmarshal(rest[:length], &f.header) != nil {
		return nil, errors.Join(damaged(path, errors.New("it has no safetensors header")), f.close())
	}
	f.data = rest[length:]
	return f, nil
}

func (f *tensorFile) close() error { return f.mapped.Unmap() }

// A tensor is a part of the mapped file, and is valid until close.
type tensor struct {
	kind string // F32, F16 or BF16
	data []byte
}

// tensor returns the tensor of a name, which may follow a prefix, if it has the given shape.
func (f *tensorFile) tensor(prefix, name string, shape ...int) (tensor, error) {
	entry, ok := f.header[name]
	if !ok {
		entry, ok = f.header[prefix+name]
	}
	if !ok {
		return tensor{}, fmt.Errorf("it lacks the tensor %s", name)
	}
	if !slices.Equal(entry.Shape, shape) {
		return tensor{}, fmt.Errorf("%s has the shape %v, not %v", name, entry.Shape, shape)
	}
	size := map[string]int{"F32": 4, "F16": 2, "BF16": 2}[entry.Type]
	if size == 0 {
		return tensor{}, fmt.Errorf("%s holds %q, not F32, F16 or BF16", name, entry.Type)
	}
	count := 1
	for _, n := range shape {
		count *= n
	}
	start, end := entry.Offsets[0], entry.Offsets[1]
	if start < 0 || end < start || end > len(f.data) || end-start != count*size {
		return tensor{}, fmt.Errorf("%s is cut short", name)
	}
	return tensor{entry.Type, f.data[start:end]}, nil
}

// floats returns all of the values. Those of 32 bits are not copied.
func (t tensor) floats() []float32 {
	if t.kind == "F32" {
		return unsafe.Slice((*float32)(unsafe.Pointer(&t.data[0])), len(t.data)/4)
	}
	values := make([]float32, len(t.data)/2)
	t.read(values, 0)
	return values
}

// read fills dst with the values from an index on, which must be finite.
func (t tensor) read(dst []float32, from int) {
	switch t.kind {
	case "F32":
		copy(dst, t.floats()[from:])
	case "BF16":
		for i, half := range t.halves()[from:][:len(dst)] {
			dst[i] = math.Float32frombits(uint32(half) << 16)
		}
	case "F16":
		values := halfValues()
		for i, half := range t.halves()[from:][:len(dst)] {
			dst[i] = values[half]
		}
	}
}

func (t tensor) halves() []uint16 {
	return unsafe.Slice((*uint16)(unsafe.Pointer(&t.data[0])), len(t.data)/2)
}

// halfValues has the value of each F16. Looking one up is quicker than working it out.
var halfValues = sync.OnceValue(func() *[1 << 16]float32 {
	values := new([1 << 16]float32)
	for half := range uint32(len(values)) {
		// The factor makes up the difference between the two exponent biases.
		values[half] = math.Float32frombits(half&0x8000<<16|half&0x7fff<<13) * 0x1p112
	}
	return values
})
