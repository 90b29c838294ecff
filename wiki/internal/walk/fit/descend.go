package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ibid-wiki/ibid/wiki/internal/walk"
)

// lesson is one pick: the choices, and which of them were right.
type lesson struct {
	choices []walk.Choice
	right   []bool
	first   bool
	// each is set when one ranking must place all the right choices, and not just any one of them first.
	each bool
}

// descend makes the right choices likelier under a softmax, by AdaGrad with a small L2 penalty.
func descend(weights walk.Weights, lessons []lesson) walk.Weights {
	const epochs, batch, rate, penalty = 12, 32, 0.5, 3e-4
	random := rand.New(rand.NewPCG(1, 1))
	var squares walk.Weights
	for range epochs {
		for group := range slices.Chunk(random.Perm(len(lessons)), batch) {
			var gradient walk.Weights
			for _, i := range group {
				lessons[i].addGradient(&weights, &gradient)
			}
			for i := range weights {
				if gradient[i] == 0 {
					continue // a feature that never occurs keeps the weight that it was given
				}
				g := gradient[i]/batch - penalty*weights[i]
				squares[i] += g * g
				weights[i] += rate * g / math.Sqrt(squares[i]+1e-4)
			}
		}
	}
	return weights
}

func (l lesson) addGradient(weights, gradient *walk.Weights) {
	odds, links := make([]float64, len(l.choices)), make([]int, len(l.choices))
	for i, choice := range l.choices {
		odds[i], links[i] = weights.Score(choice, l.first)
	}
	top := slices.Max(odds)
	var all, right, rightCount float64
	for i := range odds {
		odds[i] = math.Exp(odds[i]-top) + 1e-12
		if all += odds[i]; l.right[i] {
			right, rightCount = right+odds[i], rightCount+1
		}
	}
	for i, choice := range l.choices {
		pull := -odds[i] / all
		switch {
		case l.right[i] && l.each:
			pull += 1 / rightCount
		case l.right[i]:
			pull += odds[i] / right
		}
		if math.Abs(pull) > 1e-4 {
			gradient.Add(pull, choice, l.first, links[i])
		}
	}
}
