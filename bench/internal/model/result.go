package model

import (
	"fmt"
	"strings"

	"github.com/ibid-wiki/ibid/bench/internal/lab"
	"github.com/ibid-wiki/ibid/bench/internal/report"
	"github.com/ibid-wiki/ibid/bench/internal/score"
	"github.com/ibid-wiki/ibid/internal/display"
)

// Result is how a model did in each arm.
type Result struct {
	Model     string `json:"model"`
	Questions int    `json:"questions"`
	// BuildTokens is what the model's reading of the corpus cost, if the bench had it read.
	BuildTokens     int      `json:"build_tokens"`
	WholeCorpusFits bool     `json:"whole_corpus_fits"`
	Arms            []Arm    `json:"arms"`
	Reading         *Reading `json:"reading,omitempty"`
}

// Arm is how it did in one.
type Arm struct {
	Name              string         `json:"name"`
	ExactMatch        score.Estimate `json:"exact_match"`
	F1                score.Estimate `json:"f1"`
	TokensPerQuestion int            `json:"tokens_per_question"`
	WrongFigures      int            `json:"wrong_figures"`
	// LostFigures is out of FiguresAtHand: the answers that are a figure which the search found.
	LostFigures   int `json:"lost_figures"`
	FiguresAtHand int `json:"figures_at_hand"`
	// Refused counts the sentences that the gate dropped, and Failed the calls with no usable reply.
	Refused int     `json:"refused"`
	Failed  int     `json:"failed"`
	Faults  []Fault `json:"faults"`
}

// Fault is a reply with a wrong figure, or without the figure that was asked for.
type Fault struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	Reply    string   `json:"reply"`
	Wrong    []string `json:"wrong,omitempty"`
	Lost     string   `json:"lost,omitempty"`
}

func summarise(name string, all []answered) Arm {
	arm := Arm{Name: name, Faults: []Fault{}}
	var exact, f1 float64
	tokens := 0
	for _, a := range all {
		r := a.replies[name]
		exact, f1 = exact+score.Bit(score.ExactMatch(r.short, a.Answers)), f1+score.F1(r.short, a.Answers)
		tokens, arm.Refused, arm.WrongFigures = tokens+lab.Tokens(r.usage), arm.Refused+r.refused, arm.WrongFigures+len(r.wrong)
		if r.failed {
			arm.Failed++
		}
		fault := Fault{ID: a.ID, Question: a.Text, Reply: r.text, Wrong: r.wrong}
		if a.figureAtHand {
			arm.FiguresAtHand++
			if kept, _ := score.FiguresExact(r.text, a.Answers); !kept {
				arm.LostFigures, fault.Lost = arm.LostFigures+1, a.Answers[0]
			}
		}
		if fault.Lost != "" || len(fault.Wrong) > 0 {
			arm.Faults = append(arm.Faults, fault)
		}
	}
	arm.ExactMatch, arm.F1, arm.TokensPerQuestion = score.Share(exact, len(all)), score.Share(f1, len(all)), tokens/len(all)
	return arm
}

// Section shows the result.
func (r *Result) Section() report.Section {
	section := report.Section{
		Title: "Answers written by " + r.Model,
		Table: [][]string{{"arm", "exact match", "F1", "tokens", "wrong figures", "lost figures", "refused"}},
		Notes: []string{
			display.Count(r.Questions, "question") + "; tokens are for each. The model cuts every reply to a few words for exact match and F1.",
			"gate-off answers from hybrid's passages with no check. A wrong figure is not in the text that the reply rests on; " +
				"a lost one was asked for, found, and left out. Refused counts the sentences that the gate dropped.",
		},
	}
	if r.Reading != nil {
		section.Notes = append(section.Notes, r.Reading.String())
	}
	if !r.WholeCorpusFits {
		section.Notes = append(section.Notes, "The corpus does not fit the model's context (--context), so there is no whole-corpus arm.")
	}
	exact, f1 := report.Bars{Title: "exact match"}, report.Bars{Title: "F1"}
	for _, arm := range r.Arms {
		section.Table = append(section.Table, []string{
			arm.Name, arm.ExactMatch.String(), arm.F1.String(), display.Number(arm.TokensPerQuestion),
			display.Number(arm.WrongFigures), fmt.Sprintf("%d of %d", arm.LostFigures, arm.FiguresAtHand), display.Number(arm.Refused),
		})
		exact.Bars, f1.Bars = append(exact.Bars, report.Bar{Name: arm.Name, Estimate: arm.ExactMatch}), append(f1.Bars, report.Bar{Name: arm.Name, Estimate: arm.F1})
		if arm.Failed > 0 {
			section.Notes = append(section.Notes, fmt.Sprintf("%s: the model gave no usable reply to %s.", arm.Name, display.Count(arm.Failed, "question")))
		}
		list := report.List{Title: arm.Name + ", replies with a wrong or lost figure"}
		for _, fault := range arm.Faults {
			item := report.Item{Text: fault.Question}
			item.Add("Reply", fault.Reply)
			item.Add("Wrong", strings.Join(fault.Wrong, " · "))
			item.Add("Lost", fault.Lost)
			list.Add(item)
		}
		section.Lists = append(section.Lists, list)
	}
	section.Charts = []report.Chart{exact, f1}
	return section
}
