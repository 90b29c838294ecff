package main

import (
	"math/rand/v2"
	"testing"
)

func TestDescentFindsTheFeatureThatTells(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lessons []lesson
	for range 300 {
		r, right := ranking{}, random.IntN(5)
		for i := range 5 {
			signal := random.Float64() / 2
			if i == right {
				signal++
			}
			r.features, r.right = append(r.features, []float64{signal, random.Float64(), 0}), append(r.right, i == right)
		}
		lessons = append(lessons, r)
	}
	weights := []float64{0, 0, 7}
	if descend(weights, lessons, 1e-3); weights[0] < 3 || max(weights[1], -weights[1]) > 1 || weights[2] != 7 {
		t.Errorf("the signal, the noise and a feature that never occurs weigh %v", weights)
	}
}
