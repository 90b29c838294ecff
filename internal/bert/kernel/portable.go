package kernel

import (
	"math"
	"slices"
)

var portable = routines{quantizeGo, intTileGo, floatTileGo, addNormGo, geluGo, exp2Go}

// tiny keeps the length of a row of zeros above zero.
const tiny = 1e-30

// quantizeGo scales src to quantizedLength, rounds it into dst, and returns the factor that undoes the scaling.
func quantizeGo(dst []int16, src []float32) float32 {
	squares := float32(tiny)
	for _, v := range src {
		squares += v * v
	}
	length := float32(math.Sqrt(float64(squares)))
	factor := quantizedLength / length
	for i, v := range src {
		dst[i] = int16(math.RoundToEven(float64(v * factor)))
	}
	return length / quantizedLength
}

// intTileGo sets one tile of dst to rows × panel × rowScale × colScale + bias.
func intTileGo(dst []float32, stride int, rows, panel []int16, rowScale, colScale, bias []float32) {
	depth := len(panel) / TileCols
	for r := range TileRows {
		row := rows[r*depth:][:depth]
		for c := 0; c < TileCols; c += 4 {
			var s0, s1, s2, s3 int32
			for k := 0; k+1 < len(row); k += 2 {
				a, b := int32(row[k]), int32(row[k+1])
				w := (*[8]int16)(panel[k*TileCols+2*c:])
				s0 += a*int32(w[0]) + b*int32(w[1])
				s1 += a*int32(w[2]) + b*int32(w[3])
				s2 += a*int32(w[4]) + b*int32(w[5])
				s3 += a*int32(w[6]) + b*int32(w[7])
			}
			for i, sum := range [4]int32{s0, s1, s2, s3} {
				dst[r*stride+c+i] = float32(sum)*rowScale[r]*colScale[c+i] + bias[c+i]
			}
		}
	}
}

// floatTileGo sets one tile of dst to rows × panel.
func floatTileGo(dst []float32, stride int, rows []float32, rowStride int, panel []float32) {
	depth := len(panel) / TileCols
	for r := range TileRows {
		for c := 0; c < TileCols; c += 4 {
			var s0, s1, s2, s3 float32
			for k, a := range rows[r*rowStride:][:depth] {
				w := (*[4]float32)(panel[k*TileCols+c:])
				s0, s1, s2, s3 = s0+a*w[0], s1+a*w[1], s2+a*w[2], s3+a*w[3]
			}
			*(*[4]float32)(dst[r*stride+c:]) = [4]float32{s0, s1, s2, s3}
		}
	}
}

func addNormGo(x, residual, gain, bias []float32, epsilon float32) {
	var mean, squares float32
	for i := range x {
		x[i] += residual[i]
		mean += x[i]
	}
	mean /= float32(len(x))
	for i := range x {
		x[i] -= mean
		squares += x[i] * x[i]
	}
	factor := float32(1 / math.Sqrt(float64(squares/float32(len(x))+epsilon)))
	for i := range x {
		x[i] = x[i]*factor*gain[i] + bias[i]
	}
}

func geluGo(x []float32) {
	for i, v := range x {
		x[i] = v * float32(1+math.Erf(float64(v)/math.Sqrt2)) / 2
	}
}

// minExponent keeps powers of two clear of denormal floats, which are slow.
const minExponent = -64

func exp2Go(x []float32, scale float32) float32 {
	top := slices.Max(x)
	var sum float32
	for i, v := range x {
		x[i] = float32(math.Exp(math.Ln2 * float64(max((v-top)*scale, minExponent))))
		sum += x[i]
	}
	return sum
}
