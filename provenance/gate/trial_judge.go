package gate

import (
	"cmp"
	"context"
	"slices"
)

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

func (t *trial) passes() bool { return t.Reason == "" && t.follows >= standsFrom }

// weigh judges one trial of each case: its statement, or after a veto the statement as it could be mended.
func (g Gate) weigh(ctx context.Context, open []*hearing, round int) error {
	asked := docket{}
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
	return asked.hear(ctx)
}

// compareFigures refuses a statement that passes, if the judge finds it likelier with another of the evidence's figures.
func (g Gate) compareFigures(ctx context.Context, open []*hearing, round int) error {
	asked := docket{}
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
	return asked.hear(ctx)
}

// docket gathers questions, so that each judge reads all of its own at once.
type docket map[*Judge]*sitting

type sitting struct {
	pairs [][2]string
	then  []func(odds)
}

// add asks a question, unless there is no judge or it cannot read so much.
func (d docket) add(judge *Judge, premise, statement string, then func(odds)) {
	if judge == nil || !judge.model.Fits(premise, statement) {
		return
	}
	s := cmp.Or(d[judge], &sitting{})
	d[judge], s.pairs, s.then = s, append(s.pairs, [2]string{premise, statement}), append(s.then, then)
}

func (d docket) hear(ctx context.Context) error {
	for judge, s := range d {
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
