package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var widths = []int{16, 32, 48, 384, 1536}

func noise(rng *rand.Rand, n int, deviation float64) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(rng.NormFloat64() * deviation)
	}
	return x
}

func near(t *testing.T, name string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if miss := math.Abs(float64(got[i] - want[i])); !(miss <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d of %d is %g, want %g", name, i, len(want), got[i], want[i])
		}
	}
}

// bothWays runs a test with this processor's kernels and with the portable ones.
func bothWays(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	t.Cleanup(func() { active = fastest() })
	for name, set := range map[string]routines{"fastest": fastest(), "portable": portable} {
		active = set
		t.Run(name, func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func dot(a, b []float32) float32 {
	var sum float64
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return float32(sum)
}

func TestRowKernelsMatchPortable(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range widths {
		for _, deviation := range []float64{0, 0.01, 3, 1000} {
			x, residual, gain, bias := noise(rng, n+1, deviation), noise(rng, n, deviation), noise(rng, n, 1), noise(rng, n, 1)
			for name, run := range map[string]func(r routines, x []float32){
				"addNorm": func(r routines, x []float32) { r.addNorm(x, residual, gain, bias, 1e-5) },
				"gelu":    func(r routines, x []float32) { r.gelu(x) },
				"exp2":    func(r routines, x []float32) { x[0] += r.exp2(x) },
				"masked":  func(r routines, x []float32) { x[n-1] = -math.MaxFloat32; x[0] += r.exp2(x) },
			} {
				// The element past the end must stay as it is.
				got, want := slices.Clone(x), slices.Clone(x)
				run(active, got[:n])
				run(portable, want[:n])
				near(t, name, got, want, 1e-5)
			}
		}
	}
}

func TestLinearMatchesExactProduct(t *testing.T) {
	bothWays(t, func(t *testing.T, rng *rand.Rand) {
		const rows, out = 3 * LinearRows, 2 * TileCols
		for _, in := range widths {
			deviation := 1 / math.Sqrt(float64(in))
			x, weights, bias := noise(rng, rows*in, deviation), noise(rng, out*in, deviation), noise(rng, out, 1)
			// What comes nearest to overflow: rows with one element, and rows that meet themselves.
			clear(x[:4*in])
			x[0], x[in+2], x[2*in] = 1, 1, -1
			copy(weights, x[:6*in])

			var rounded Rows
			rounded.Set(x, in)
			got, want := make([]float32, rows*out+1), make([]float32, rows*out+1)
			NewLinear(len(weights)/len(bias), func(dst []float32, from int) { copy(dst, weights[from:]) }, bias).Apply(got, &rounded)
			for i := range rows * out {
				want[i] = dot(x[i/out*in:][:in], weights[i%out*in:]) + bias[i%out]
			}
			near(t, "Linear", got, want, 2e-4)
		}
	})
}

func TestMulMatchesExactProduct(t *testing.T) {
	bothWays(t, func(t *testing.T, rng *rand.Rand) {
		const width, stride = 3 * TileCols, 210
		for _, depth := range []int{1, 7, 32, 203} {
			rows, columns := noise(rng, TileRows*stride, 1), noise(rng, width*stride, 1)
			scales := [TileRows]float32(noise(rng, TileRows, 1))
			panels := make([]float32, width*depth)
			for col := 0; col < width; col += TileCols {
				Transpose(panels[col*depth:][:TileCols*depth], columns[col*stride:], stride)
			}
			got, want := make([]float32, TileRows*width+1), make([]float32, TileRows*width+1)
			Mul(got, rows, stride, panels, depth, &scales)
			for i := range TileRows * width {
				want[i] = dot(rows[i/width*stride:][:depth], columns[i%width*stride:]) * scales[i/width]
			}
			near(t, "Mul", got, want, 1e-4)
		}
	})
}
