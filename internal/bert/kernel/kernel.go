// Package kernel is the arithmetic of a transformer layer: AVX2 on amd64, NEON
// on arm64, and plain Go elsewhere or under the purego build tag.
//
// Matrices are row-major. Products are made in tiles of TileRows by TileCols,
// so callers pad rows to a multiple of TileRows, and every width is a positive
// multiple of TileCols. The right-hand matrix of a product is stored in panels:
// TileCols columns at a time, top to bottom. No row's result depends on another row.
package kernel

// The size of a tile.
const (
	TileRows = 6
	TileCols = 16
)

// routines is one instruction set's kernels; portable.go gives their contracts.
// The assembly checks no bounds, so the exported functions slice exactly.
type routines struct {
	quantize  func(dst []int16, src []float32) float32
	intTile   func(dst []float32, stride int, rows, panel []int16, rowScale, colScale, bias []float32)
	floatTile func(dst []float32, stride int, rows []float32, rowStride int, panel []float32)
	addNorm   func(x, residual, gain, bias []float32, epsilon float32)
	gelu      func(x []float32)
	exp2      func(x []float32, scale float32) float32
}

var active = fastest()

// PadRows rounds n up to whole tiles of rows.
func PadRows(n int) int { return (n + TileRows - 1) / TileRows * TileRows }

// PadCols rounds n up to whole tiles of columns.
func PadCols(n int) int { return (n + TileCols - 1) / TileCols * TileCols }

// MulTile multiplies TileRows rows, which start rowStride apart, by one panel.
// The rows of the result start stride apart in dst.
func MulTile(dst []float32, stride int, rows []float32, rowStride int, panel []float32) {
	depth := len(panel) / TileCols
	active.floatTile(dst[:(TileRows-1)*stride+TileCols], stride, rows[:(TileRows-1)*rowStride+depth], rowStride, whole(panel))
}

// AddNorm replaces x with the layer normalisation of x + residual.
func AddNorm(x, residual, gain, bias []float32, epsilon float32) {
	active.addNorm(whole(x), residual[:len(x)], gain[:len(x)], bias[:len(x)], epsilon)
}

// GELU applies the Gaussian error linear unit in place.
func GELU(x []float32) { active.gelu(whole(x)) }

// Exp2 replaces each x with 2^((x - max) × scale) and returns their sum. It is a
// softmax but for the division, which is cheaper after the weights have been applied.
func Exp2(x []float32, scale float32) float32 { return active.exp2(whole(x), scale) }

func whole(x []float32) []float32 {
	if len(x) == 0 || len(x)%TileCols != 0 {
		panic("kernel: length is not a positive multiple of TileCols")
	}
	return x
}
