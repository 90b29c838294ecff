package model

import (
	"fmt"
	"strings"

	"github.com/ibid-wiki/ibid/bench/internal/report"
	"github.com/ibid-wiki/ibid/bench/internal/score"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki"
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
		tokens, arm.Refused, arm.WrongFigures = tokens+r.usage.Tokens(), arm.Refused+r.refused, arm.WrongFigures+len(r.wrong)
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
			list.Add(report.Item{Text: fault.Question, Fields: [][2]string{{"Reply", fault.Reply}, {"Wrong", strings.Join(fault.Wrong, " · ")}, {"Lost", fault.Lost}}})
		}
		section.Lists = append(section.Lists, list)
	}
	section.Charts = []report.Chart{exact, f1}
	return section
}

// Reading is what the model wrote as it compiled the corpus, and so what a wiki
// of its first wordings alone, with no gate and no quotes, would have held.
type Reading struct {
	Statements int `json:"statements"`
	// Refused counts the first wordings that the gate refused, and WrongFigures their figures that are not in what they cite.
	Refused      int `json:"refused"`
	WrongFigures int `json:"wrong_figures"`
	// LostFigures are those of the SourceFigures that no statement about their source has.
	LostFigures   int `json:"lost_figures"`
	SourceFigures int `json:"source_figures"`
}

// reading returns nil if the bench did not have the model compile.
func (t *Trial) reading() (*Reading, error) {
	compiled := t.Corpus.Build.Compiled
	if compiled == nil {
		return nil, nil
	}
	claims, err := t.Corpus.Claims(wiki.ClaimFilter{})
	if err != nil {
		return nil, err
	}
	return tally(compiled, claims), nil
}

func tally(compiled *wiki.CompileReport, claims []wiki.Claim) *Reading {
	r := &Reading{Statements: compiled.Statements.Accepted + len(compiled.Refusals), Refused: len(compiled.Refusals)}
	own, written := map[string][]string{}, map[string][]string{} // sentences by source
	for _, draft := range compiled.Refusals {
		r.WrongFigures += len(score.Stray(draft.Text, citedText(draft.Citations)))
		for _, citation := range draft.Citations {
			written[citation.Source] = append(written[citation.Source], draft.Text)
		}
	}
	for _, claim := range claims {
		into := written
		if claim.Author == "rule" {
			into = own
		}
		for _, citation := range claim.Citations {
			into[citation.Source] = append(into[citation.Source], claim.Text)
		}
	}
	for source, sentences := range own {
		text := strings.Join(sentences, "\n")
		r.SourceFigures += len(provenance.Figures(text))
		r.LostFigures += len(score.Stray(text, strings.Join(written[source], "\n")))
	}
	return r
}

func citedText(citations []wiki.Citation) string {
	var lines []string
	for _, citation := range citations {
		lines = append(lines, citation.Heading, citation.Quote)
	}
	return strings.Join(lines, "\n")
}

func (r *Reading) String() string {
	return fmt.Sprintf("Compiling, the model wrote %s and the gate refused %s. Its wording alone would have published %s and lost %s of the sources' %s.",
		display.Count(r.Statements, "statement"), display.Number(r.Refused), display.Count(r.WrongFigures, "wrong figure"), display.Number(r.LostFigures), display.Count(r.SourceFigures, "figure"))
}
