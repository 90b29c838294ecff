package gate

import (
	"cmp"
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

// judgeAll has the judges read each case's trials in turn, until one bears its statement out.
func (g Gate) judgeAll(ctx context.Context, open []*hearing) error {
	if g.JudgeOf == nil {
		return nil
	}
	for round := 0; len(open) > 0; round++ {
		if err := g.weigh(ctx, open, round); err != nil {
			return err
		}
		if err := g.compareFigures(ctx, open, round); err != nil {
			return err
		}
		open = slices.DeleteFunc(slices.Clone(open), func(h *hearing) bool {
			last := round == len(h.trials)-1
			if t := h.trials[round]; t.passes() {
				h.rest(t, "")
				h.Stands = true
			} else if last {
				h.refuse()
			}
			return h.Stands || last
		})
	}
	return ctx.Err()
}

func (t *trial) passes() bool {
	return t.Reason == "" && t.judged && t.follows >= t.bar && t.contradicts < uncontradictedBelow
}

// weigh judges one trial of each case: its statement, or after a veto the statement as it could be mended.
func (g Gate) weigh(ctx context.Context, open []*hearing, round int) error {
	asked := queue{}
	for _, h := range open {
		t := h.trials[round]
		statement := t.heard
		if t.Reason != "" {
			if statement = t.Instead; statement == "" || t.contradicted() || !t.reading.SameSubject() {
				continue
			}
		}
		if h.judge == nil {
			h.judge = g.JudgeOf(ctx, t.premise+" "+statement)
		}
		asked.add(h.judge, t.premise, statement, func(o odds) { t.judged, t.odds = true, o })
	}
	return asked.ask(ctx)
}

// compareFigures refuses a statement that passes, if the judge finds it likelier with another of the evidence's figures.
func (g Gate) compareFigures(ctx context.Context, open []*hearing, round int) error {
	asked := queue{}
	for _, h := range open {
		t := h.trials[round]
		if g.NoVetoes || !t.passes() {
			continue
		}
		for _, other := range read(t.heard, t.evidence).Alternatives() {
			asked.add(h.judge, t.premise, other.Instead, func(o odds) {
				if t.Reason == "" && o.follows*(1-t.follows) > preferredFrom*t.follows*(1-o.follows) {
					t.Reason = other.Reason
				}
			})
		}
	}
	return asked.ask(ctx)
}

// queue gathers questions, so that each judge reads all of its own at once.
type queue map[*Judge]*pending

// pending is one judge's questions, and what to do with each answer.
type pending struct {
	pairs [][2]string
	then  []func(odds)
}

// add asks a question, unless there is no judge or it cannot read so much.
func (q queue) add(judge *Judge, premise, statement string, then func(odds)) {
	if judge == nil || !judge.model.Fits(premise, statement) {
		return
	}
	s := cmp.Or(q[judge], &pending{})
	q[judge], s.pairs, s.then = s, append(s.pairs, [2]string{premise, statement}), append(s.then, then)
}

// ask puts the questions to their judges, and hands each its answer.
func (q queue) ask(ctx context.Context) error {
	for judge, s := range q {
		all, err := judge.weigh(ctx, s.pairs)
		if err != nil {
			return err
		}
		for i, o := range all {
			s.then[i](o)
		}
	}
	return nil
}
