// Package score holds the bench's measures and statistics. It does no I/O. Of the code under test it
// uses only fold, to compare words, and provenance, to read figures.
package score

import (
	"fmt"
	"math"
	"slices"
)

const z95 = 1.959964

// Estimate is a share, from 0 to 1, with its 95% interval.
type Estimate struct {
	Mean float64 `json:"mean"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	N    int     `json:"n"`
}

// Share gives sum/n with Wilson's interval. When the terms of the sum lie
// between 0 and 1, as recall does, the interval errs on the wide side.
func Share(sum float64, n int) Estimate {
	if n == 0 {
		return Estimate{}
	}
	count := float64(n)
	p, pull := sum/count, z95*z95/count
	centre, reach := (p+pull/2)/(1+pull), z95*math.Sqrt(max(p*(1-p), 0)/count+pull/(4*count))/(1+pull)
	return Estimate{Mean: p, Low: max(min(centre-reach, p), 0), High: min(max(centre+reach, p), 1), N: n}
}

// Percent writes the mean alone, or "-" when nothing was measured.
func (e Estimate) Percent() string {
	if e.N == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f", 100*e.Mean)
}

func (e Estimate) String() string {
	if e.N == 0 {
		return "-"
	}
	return fmt.Sprintf("%s (%.0f–%.0f)", e.Percent(), 100*e.Low, 100*e.High)
}

// Difference is how one method differs from another on the same questions.
type Difference struct {
	Estimate
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	// P is from the exact two-sided permutation test, which for yes-or-no scores is McNemar's.
	P float64 `json:"p"`
}

// Paired sums up per-question differences, with the normal interval of their mean.
func Paired(differences []float64) Difference {
	d := Difference{Estimate: Estimate{N: len(differences)}, P: 1}
	if d.N == 0 {
		return d
	}
	var sum, squares float64
	for _, x := range differences {
		if sum, squares = sum+x, squares+x*x; x > 0 {
			d.Wins++
		} else if x < 0 {
			d.Losses++
		}
	}
	n := float64(d.N)
	reach := z95 * math.Sqrt(max(squares-sum*sum/n, 0)/max(n-1, 1)/n)
	d.Mean, d.Low, d.High = sum/n, max(sum/n-reach, -1), min(sum/n+reach, 1)
	d.P = permutationTest(differences)
	return d
}

// Significant reports whether chance would give so large a difference less than one time in twenty.
func (d Difference) Significant() bool { return d.P < 0.05 }

// permutationTest returns the chance that giving each difference a random sign
// leaves their sum at least as far from 0. It counts in twelfths, in which recall
// over as many as four sources is exact.
func permutationTest(differences []float64) float64 {
	chances, gained := []float64{1}, 0 // chances[n] is that of the positive ones adding up to n
	for _, x := range differences {
		size := int(math.Ceil(12*math.Abs(x) - 1e-9))
		if size == 0 {
			continue
		}
		if x > 0 {
			gained += size
		}
		chances = append(chances, make([]float64, size)...)
		for n := len(chances) - 1; n >= 0; n-- {
			if n >= size {
				chances[n] += chances[n-size]
			}
			if chances[n] /= 2; chances[n] < 1e-300 { // subnormal numbers are slow
				chances[n] = 0
			}
		}
	}
	tail := 0.0
	for _, chance := range chances[:min(gained, len(chances)-1-gained)+1] {
		tail += chance
	}
	return min(2*tail, 1)
}

// Median returns the middle value, or 0 of none.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Bit is 1 for true and 0 for false.
func Bit(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
