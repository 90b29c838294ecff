package gate

import (
	"context"
	"slices"
)

// SecondJudge is a model that may be talked into things, such as a chat model. It is asked
// only where no veto applies and the judge has not said a clear no.
type SecondJudge interface {
	Name() string
	// Ask returns an opinion for each question. With an error, it may have some.
	Ask(ctx context.Context, questions []Question) ([]Opinion, error)
}

// Question asks whether a statement follows from a premise.
type Question struct{ Premise, Statement string }

// Opinion is a second judge's answer. The zero value is none.
type Opinion struct {
	Given, Follows, Contradicted bool
	// Lacking is what the statement says and the premise does not. It may be empty.
	Lacking string
}

// askSecond has the second judge confirm what the judge let stand, settle what it doubts, and judge what it cannot read.
func (g Gate) askSecond(ctx context.Context, open []*hearing) error {
	asked := slices.DeleteFunc(slices.Clone(open), func(h *hearing) bool {
		t := h.best
		return t.Reason != "" || h.Contradicted || t.judged && t.follows < clearNoBelow || !t.judged && h.judge != nil
	})
	if len(asked) == 0 {
		return nil
	}
	questions := make([]Question, len(asked))
	for i, h := range asked {
		if h.Unchecked { // no judge has chosen among the trials, so it gets the first with most of the statement's words
			h.best = slices.MinFunc(slices.DeleteFunc(slices.Clone(h.trials), func(t *trial) bool { return t.Reason != "" }), byWordsLacking)
		}
		questions[i] = Question{h.best.premise, h.statement}
	}
	opinions, err := g.Second.Ask(ctx, questions)
	for i, opinion := range opinions {
		h := asked[i]
		switch t := h.best; {
		case !opinion.Given:
			continue
		case opinion.Follows && h.Stands:
			h.Confirmed = g.Second.Name()
			continue
		case opinion.Follows:
			h.rest(t, "")
			h.Stands = true
		case opinion.Contradicted && t.follows < standsFrom && t.reading.SameSubject():
			h.rest(t, "the source says otherwise")
			h.Contradicted = true
		case opinion.Lacking != "":
			h.rest(t, `the source does not say "`+opinion.Lacking+`"`)
		case h.Stands:
			h.rest(t, "is not confirmed by the second judge; keep closer to the source")
		default:
			h.rest(t, doubt(t))
		}
		h.Judge = g.Second.Name()
	}
	return err
}
