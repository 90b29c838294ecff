package vecfile

import (
	"encoding/binary"
	"math/bits"
)

// A sign says on which side of the mean a vector lies in one dimension.
// Counting differing signs ranks vectors roughly, at a thirtieth of the bytes.

func (f *File) signWords() int { return (f.Dimensions + 63) / 64 }

func (f *File) signHeader() int { return 8 + (4*f.Dimensions+7)/8*8 }

// signed returns the mean, how many vectors it was taken from, and how many slots have signs.
func (f *File) signed() (mean []float32, basis, slots int) {
	if f.Dimensions == 0 || len(f.signs) < f.signHeader() {
		return nil, 0, 0
	}
	slots = min((len(f.signs)-f.signHeader())/(8*f.signWords()), int(f.Slots))
	return view[float32](f.signs[8:], f.Dimensions), int(le.Uint64(f.signs)), slots
}

func signsOf(vector, mean []float32) []uint64 {
	words := make([]uint64, (len(mean)+63)/64)
	for i, m := range mean {
		if vector[i] > m {
			words[i/64] |= 1 << (i % 64)
		}
	}
	return words
}

// updateSigns adds the signs of the slots after the first keep. Each time the
// file has doubled it takes the mean again and starts over.
func updateSigns(dir Folder, keep int) error {
	f, err := Open(dir)
	if err != nil {
		return err
	}
	mean, basis, signed := f.signed()
	keep = min(keep, signed)
	var data []byte
	if keep == 0 || int(f.Slots) >= 2*basis {
		keep, mean, data = 0, f.mean(), make([]byte, f.signHeader())
		le.PutUint64(data, uint64(f.Slots))
		_, _ = binary.Encode(data[8:], le, mean)
	}
	for slot := uint32(keep) + 1; slot <= f.Slots; slot++ {
		data, _ = binary.Append(data, le, signsOf(f.Vector(slot), mean))
	}
	if err := f.Close(); err != nil {
		return err
	}
	if keep == 0 {
		batch := dir.Root.Batch()
		batch.Scratch = dir.Name // the workspace's own is emptied by its writer, which this need not be
		batch.Add(dir.file("signs"), data)
		return batch.Commit()
	}
	return dir.writeAt("signs", f.signHeader()+keep*8*f.signWords(), data)
}

func (f *File) mean() []float32 {
	mean := make([]float32, f.Dimensions)
	for slot := uint32(1); slot <= f.Slots; slot++ {
		for i, x := range f.Vector(slot) {
			mean[i] += x / float32(f.Slots)
		}
	}
	return mean
}

// Shortlist returns the places in slots of about n vectors that probably
// include the nearest to query, in order.
func (f *File) Shortlist(query []float32, slots []uint32, n int) (places []int) {
	mean, _, signed := f.signed()
	want := signsOf(query, mean)
	var all []uint64
	if signed > 0 {
		all = view[uint64](f.signs[f.signHeader():], signed*len(want))
	}
	distances, histogram := make([]uint16, len(slots)), make([]int, f.Dimensions+1)
	for i, slot := range slots {
		if int(slot) > signed {
			continue // distance 0: a slot without signs is always looked at
		}
		distance := 0
		for w, word := range all[int(slot-1)*len(want):][:len(want)] {
			distance += bits.OnesCount64(word ^ want[w])
		}
		distances[i] = uint16(distance)
		histogram[min(distance, f.Dimensions)]++
	}
	limit := 0
	for within := histogram[0]; within < n && limit < f.Dimensions; within += histogram[limit] {
		limit++
	}
	for i, distance := range distances {
		if int(distance) <= limit {
			places = append(places, i)
		}
	}
	return places
}
