// Package claims scores Workspace.Verify on statements whose verdict is known. It only reads the
// workspace, which package lab opens, and runs its statements as a qa.Plan says.
package claims

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/bench/internal/dataset"
	"github.com/ibid-wiki/ibid/bench/internal/lab"
	"github.com/ibid-wiki/ibid/bench/internal/qa"
	"github.com/ibid-wiki/ibid/bench/internal/report"
	"github.com/ibid-wiki/ibid/bench/internal/score"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/wiki"
)

// Result is how Verify did.
type Result struct {
	// Slices are all the claims, each type, and the part of a type that has a digit.
	Slices []Slice    `json:"slices"`
	Wrong  []Judged   `json:"wrong"`
	Usage  wiki.Usage `json:"usage"`
	// Arms are the same slices by the rules alone, by the judge alone, and by both as above.
	Arms []Arm `json:"arms"`
}

// Arm is how a part of the gate did. Judges counts its verdicts by who gave them.
type Arm struct {
	Name   string         `json:"name"`
	Slices []Slice        `json:"slices"`
	Judges map[string]int `json:"judges"`
}

// Slice is how it did on some of the claims.
type Slice struct {
	Name string `json:"name"`
	// Confusion counts the claims by label, then by verdict.
	Confusion map[string]map[string]int `json:"confusion"`
	Accuracy  score.Estimate            `json:"accuracy"`
	// TruePassed and FalsePassed are the shares called supported, of those that are and are not.
	TruePassed  score.Estimate `json:"true_passed"`
	FalsePassed score.Estimate `json:"false_passed"`
	// Balanced is the mean of the shares of true claims passed and of false ones stopped. It is nil unless there are both.
	Balanced *float64 `json:"balanced_accuracy"`
}

// Judged is a claim with the verdict that it got.
type Judged struct {
	dataset.Claim
	Verdict    string   `json:"verdict"`
	Reason     string   `json:"reason"`
	Quote      string   `json:"quote,omitempty"`
	Judge      string   `json:"judge"`
	Entailment *float64 `json:"entailment,omitempty"`
}

// Run verifies each claim against the document in its scope, in each arm.
func Run(ctx context.Context, plan qa.Plan, c *lab.Corpus, claims []dataset.Claim) (result *Result, err error) {
	var arms []Arm
	for _, arm := range []struct {
		name    string
		options wiki.VerifyOptions
	}{{"rules", wiki.VerifyOptions{RulesOnly: true}}, {"judge", wiki.VerifyOptions{JudgeOnly: true}}, {"both", wiki.VerifyOptions{}}} {
		judged, usage, err := verify(ctx, plan, c, claims, arm.name, arm.options)
		if err != nil {
			return nil, err
		}
		result = summarise(judged)
		judges := map[string]int{}
		for _, j := range judged {
			judges[j.Judge]++
		}
		arms = append(arms, Arm{arm.name, result.Slices, judges})
		result.Usage, result.Arms = wiki.Usage(usage), arms
	}
	return result, nil
}

func verify(ctx context.Context, plan qa.Plan, c *lab.Corpus, claims []dataset.Claim, arm string, options wiki.VerifyOptions) (_ []Judged, usage llm.Usage, _ error) {
	judged, found := make([]Judged, len(claims)), make([][]wiki.Verification, len(claims))
	err := plan.Each(ctx, "verifying by "+arm, "claims", len(claims), func(ctx context.Context, i int) (err error) {
		scoped := options
		scoped.Source = c.Path(claims[i].Scope)
		found[i], err = c.Verify(ctx, claims[i].Text, scoped)
		if judged[i] = judge(claims[i], found[i]); errors.Is(err, wiki.ErrInvalid) && len(found[i]) == 0 {
			judged[i].Reason = err.Error()
		} else if err != nil {
			return fmt.Errorf("claim %s: %w", claims[i].ID, err)
		}
		return nil
	})
	for _, v := range slices.Concat(found...) {
		usage.Add(llm.Usage(v.Usage))
	}
	return judged, usage, err
}

// judge gives a claim of several sentences the verdict of its worst.
func judge(claim dataset.Claim, sentences []wiki.Verification) Judged {
	for _, verdict := range []string{dataset.Contradicted, dataset.Unsupported, dataset.Supported} {
		if at := slices.IndexFunc(sentences, func(v wiki.Verification) bool { return v.Verdict == verdict }); at >= 0 {
			judged := Judged{Claim: claim, Verdict: verdict, Reason: sentences[at].Reason, Judge: sentences[at].Judge, Entailment: sentences[at].Entailment}
			for _, cited := range sentences[at].Citations {
				judged.Quote = strings.TrimSpace(judged.Quote + " " + cited.Quote)
			}
			return judged
		}
	}
	return Judged{Claim: claim, Verdict: dataset.Unsupported, Judge: "rules"}
}

func summarise(judged []Judged) *Result {
	result, byType := &Result{Slices: []Slice{slice("all", judged)}, Wrong: []Judged{}}, map[string][]Judged{}
	for _, j := range judged {
		if byType[j.Type] = append(byType[j.Type], j); j.Verdict != j.Label {
			result.Wrong = append(result.Wrong, j)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(byType)) {
		if len(byType) > 1 {
			result.Slices = append(result.Slices, slice(kind, byType[kind]))
		}
		digits := slices.DeleteFunc(slices.Clone(byType[kind]), func(j Judged) bool { return !strings.ContainsFunc(j.Text, unicode.IsDigit) })
		if len(digits) > 0 {
			result.Slices = append(result.Slices, slice(kind+", with a digit", digits))
		}
	}
	return result
}

func slice(name string, judged []Judged) Slice {
	s := Slice{Name: name, Confusion: map[string]map[string]int{}}
	var right, truePassed, falsePassed float64
	trueClaims := 0
	for _, j := range judged {
		if s.Confusion[j.Label] == nil {
			s.Confusion[j.Label] = map[string]int{dataset.Supported: 0, dataset.Contradicted: 0, dataset.Unsupported: 0}
		}
		s.Confusion[j.Label][j.Verdict]++
		right += score.Bit(j.Label == j.Verdict)
		if passed := score.Bit(j.Verdict == dataset.Supported); j.Label == dataset.Supported {
			trueClaims, truePassed = trueClaims+1, truePassed+passed
		} else {
			falsePassed += passed
		}
	}
	s.Accuracy, s.TruePassed, s.FalsePassed = score.Share(right, len(judged)), score.Share(truePassed, trueClaims), score.Share(falsePassed, len(judged)-trueClaims)
	if s.TruePassed.N > 0 && s.FalsePassed.N > 0 {
		s.Balanced = new((s.TruePassed.Mean + 1 - s.FalsePassed.Mean) / 2)
	}
	return s
}

// Sections shows the result.
func (r *Result) Sections() []report.Section {
	shares := report.Section{
		Title: "Verifying claims", Table: [][]string{{"claims", "n", "accuracy", "true passed", "false passed"}},
		Notes: []string{"A claim passes when it is called supported. A false one is labelled contradicted or unsupported."},
	}
	if r.Usage.Calls > 0 {
		shares.Notes = append(shares.Notes, fmt.Sprintf("The model took %s in %s.", display.Count(llm.Usage(r.Usage).Tokens(), "token"), display.Count(r.Usage.Calls, "call")))
	}
	all := r.Slices[0]
	shares.Charts = []report.Chart{report.Bars{Title: "all claims", Bars: []report.Bar{
		{Name: "accuracy", Estimate: all.Accuracy}, {Name: "true passed", Estimate: all.TruePassed}, {Name: "false passed", Estimate: all.FalsePassed},
	}}}
	confusion := report.Section{Title: "Verdicts by label", Table: [][]string{append([]string{"claims", "label"}, dataset.Labels...)}}
	for _, s := range r.Slices {
		shares.Table = append(shares.Table, []string{s.Name, display.Number(s.Accuracy.N), s.Accuracy.String(), s.TruePassed.String(), s.FalsePassed.String()})
		for _, label := range dataset.Labels {
			if counts := s.Confusion[label]; counts != nil {
				row := report.Row([]string{s.Name, label}, dataset.Labels, func(verdict string) string { return display.Number(counts[verdict]) })
				confusion.Table = append(confusion.Table, row)
			}
		}
	}
	wrong := report.Section{Title: "The claims that got a wrong verdict"}
	for _, verdict := range dataset.Labels {
		list := report.List{Title: "wrongly called " + verdict}
		for _, j := range r.Wrong {
			if j.Verdict == verdict {
				list.Add(report.Item{Text: j.Text, Tags: []string{j.Type, "label: " + j.Label}, Fields: [][2]string{{"Quoted", j.Quote}, {"Reason", j.Reason}}})
			}
		}
		wrong.Lists = append(wrong.Lists, list)
	}
	return []report.Section{shares, r.armsSection(), confusion, wrong}
}

func (r *Result) armsSection() report.Section {
	const mostSlices = 7 // beyond that, only all the claims
	section := report.Section{
		Title: "The rules, the judge and both", Table: [][]string{{"claims", "arm", "true passed", "false passed", "balanced accuracy"}},
		Notes: []string{"By the rules alone, only what is all but a quote passes."},
	}
	if len(r.Arms[1].Judges) == 1 && r.Arms[1].Judges["rules"] > 0 {
		section.Notes = append(section.Notes, "There was no judge; name one with --judge.")
	}
	for i := 0; i < len(r.Slices) && (i == 0 || len(r.Slices) <= mostSlices); i++ {
		for _, arm := range r.Arms {
			s, balanced := arm.Slices[i], "-"
			if s.Balanced != nil {
				balanced = fmt.Sprintf("%.1f", 100**s.Balanced)
			}
			section.Table = append(section.Table, []string{s.Name, arm.Name, s.TruePassed.String(), s.FalsePassed.String(), balanced})
		}
	}
	return section
}
