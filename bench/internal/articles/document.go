package articles

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/bench/internal/report"
	"github.com/ibid-wiki/ibid/internal/display"
)

// Document shows the result, after the lines of summary.
func (r *Result) Document(name string, summary []string) report.Document {
	d := report.Document{
		Title: "ibid bench compiled: " + name, Question: "Did compiling bring more facts?", Verdict: r.Verdict,
		Summary: slices.Concat(summary, []string{r.Compiling.String(), "Scores are percentages, with 95% intervals in brackets. Tokens are for each question."}),
	}
	for scores := range slices.Chunk(r.Scores, len(arms)) {
		d.Sections = append(d.Sections, r.stageSection(scores))
	}
	if len(r.types()) > 1 {
		d.Sections = append(d.Sections, r.typeSection())
	}
	d.Sections = append(d.Sections, r.comparisonSection())
	return d
}

func (c Cost) String() string {
	if c.Runs == 0 {
		return "log.md records no tokens for compiling; those of an agent that wrote pages are not known to ibid."
	}
	return fmt.Sprintf("Compiling took %s prompt and %s completion tokens in %s, by log.md.",
		display.Number(c.PromptTokens), display.Number(c.CompletionTokens), display.Count(c.Runs, "run"))
}

func (r *Result) stageSection(scores []Scores) (section report.Section) {
	stage := scores[0].Stage
	section.Table = make([][]string, len(scores)+1)
	column := func(name string, cell func(Scores) string) {
		for i, text := range report.Row([]string{name}, scores, cell) {
			section.Table[i] = append(section.Table[i], text)
		}
	}
	column("arm", func(s Scores) string { return s.Arm })
	column("facts", func(s Scores) string { return s.Facts.String() })
	column("all facts", func(s Scores) string { return s.AllFacts.String() })
	column("tokens", func(s Scores) string { return display.Number(s.TokensPerQuestion) })
	if stage != Material {
		column("quoted", func(s Scores) string { return s.Quoted.Percent() })
		column("written", func(s Scores) string { return display.Number(s.Written) })
		if scores[0].Declined.N > 0 {
			column("declined", func(s Scores) string { return s.Declined.Percent() })
		}
	}
	switch stage {
	case Quotes:
		section.Title = fmt.Sprintf("Quotes: the first %s, with no chat model", display.Count(r.Characters, "character"))
		section.Notes = []string{"Tokens are those of the whole answer. Quoted is the share of facts in all its quotes, however long. Written counts the answers with a written sentence."}
	case Material:
		section.Title = fmt.Sprintf("Material: what a model would be shown in %s", display.Count(r.Tokens, "token"))
		section.Notes = []string{"Written sentences take up room, and only the sources' sentences count as holding a fact."}
	case Prose:
		column("refused", func(s Scores) string { return display.Number(s.Refused) })
		column("wrong figures", func(s Scores) string { return display.Number(s.WrongFigures) })
		section.Title = "Prose: answers by " + r.Model
		section.Notes = []string{"A fact in other words is missed, so read quoted too: the share in the quotes that the answer cites. Tokens are the model's, checking included."}
		section.Notes = append(section.Notes, r.fallbacks()...)
	}
	same, chart, lost := 0, report.Bars{Title: "facts"}, report.List{Title: "Questions on which another arm had more facts"}
	for _, q := range r.Questions {
		replies := q.Replies[stage]
		if replies[0].Text == replies[1].Text {
			same++
		}
		if at := slices.IndexFunc(replies, func(other Reply) bool { return len(other.Missed) < len(replies[0].Missed) }); at > 0 {
			lost.Add(report.Item{Text: q.Text, Tags: []string{q.Type}, Fields: [][2]string{
				{"Missed", strings.Join(replies[0].Missed, " · ")}, {arms[0].name, replies[0].Text}, {arms[at].name, replies[at].Text},
			}})
		}
	}
	for _, s := range scores {
		chart.Bars = append(chart.Bars, report.Bar{Name: s.Arm, Estimate: s.Facts})
	}
	section.Notes = append(section.Notes, fmt.Sprintf("Compiling changed this for %d of %s.", len(r.Questions)-same, display.Count(len(r.Questions), "question")))
	section.Charts, section.Lists = []report.Chart{chart}, []report.List{lost}
	return section
}

// fallbacks tells of the answers that are scored as the model's although it wrote none of them.
func (r *Result) fallbacks() (notes []string) {
	for at, arm := range arms {
		n, why := 0, ""
		for _, q := range r.Questions {
			if reply := q.Replies[Prose][at]; reply.Answered && !reply.Written {
				if n++; why == "" && len(reply.Warnings) > 0 {
					why = " One warning was: " + reply.Warnings[0]
				}
			}
		}
		if n > 0 {
			notes = append(notes, fmt.Sprintf("%s: quotes stood in for the model's answer to %s.%s", arm.name, display.Count(n, "question"), why))
		}
	}
	return notes
}

func (r *Result) typeSection() report.Section {
	header := report.Row([]string{"stage", "type", "n"}, r.Scores[:len(arms)], func(s Scores) string { return s.Arm })
	section := report.Section{Title: "Facts by type of question", Table: [][]string{header}}
	for scores := range slices.Chunk(r.Scores, len(arms)) {
		for _, kind := range r.types() {
			first := []string{string(scores[0].Stage), kind, display.Number(scores[0].ByType[kind].N)}
			section.Table = append(section.Table, report.Row(first, scores, func(s Scores) string { return s.ByType[kind].Percent() }))
		}
	}
	return section
}

func (r *Result) comparisonSection() report.Section {
	section := report.Section{
		Title: "Compiled against the others", Table: [][]string{{"stage", "measure", "baseline", "difference", "won", "lost", "p"}}, Notes: []string{report.DifferenceNote},
	}
	for _, c := range r.Comparisons {
		section.Table = append(section.Table, report.Difference([]string{string(c.Stage), c.Measure, c.Baseline}, c.Difference))
	}
	return section
}
