package provenance

import (
	"sync"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
)

// FigureKind is the sort of thing that a figure measures.
type FigureKind uint8

// The kinds of figure. A Number may have a unit of measure, or be a rank or a time of day.
const (
	Number     = FigureKind(figure.Number)
	Amount     = FigureKind(figure.Amount)
	Percentage = FigureKind(figure.Percentage)
	Duration   = FigureKind(figure.Duration)
	Version    = FigureKind(figure.Version)
	Date       = FigureKind(figure.Date)
)

// Figure is a number, amount, percentage, duration, version or date, with its unit.
type Figure struct {
	chunk.Span
	Text string // as spelled
	Kind FigureKind
	// Value is the same for every spelling: "1250000", "2024-03-15", "--03-15"
	// for a date with no year, "#3" for a rank, "10..20" for a range.
	Value string
	// Unit is the same for every spelling: "USD", "%", "day", "m²", "USD/year".
	// It is empty for a plain count, such as "310 loads".
	Unit string
}

var tokenBuffers = sync.Pool{New: func() any { return new(lex.Tokens) }}

// Figures returns the figures in text, in order: in digits or words, in English
// or Chinese. A "one" or 一 that may be a manner of speaking is left out.
func Figures(text string) []Figure {
	buffer := tokenBuffers.Get().(*lex.Tokens)
	defer tokenBuffers.Put(buffer)
	tokens := lex.Append((*buffer)[:0], text)
	*buffer = tokens

	var figures []Figure
	for _, f := range figure.Append(nil, tokens) {
		if f.Weak {
			continue
		}
		out := Figure{Kind: FigureKind(f.Kind), Value: f.Value, Unit: f.Unit}
		out.Start, out.End = tokens[f.From].Start, tokens[f.To-1].End
		if f.Per != "" {
			out.Unit += "/" + f.Per
		}
		if last := len(figures) - 1; f.Range == figure.High && figures[last].Unit == out.Unit {
			out.Start, out.Value = figures[last].Start, figures[last].Value+".."+out.Value
			figures = figures[:last]
		}
		out.Text = text[out.Start:out.End]
		figures = append(figures, out)
	}
	return figures
}
