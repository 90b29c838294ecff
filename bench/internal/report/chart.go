package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/ibid-wiki/ibid/bench/internal/score"
	"github.com/ibid-wiki/ibid/internal/display"
)

// Chart is Bars or Lines.
type Chart interface{ draw() drawing }

// drawing is a chart as shapes, for the template to write as SVG.
type drawing struct {
	Title         string
	Width, Height float64
	Boxes         []box
	Paths         []path
	Dots          []mark
	Labels        []mark
}

type box struct {
	X, Y, Width, Height float64
	Class               string
}

type path struct{ Points, Class string }

type mark struct {
	X, Y        float64
	Text, Class string
}

func (d *drawing) line(class string, coordinates ...float64) {
	var points strings.Builder
	for _, c := range coordinates {
		fmt.Fprintf(&points, "%.1f ", c)
	}
	d.Paths = append(d.Paths, path{points.String(), class})
}

func (d *drawing) label(class string, x, y float64, text string) {
	d.Labels = append(d.Labels, mark{x, y, text, class})
}

// colour gives each arm the same class in every chart.
func colour(name string) string {
	return fmt.Sprint("c", 1+slices.Index([]string{"keyword", "vector", "rag", "two-step", "wiki", "hybrid"}, name))
}

// Bars shows shares on a scale from 0 to 100%, with their intervals.
type Bars struct {
	Title string
	Bars  []Bar
}

// Bar is one of them.
type Bar struct {
	Name string
	score.Estimate
}

func (b Bars) draw() drawing {
	const left, span, row = 84.0, 176.0, 22.0
	bottom := row*float64(len(b.Bars)) + 2
	d := drawing{Title: b.Title, Width: 300, Height: bottom + 16}
	for _, tick := range []float64{0, 0.5, 1} {
		d.line("grid", left+tick*span, 0, left+tick*span, bottom)
		d.label("middle faint", left+tick*span, bottom+12, fmt.Sprintf("%.0f%%", 100*tick))
	}
	for i, bar := range b.Bars {
		y := row*float64(i) + 12
		low, high := left+bar.Low*span, left+bar.High*span
		d.Boxes = append(d.Boxes, box{left, y - 7, bar.Mean * span, 14, colour(bar.Name)})
		d.line("whisker", low, y-3, low, y+3, low, y, high, y, high, y-3, high, y+3)
		d.label("end", left-6, y+4, runewidth.Truncate(bar.Name, 13, "…"))
		d.label("end", d.Width-1, y+4, bar.Percent())
	}
	return d
}

// Lines shows series against a size, whose axis is logarithmic.
type Lines struct {
	Title, Across string
	X             []float64
	Series        []Series
	// Format, if set, writes the values, and makes their axis logarithmic too.
	// Otherwise they are percentages.
	Format func(float64) string
}

// Series has a value for each X.
type Series struct {
	Name string
	Y    []float64
}

func (l Lines) draw() drawing {
	const left, top, span, height = 62.0, 10.0, 290.0, 180.0
	d := drawing{Title: l.Title, Width: 460, Height: top + height + 38}
	x := func(value float64) float64 {
		return left + 14 + (span-28)*math.Log(value/l.X[0])/max(math.Log(l.X[len(l.X)-1]/l.X[0]), 1e-9)
	}
	ticks, position, format := l.axis()
	y := func(value float64) float64 { return top + height*(1-position(value)) }
	for _, tick := range ticks {
		d.line("grid", left, y(tick), left+span, y(tick))
		d.label("end faint", left-6, y(tick)+4, format(tick))
	}
	for _, value := range l.X {
		d.label("middle faint", x(value), top+height+16, display.Number(int(value)))
	}
	d.label("middle faint", left+span/2, d.Height-4, l.Across)
	last := len(l.X) - 1
	ordered := slices.SortedStableFunc(slices.Values(l.Series), func(a, b Series) int { return int(1000 * (y(a.Y[last]) - y(b.Y[last]))) })
	free := 0.0 // the highest place at which a name fits
	for _, series := range ordered {
		class := colour(series.Name)
		if l.Format != nil {
			class = fmt.Sprint("c", 6-slices.IndexFunc(l.Series, func(s Series) bool { return s.Name == series.Name })%6)
		}
		var coordinates []float64
		for at, value := range series.Y {
			coordinates = append(coordinates, x(l.X[at]), y(value))
			d.Dots = append(d.Dots, mark{x(l.X[at]), y(value), series.Name + ": " + format(value), class})
		}
		d.line("series "+class, coordinates...)
		free = max(free+13, y(series.Y[last])+4)
		d.label("name "+class, left+span+4, free, series.Name)
	}
	return d
}

// axis returns the values to mark, where a value lies from 0 to 1, and how to write it.
func (l Lines) axis() (ticks []float64, position func(float64) float64, format func(float64) string) {
	least, most := math.Inf(1), 0.0
	for _, series := range l.Series {
		least, most = min(least, slices.Min(series.Y)), max(most, slices.Max(series.Y))
	}
	if l.Format == nil {
		floor := min(20*math.Floor(least/20), 80)
		for tick := floor; tick <= 100; tick += (100 - floor) / 4 {
			ticks = append(ticks, tick)
		}
		return ticks, func(v float64) float64 { return (v - floor) / (100 - floor) }, func(v float64) string { return fmt.Sprintf("%.3g", v) }
	}
	const tiny = 1e-4
	low := math.Floor(math.Log10(max(least, tiny)))
	high := max(math.Ceil(math.Log10(max(most, tiny))), low+1)
	for power := low; power <= high; power++ {
		ticks = append(ticks, math.Pow(10, power))
	}
	return ticks, func(v float64) float64 { return (math.Log10(max(v, tiny)) - low) / (high - low) }, l.Format
}
