package report

import (
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/bench/internal/score"
)

func TestTextStaysTextAndChartsHaveNumbers(t *testing.T) {
	const odd = `"><b id=x>`
	d := Document{Title: odd, Summary: []string{odd}, Question: odd, Verdict: odd, Sections: []Section{{
		Title: odd, Table: [][]string{{odd}, {odd}}, Notes: []string{odd},
		Lists: []List{{Title: odd, Total: 2, Items: []Item{{Text: odd, Tags: []string{odd}, Fields: [][2]string{{odd, odd}}}}}},
		Charts: []Chart{
			Bars{Title: odd, Bars: []Bar{{odd, score.Share(1, 2)}}},
			Lines{Title: odd, Across: odd, X: []float64{5}, Series: []Series{{odd, []float64{100}}}},
			Lines{X: []float64{1, 10}, Series: []Series{{odd, []float64{0, 0}}}, Format: Seconds},
		},
	}}}
	var page strings.Builder
	if err := d.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"<b id", "NaN", "Inf", "ZgotmplZ", "://"} {
		if strings.Contains(page.String(), unwanted) {
			t.Errorf("the page has %q", unwanted)
		}
	}
	if got := strings.Count(page.String(), "<svg"); got != 3 || !strings.Contains(page.String(), "&lt;b id=x&gt;") {
		t.Errorf("%d charts, or the text is lost", got)
	}
}
