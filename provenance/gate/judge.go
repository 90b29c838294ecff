package gate

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Classifier is a model that reads two texts together.
type Classifier interface {
	// Classify returns a logit for each of Labels, for each pair.
	Classify(ctx context.Context, pairs [][2]string) ([][]float32, error)
	Labels() []string
	// Fits reports whether it reads all of a pair.
	Fits(first, second string) bool
}

// Judge is an entailment model: it says whether a statement follows from a premise.
type Judge struct {
	name                 string
	model                Classifier
	follows, contradicts int // the places of those labels; the second may be -1
}

// NewJudge fails if the model has no label for entailment.
func NewJudge(name string, model Classifier) (*Judge, error) {
	label := func(start string) int {
		return slices.IndexFunc(model.Labels(), func(label string) bool { return strings.HasPrefix(strings.ToLower(label), start) })
	}
	j := &Judge{name, model, label("entail"), label("contradict")}
	if j.follows < 0 || len(model.Labels()) < 2 {
		return nil, fmt.Errorf(`%s cannot judge, as it has no label "entailment"; name a model that was trained for natural language inference`, name)
	}
	return j, nil
}

// odds are the probabilities that a statement follows, and that it is contradicted.
type odds struct{ follows, contradicts float64 }

// weigh takes pairs of a premise and a statement.
func (j *Judge) weigh(ctx context.Context, pairs [][2]string) ([]odds, error) {
	logits, err := j.model.Classify(ctx, pairs)
	all := make([]odds, len(logits))
	for i, row := range logits {
		share := func(label int) float64 {
			sum := 0.0
			for _, logit := range row {
				sum += math.Exp(float64(logit - row[label]))
			}
			return 1 / sum
		}
		if all[i].follows = share(j.follows); j.contradicts >= 0 {
			all[i].contradicts = share(j.contradicts)
		}
	}
	return all, err
}
