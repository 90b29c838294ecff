package bert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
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

// floats returns a tensor of the given shape, which is valid until close.
func (f *tensorFile) floats(name string, shape ...int) ([]float32, error) {
	entry, ok := f.header[name]
	if !ok {
		entry, ok = f.header["bert."+name]
	}
	if !ok {
		return nil, fmt.Errorf("it lacks the tensor %s", name)
	}
	if !slices.Equal(entry.Shape, shape) {
		return nil, fmt.Errorf("%s has the shape %v, not %v", name, entry.Shape, shape)
	}
	size := map[string]int{"F32": 4, "F16": 2, "BF16": 2}[entry.Type]
	if size == 0 {
		return nil, fmt.Errorf("%s holds %q, not F32, F16 or BF16", name, entry.Type)
	}
	count := 1
	for _, n := range shape {
		count *= n
	}
	start, end := entry.Offsets[0], entry.Offsets[1]
	if start < 0 || end < start || end > len(f.data) || end-start != count*size {
		return nil, fmt.Errorf("%s is cut short", name)
	}
	if entry.Type == "F32" {
		return unsafe.Slice((*float32)(unsafe.Pointer(&f.data[start])), count), nil
	}
	return widen(f.data[start:end], entry.Type == "BF16"), nil
}

// widen converts finite 16-bit floats.
func widen(data []byte, bfloat bool) []float32 {
	values := make([]float32, len(data)/2)
	for i := range values {
		half := uint32(binary.LittleEndian.Uint16(data[2*i:]))
		if bfloat {
			values[i] = math.Float32frombits(half << 16)
		} else {
			// The factor makes up the difference between the two exponent biases.
			values[i] = math.Float32frombits(half&0x8000<<16|half&0x7fff<<13) * 0x1p112
		}
	}
	return values
}
