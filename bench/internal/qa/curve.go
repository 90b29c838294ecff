package qa

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/bench/internal/dataset"
	"github.com/ibid-wiki/ibid/bench/internal/lab"
	"github.com/ibid-wiki/ibid/bench/internal/report"
	"github.com/ibid-wiki/ibid/bench/internal/score"
	"github.com/ibid-wiki/ibid/internal/display"
)

const (
	curveQuestions = 100
	curvePoints    = 4
)

// Point is each arm's recall@5 on a part of the corpus.
type Point struct {
	Documents int                       `json:"documents"`
	Recall    map[string]score.Estimate `json:"recall@5"`
}

// Curve searches for the same questions in ever larger parts of a corpus. The
// smallest is their evidence alone, and each part holds the one before.
func (p Plan) Curve(ctx context.Context, l lab.Lab, docs []dataset.Doc, questions []dataset.Question) (points []Point, err error) {
	questions = slices.DeleteFunc(slices.Clone(questions), func(q dataset.Question) bool { return len(q.Evidence) == 0 })
	questions = dataset.Sample(questions, curveQuestions, p.Seed)
	needed := map[string]bool{}
	for _, q := range questions {
		for _, doc := range q.Needed() {
			needed[doc] = true
		}
	}
	if len(needed) == 0 {
		return nil, errors.New("a curve needs questions that name their evidence; leave out --curve")
	}
	others := slices.DeleteFunc(slices.Clone(docs), func(doc dataset.Doc) bool { return needed[doc.ID] })
	p.SearchOnly, p.Timed = true, 0
	for _, size := range curveSizes(len(needed), len(docs)) {
		added := map[string]bool{}
		for _, at := range dataset.Random(p.Seed).Perm(len(others))[:size-len(needed)] {
			added[others[at].ID] = true
		}
		c, err := l.Build(ctx, slices.DeleteFunc(slices.Clone(docs), func(doc dataset.Doc) bool { return !needed[doc.ID] && !added[doc.ID] }))
		if err != nil {
			return nil, err
		}
		trials, err := p.Run(ctx, c, questions)
		if err = errors.Join(err, c.Close()); err != nil {
			return nil, err
		}
		point := Point{Documents: size, Recall: map[string]score.Estimate{}}
		for _, arm := range Summarise(questions, trials).Arms {
			point.Recall[arm.Name] = arm.Measures[Recall5]
		}
		points = append(points, point)
	}
	return points, nil
}

// curveSizes steps from least to most by a constant factor.
func curveSizes(least, most int) (sizes []int) {
	for i := range curvePoints {
		sizes = append(sizes, int(math.Round(float64(least)*math.Pow(float64(most)/float64(least), float64(i)/(curvePoints-1)))))
	}
	return slices.Compact(sizes)
}

// CurveSection shows a curve.
func (p Plan) CurveSection(points []Point) report.Section {
	chart := report.Lines{Title: "recall@5 (%)", Across: "documents"}
	table := [][]string{{"arm"}}
	for _, point := range points {
		chart.X = append(chart.X, float64(point.Documents))
		table[0] = append(table[0], display.Count(point.Documents, "doc"))
	}
	for _, arm := range p.Arms {
		series, row := report.Series{Name: string(arm)}, []string{string(arm)}
		for _, point := range points {
			series.Y, row = append(series.Y, 100*point.Recall[series.Name].Mean), append(row, point.Recall[series.Name].String())
		}
		chart.Series, table = append(chart.Series, series), append(table, row)
	}
	return report.Section{
		Title: "Recall@5 as the corpus grows", Table: table, Charts: []report.Chart{chart},
		Notes: []string{"The same " + display.Count(points[0].Recall[string(p.Arms[0])].N, "question") + " at each size; every size keeps their evidence."},
	}
}
