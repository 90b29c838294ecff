// Package row encodes the ledger's records as varints and length-prefixed strings. A record lists its
// fields once, in a method that serves both directions. Fields missing from the end of a stored record
// read as zero, so a later version may append fields without a migration. It does no I/O and imports
// nothing from ibid.
package row

import (
	"encoding/binary"
	"errors"
)

// ErrMalformed reports bytes that no record could have produced.
var ErrMalformed = errors.New("malformed record")

// Record lists its fields to a Coder, always in the same order.
type Record interface{ Fields(c *Coder) }

// Func adapts a function to Record.
type Func func(c *Coder)

// Fields calls f.
func (f Func) Fields(c *Coder) { f(c) }

// Coder either appends fields to a buffer or fills them from one.
type Coder struct {
	reading bool
	out     []byte
	in      string
	bad     bool
}

// Encode returns the bytes of r.
func Encode(r Record) []byte {
	c := Coder{out: make([]byte, 0, 128)}
	r.Fields(&c)
	return c.out
}

// Decode fills r from a copy of data.
func Decode(data []byte, r Record) error {
	c := Coder{reading: true, in: string(data)}
	if r.Fields(&c); c.bad {
		return ErrMalformed
	}
	return nil
}

func (c *Coder) uvarint(v uint64) uint64 {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, v)
		return v
	}
	v = 0
	for shift := 0; len(c.in) > 0; shift += 7 {
		b := c.in[0]
		c.in = c.in[1:]
		if v |= uint64(b&0x7f) << shift; b < 0x80 {
			return v
		}
		c.bad = c.bad || len(c.in) == 0
	}
	return 0
}

// Uint codes a number that is never negative.
func Uint[T ~uint8 | ~uint32 | ~uint64 | ~int](c *Coder, v *T) {
	if n := c.uvarint(uint64(*v)); c.reading {
		*v = T(n)
	}
}

// Offset codes v as its distance from base, in either direction.
func (c *Coder) Offset(v *int, base int) {
	d := int64(*v - base)
	if n := c.uvarint(uint64(d<<1 ^ d>>63)); c.reading {
		*v = base + int(int64(n>>1)^-int64(n&1))
	}
}

// Flags codes several booleans as one number.
func (c *Coder) Flags(flags ...*bool) {
	var bits uint64
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	if bits = c.uvarint(bits); c.reading {
		for i, flag := range flags {
			*flag = bits&(1<<i) != 0
		}
	}
}

// length codes the size of something that takes at least a byte per element.
func (c *Coder) length(n int) int {
	size := c.uvarint(uint64(n))
	if c.reading && size > uint64(len(c.in)) {
		c.bad, c.in = true, ""
		return 0
	}
	return int(size)
}

// String codes a string.
func String[T ~string](c *Coder, s *T) {
	n := c.length(len(*s))
	if c.reading {
		*s, c.in = T(c.in[:n]), c.in[n:]
		return
	}
	c.out = append(c.out, *s...)
}

// Usually codes a string that takes one byte when it equals usual.
func (c *Coder) Usually(s *string, usual string) {
	differs := *s != usual
	if c.Flags(&differs); differs {
		String(c, s)
	} else if c.reading {
		*s = usual
	}
}

// List codes a slice, calling each for its elements in order.
func List[T any](c *Coder, list *[]T, each func(*T)) {
	if n := c.length(len(*list)); c.reading && n > 0 {
		*list = make([]T, n)
	}
	for i := range *list {
		each(&(*list)[i])
	}
}

// Strings codes a slice of strings.
func (c *Coder) Strings(list *[]string) { List(c, list, func(s *string) { String(c, s) }) }
