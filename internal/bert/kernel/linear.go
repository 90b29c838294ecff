package kernel

import "unsafe"

// quantizedLength is the Euclidean length that a row is scaled to before it is
// rounded. Every element then fits an int16, and by the Cauchy-Schwarz
// inequality no partial dot product of two rows can overflow an int32.
const quantizedLength = 32000

// Rows is the input of a Linear, rounded to 16 bits. The zero value is ready for Set.
type Rows struct {
	values []int16
	scales []float32
}

// Set fills r from x, which holds whole tiles of rows of the given width.
func (r *Rows) Set(x []float32, width int) {
	if cap(r.values) < len(x) {
		r.values = make([]int16, len(x))
	}
	r.values, r.scales = r.values[:len(x)], r.scales[:0]
	for at := 0; at < len(x); at += width {
		r.scales = append(r.scales, active.quantize(r.values[at:at+width], whole(x[at:at+width])))
	}
}

// Linear is a dense layer with 16-bit weights, which AVX2 multiplies at twice
// the rate of floats.
type Linear struct {
	in, out int
	panels  []int16 // [out/TileCols][in/2][TileCols][2]
	scales  []float32
	bias    []float32
}

// NewLinear packs weights, which has one row for each element of bias. It keeps bias.
func NewLinear(weights, bias []float32) *Linear {
	in, out := len(weights)/len(bias), len(whole(bias))
	l := &Linear{in: in, out: out, panels: make([]int16, in*out), scales: make([]float32, out), bias: bias}
	rows := make([]int16, TileCols*in)
	for first := 0; first < out; first += TileCols {
		for col := range TileCols {
			l.scales[first+col] = active.quantize(rows[col*in:][:in], whole(weights[(first+col)*in:][:in]))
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
	for col := 0; col < l.out; col += TileCols {
		panel := l.panels[col*l.in:][:TileCols*l.in]
		scales, bias := l.scales[col:][:TileCols], l.bias[col:][:TileCols]
		for row := 0; row < len(x.scales); row += TileRows {
			active.intTile(dst[row*l.out+col:][:(TileRows-1)*l.out+TileCols], l.out,
				x.values[row*l.in:][:TileRows*l.in], panel, x.scales[row:][:TileRows], scales, bias)
		}
	}
}
