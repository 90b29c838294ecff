package articles

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/bench/internal/score"
)

// Result is the outcome of a Trial.
type Result struct {
	Characters  int          `json:"characters"`
	Tokens      int          `json:"tokens"`
	Model       string       `json:"model,omitempty"`
	Compiling   Cost         `json:"compiling"`
	Scores      []Scores     `json:"scores"`
	Comparisons []Comparison `json:"comparisons"`
	Verdict     string       `json:"verdict"`
	Questions   []Question   `json:"questions"`
}

// Scores are one arm's at one stage.
type Scores struct {
	Stage    Stage                     `json:"stage"`
	Arm      string                    `json:"arm"`
	Facts    score.Estimate            `json:"facts"`
	AllFacts score.Estimate            `json:"all_facts"`
	Quoted   score.Estimate            `json:"quoted"`
	ByType   map[string]score.Estimate `json:"by_type"`
	// Declined is the share of the unanswerable questions that got no answer.
	Declined          score.Estimate `json:"declined"`
	TokensPerQuestion int            `json:"tokens_per_question"`
	// Written counts the replies with a written sentence, and Refused the sentences that the gate dropped.
	Written      int `json:"written"`
	Refused      int `json:"refused"`
	WrongFigures int `json:"wrong_figures"`
}

// Comparison is the compiled arm less another, on the same questions.
type Comparison struct {
	Stage      Stage            `json:"stage"`
	Measure    string           `json:"measure"`
	Baseline   string           `json:"baseline"`
	Difference score.Difference `json:"difference"`
}

// A measure scores a reply, if it applies to the question.
type measure func(Question, Reply) (value float64, applies bool)

func facts(q Question, r Reply) (float64, bool) { return q.share(r.Missed), len(q.Facts) > 0 }
func allFacts(q Question, r Reply) (float64, bool) {
	return score.Bit(len(r.Missed) == 0), len(q.Facts) > 0
}
func quoted(q Question, r Reply) (float64, bool)   { return r.Quoted, len(q.Facts) > 0 }
func declined(q Question, r Reply) (float64, bool) { return score.Bit(!r.Answered), len(q.Facts) == 0 }

func (r *Result) values(stage Stage, arm int, m measure) (values []float64) {
	for _, q := range r.Questions {
		if value, applies := m(q, q.Replies[stage][arm]); applies {
			values = append(values, value)
		}
	}
	return values
}

func (r *Result) mean(stage Stage, arm int, m measure) score.Estimate {
	values, sum := r.values(stage, arm, m), 0.0
	for _, value := range values {
		sum += value
	}
	return score.Share(sum, len(values))
}

// types lists those of the questions with facts.
func (r *Result) types() []string {
	seen := map[string]bool{}
	for _, q := range r.Questions {
		if len(q.Facts) > 0 {
			seen[q.Type] = true
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

func (r *Result) summarise(stages []Stage) {
	several := slices.ContainsFunc(r.Questions, func(q Question) bool { return len(q.Facts) > 1 })
	for _, stage := range stages {
		for arm := range arms {
			r.Scores = append(r.Scores, r.score(stage, arm))
		}
		r.compare(stage, "facts", facts)
		if several {
			r.compare(stage, "all facts", allFacts)
		}
	}
	r.Verdict = r.verdict()
}

func (r *Result) score(stage Stage, arm int) Scores {
	s := Scores{
		Stage: stage, Arm: arms[arm].name, ByType: map[string]score.Estimate{},
		Facts: r.mean(stage, arm, facts), AllFacts: r.mean(stage, arm, allFacts), Quoted: r.mean(stage, arm, quoted), Declined: r.mean(stage, arm, declined),
	}
	for _, kind := range r.types() {
		s.ByType[kind] = r.mean(stage, arm, func(q Question, reply Reply) (float64, bool) {
			value, applies := facts(q, reply)
			return value, applies && q.Type == kind
		})
	}
	tokens := 0
	for _, q := range r.Questions {
		reply := q.Replies[stage][arm]
		tokens, s.Refused, s.WrongFigures = tokens+reply.Tokens, s.Refused+reply.Refused, s.WrongFigures+reply.WrongFigures
		if reply.Written {
			s.Written++
		}
	}
	s.TokensPerQuestion = tokens / max(len(r.Questions), 1)
	return s
}

func (r *Result) compare(stage Stage, name string, m measure) {
	for arm := 1; arm < len(arms); arm++ {
		differences := r.values(stage, 0, m)
		for i, theirs := range r.values(stage, arm, m) {
			differences[i] -= theirs
		}
		r.Comparisons = append(r.Comparisons, Comparison{stage, name, arms[arm].name, score.Paired(differences)})
	}
}

// verdict rests on the share of facts alone, since among many measures one is bound to differ by chance.
func (r *Result) verdict() string {
	var sentences []string
	for _, baseline := range arms[1:] {
		var outcomes []string
		for _, c := range r.Comparisons {
			if c.Baseline != baseline.name || c.Measure != "facts" {
				continue
			}
			outcome := "no clear difference"
			if d := c.Difference; d.Significant() && d.Mean > 0 {
				outcome = "a gain"
			} else if d.Significant() {
				outcome = "a loss"
			}
			outcomes = append(outcomes, fmt.Sprintf("%s in %s (%+.1f points)", outcome, c.Stage, 100*c.Difference.Mean))
		}
		sentences = append(sentences, fmt.Sprintf("Against %s: %s.", baseline.name, strings.Join(outcomes, "; ")))
	}
	return strings.Join(sentences, " ")
}
