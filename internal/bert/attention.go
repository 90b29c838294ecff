package bert

import (
	"math"

	"github.com/ibid-wiki/ibid/internal/bert/kernel"
)

// attention is one head's view of one text.
type attention struct {
	tokens, width    int
	keys, values     []float32 // in panels
	scores, gathered []float32 // for one tile of queries
	scoreScales      [kernel.TileRows]float32

	// In a model that attends to distances, bias is added to the scores. It has a row for each query.
	bias, byDistance []float32
}

// load packs the keys and values of a text's tokens, whose rows start stride apart. A score will be the sum of so many terms.
func (a *attention) load(keys, values []float32, tokens, width, stride, terms int) {
	const cols = kernel.TileCols
	padded := kernel.PadCols(tokens)
	a.tokens, a.width = tokens, width
	for r := range a.scoreScales {
		a.scoreScales[r] = float32(math.Log2E / math.Sqrt(float64(terms*width))) // the softmax works in base 2
	}
	resize(&a.keys, padded*width)
	resize(&a.values, tokens*width)
	resize(&a.scores, kernel.TileRows*padded)
	resize(&a.gathered, kernel.TileRows*width)

	for at := 0; at < tokens; at += cols {
		kernel.Transpose(a.keys[at*width:][:cols*width], keys[at*stride:], stride)
	}
	for col := 0; col < width; col += cols {
		panel := a.values[col*tokens:]
		for at := range tokens {
			row := [cols]float32(values[at*stride+col:])
			*(*[cols]float32)(panel[at*cols:]) = row
		}
	}
}

// answer replaces each of count queries with the mean of the values, weighted by the softmax of its scores.
func (a *attention) answer(queries []float32, count, stride int) {
	padded := kernel.PadCols(a.tokens)
	var shares [kernel.TileRows]float32
	for first := 0; first < count; first += kernel.TileRows {
		tile, rows := queries[first*stride:], min(kernel.TileRows, count-first)
		kernel.Mul(a.scores, tile, stride, a.keys, a.width, &a.scoreScales)
		for r := range rows {
			scores := a.scores[r*padded:][:padded]
			if a.bias != nil {
				for i, bias := range a.bias[(first+r)*a.tokens:][:a.tokens] {
					scores[i] += bias
				}
			}
			for i := a.tokens; i < padded; i++ {
				scores[i] = -math.MaxFloat32
			}
			shares[r] = 1 / kernel.Exp2(scores)
		}
		kernel.Mul(a.gathered, a.scores, padded, a.values, a.tokens, &shares)
		for r := range rows {
			copy(tile[r*stride:], a.gathered[r*a.width:][:a.width])
		}
	}
}
