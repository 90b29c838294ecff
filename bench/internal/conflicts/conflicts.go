// Package conflicts measures how many disagreements ibid finds, after package made has planted some in
// a corpus. It touches only the workspaces that package lab builds for it.
package conflicts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/bench/internal/dataset"
	"github.com/ibid-wiki/ibid/bench/internal/lab"
	"github.com/ibid-wiki/ibid/bench/internal/made"
	"github.com/ibid-wiki/ibid/bench/internal/report"
	"github.com/ibid-wiki/ibid/bench/internal/score"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/wiki"
)

// Result says how many planted conflicts were found, and what else was reported.
type Result struct {
	Dataset string         `json:"dataset"`
	Seed    uint64         `json:"seed"`
	Build   lab.Build      `json:"build"`
	Found   score.Estimate `json:"found"`
	// ByKind is Found by wording and by place.
	ByKind map[string]score.Estimate `json:"by_kind"`
	Missed []made.Plant              `json:"missed"`
	// Untouched are the reports on the corpus as it is.
	Untouched []Reported `json:"untouched"`
}

// Reported is a conflict or a timeline that waits for review.
type Reported struct {
	Message string             `json:"message"`
	Sides   []dataset.Evidence `json:"sides"`
}

// Run plants up to n conflicts in a set.
func Run(ctx context.Context, l lab.Lab, set *dataset.Set, n int, seed uint64) (*Result, error) {
	result := &Result{Dataset: set.Name, Seed: seed, ByKind: map[string]score.Estimate{}, Missed: []made.Plant{}}
	var err error
	if result.Untouched, result.Build, err = reports(ctx, l, set.Docs); err != nil {
		return nil, err
	}
	docs, plants := made.Plants(ctx, set.Docs, n, seed)
	if len(plants) == 0 {
		return result, ctx.Err()
	}
	reported, _, err := reports(ctx, l, docs)
	if err != nil {
		return nil, err
	}
	found, total := map[string]float64{}, map[string]int{}
	for _, plant := range plants {
		caught := slices.ContainsFunc(reported, func(r Reported) bool { return r.quotes(plant.Original) && r.quotes(plant.Planted) })
		for _, kind := range []string{plant.Wording, plant.Place} {
			found[kind] += score.Bit(caught)
			total[kind]++
		}
		if !caught {
			result.Missed = append(result.Missed, plant)
		}
	}
	for kind := range total {
		result.ByKind[kind] = score.Share(found[kind], total[kind])
	}
	result.Found = score.Share(float64(len(plants)-len(result.Missed)), len(plants))
	return result, nil
}

func (r Reported) quotes(sentence dataset.Evidence) bool {
	return slices.ContainsFunc(r.Sides, func(side dataset.Evidence) bool {
		return side.Doc == sentence.Doc && score.Covers(side.Quote, sentence.Quote)
	})
}

func reports(ctx context.Context, l lab.Lab, docs []dataset.Doc) ([]Reported, lab.Build, error) {
	c, err := l.Build(ctx, docs)
	if err != nil {
		return nil, lab.Build{}, err
	}
	items, err := c.Review(ctx, wiki.ReviewFilter{})
	all := []Reported{}
	for _, item := range items {
		if item.Kind != "conflict" && item.Kind != "timeline" {
			continue
		}
		r := Reported{Message: item.Message}
		for _, side := range item.Sides {
			for _, cited := range append([]wiki.Citation{side.Citation}, side.Also...) {
				r.Sides = append(r.Sides, dataset.Evidence{Doc: c.Doc(cited.Source), Quote: cited.Quote})
			}
		}
		all = append(all, r)
	}
	return all, c.Build, errors.Join(err, c.Close())
}

// Document shows the result.
func (r *Result) Document() report.Document {
	planted := report.Section{Title: "Planted conflicts", Notes: []string{"No sentence names something and has a figure in digits, so none could be planted."}}
	if r.Found.N > 0 {
		planted.Notes = []string{"Each restates a sentence with one figure changed. It is found when one report quotes both. Percentages, with 95% intervals."}
		planted.Table = [][]string{{"restatement", "planted", "found"}}
		chart, missed := report.Bars{Title: "found"}, report.List{Title: "missed"}
		add := func(kind string, e score.Estimate) {
			if e.N > 0 {
				planted.Table, chart.Bars = append(planted.Table, []string{kind, display.Number(e.N), e.String()}), append(chart.Bars, report.Bar{Name: kind, Estimate: e})
			}
		}
		add("all", r.Found)
		for _, kind := range []string{made.Copied, made.Attributed, made.Reordered, made.InDocument, made.InNote} {
			add(kind, r.ByKind[kind])
		}
		for _, plant := range r.Missed {
			missed.Add(report.Item{Text: plant.Planted.Quote, Tags: []string{plant.Wording, plant.Place}, Fields: [][2]string{{"Original", plant.Original.Quote}}})
		}
		planted.Charts, planted.Lists = []report.Chart{chart}, []report.List{missed}
	}
	others := report.List{Title: "reports"}
	for _, reported := range r.Untouched {
		item := report.Item{Text: reported.Message}
		for _, side := range reported.Sides {
			item.Fields = append(item.Fields, [2]string{"Side", side.Quote + " (" + side.Doc + ")"})
		}
		others.Add(item)
	}
	untouched := report.Section{
		Title: "The untouched corpus", Lists: []report.List{others},
		Notes: []string{fmt.Sprintf("%s with nothing planted. Each is a false alarm or a real disagreement; --html and --json quote them.", display.Count(len(r.Untouched), "report"))},
	}
	return report.Document{Title: "ibid bench conflicts: " + r.Dataset, Summary: []string{r.Build.String()}, Sections: []report.Section{planted, untouched}}
}
