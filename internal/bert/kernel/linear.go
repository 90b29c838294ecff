package kernel

import "unsafe"

// quantizedLength is the Euclidean length that a row is scaled to before it is
// rounded. The sum of any two elements then fits an int16, and by the
// Cauchy-Schwarz inequality the dot product of two rows fits an int32.
const quantizedLength = 16000

// The assembly uses Winograd's inner product, which trades half of the
// multiplications for additions, for which a core has more units:
//
//	(a0 + w2)(a2 + w0) = a0 w0 + a2 w2 + a0 a2 + w0 w2
//
// and likewise for elements 1 and 3 of every four. The last two terms, summed
// along a row, are its excess, which is worked out once and subtracted.

type rowFactors struct {
	scale  float32
	excess int32
}

type columnFactors struct {
	scale, bias [TileCols]float32
	excess      [TileCols]int32
}

// Rows is the input of a Linear, rounded to 16 bits. The zero value is ready for Set.
type Rows struct {
	values  []int16
	factors []rowFactors
}

// Set fills r from x, which holds a positive multiple of LinearRows rows of the given width.
func (r *Rows) Set(x []float32, width int) {
	if cap(r.values) < len(x) {
		r.values = make([]int16, len(x))
	}
	r.values, r.factors = r.values[:len(x)], r.factors[:0]
	for at := 0; at < len(x); at += width {
		scale, excess := active.quantize(r.values[at:at+width], whole(x[at:at+width]))
		r.factors = append(r.factors, rowFactors{scale, excess})
	}
}

// Linear is a dense layer with 16-bit weights, which AVX2 multiplies at nearly
// twice the rate of floats.
type Linear struct {
	in, out int
	panels  []int16 // [out/TileCols][in/2][TileCols][2]
	factors []columnFactors
}

// NewLinear packs weights that have a row of in values for each element of bias.
// read fills dst with the weights from an index on.
func NewLinear(in int, read func(dst []float32, from int), bias []float32) *Linear {
	out := len(whole(bias))
	l := &Linear{in: in, out: out, panels: make([]int16, in*out), factors: make([]columnFactors, out/TileCols)}
	rows, row := make([]int16, TileCols*in), whole(make([]float32, in))
	for i := range l.factors {
		f, first := &l.factors[i], i*TileCols
		f.bias = [TileCols]float32(bias[first:])
		for col := range TileCols {
			read(row, (first+col)*in)
			f.scale[col], f.excess[col] = active.quantize(rows[col*in:][:in], row)
		}
		Transpose(pairs(l.panels[first*in:][:TileCols*in]), pairs(rows), in/2)
	}
	return l
}

// pairs views neighbouring int16s as one 32-bit element, to be moved together.
func pairs(x []int16) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(x))), len(x)/2)
}

// Transpose fills a panel from TileCols rows that start stride apart.
func Transpose(panel, rows []float32, stride int) {
	depth := len(panel) / TileCols
	for col := 0; col < TileCols; col += 4 {
		a, b := rows[col*stride:][:depth], rows[(col+1)*stride:][:depth]
		c, d := rows[(col+2)*stride:][:depth], rows[(col+3)*stride:][:depth]
		for k := range a {
			to := (*[4]float32)(panel[k*TileCols+col:])
			to[0], to[1], to[2], to[3] = a[k], b[k], c[k], d[k]
		}
	}
}

// Apply writes one row of outputs to dst for each row of x.
func (l *Linear) Apply(dst []float32, x *Rows) {
	rows := PadRows(len(x.factors))
	dst = whole(dst[:rows*l.out])
	for i := range l.factors {
		col := i * TileCols
		active.mulInt(dst[col:], l.out, x.values[:rows*l.in], x.factors[:rows], l.panels[col*l.in:][:TileCols*l.in], &l.factors[i])
	}
}
