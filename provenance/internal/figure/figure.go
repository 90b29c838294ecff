// Package figure reads numbers, amounts, percentages, durations, versions and
// dates, in digits or words, in English or Chinese, and says when two of them agree.
//
// It works on the tokens of one sentence, does no I/O, and imports only internal/text from ibid.
package figure

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/date"
)

// Kind is the sort of thing that a figure measures.
type Kind uint8

// The kinds of figure.
const (
	Number Kind = iota
	Amount
	Percentage
	Duration
	Version
	Date
)

// End says which end of a range a figure is.
type End uint8

// A range is two figures, a Low followed by a High, that share their unit.
const (
	Alone End = iota
	Low
	High
)

// Extent is a half-open range of token indexes.
type Extent struct{ From, To int }

// Figure is one value with its unit.
type Figure struct {
	Extent         // all of it, "$1.25 million per year"
	Core    Extent // without the period, "$1.25 million"
	Numeral Extent // without the unit, "1.25 million"

	Kind  Kind
	Value string // canonical; an ordinal's starts with #
	Unit  string
	Per   string // the unit after "per"
	Range End

	date.Date // zero unless it is a date

	// Weak marks a word that is as often a manner of speaking: "one", "a year", 一个.
	Weak bool
	// Label marks a number that names rather than counts: "Section 5", "Apollo 11".
	Label bool
	// Inflected marks a unit that would not read well in another sentence: "net 30", "30-day".
	Inflected bool
}

// Ordinal reports whether f is a rank, such as "third".
func (f *Figure) Ordinal() bool { return strings.HasPrefix(f.Value, "#") }

// Bears reports whether a source that gives f thereby gives g: the same value
// and unit, or a date that is less exact. Periods are not compared.
func (f *Figure) Bears(g *Figure) bool {
	if f.Kind == Date && g.Kind == Date && f.Value != g.Value {
		if g.Unit == "decade" {
			return f.Unit == "" && f.Year/10 == g.Year/10
		}
		stated := g.Year+g.Month+g.Day > 0 && !strings.Contains(g.Value, "/")
		return stated && f.Unit == g.Unit && (g.Year == 0 || g.Year == f.Year) &&
			(g.Month == 0 || g.Month == f.Month) && (g.Day == 0 || g.Day == f.Day)
	}
	if f.Kind == Date && g.Kind == Number && g.Unit == "" && f.Unit == "" && f.Year > 0 && f.Year < 1000 {
		return g.Value == strconv.Itoa(f.Year)
	}
	return f.Value == g.Value && (f.Unit == g.Unit || narrower[[2]string{f.Unit, g.Unit}])
}

// narrower pairs a unit with a word that may stand for it.
var narrower = map[[2]string]bool{
	{"GBP", "pound"}: true, {"lb", "pound"}: true, {"pound", "GBP"}: true, {"pound", "lb"}: true,
	{"TWD", "yuan"}: true, {"CNY", "yuan"}: true, {"HKD", "yuan"}: true, {"yuan", "CNY"}: true,
	{"°C", "°"}: true, {"°F", "°"}: true,
}

// Like reports whether f and g could be mistaken for each other: both dates,
// both amounts, both durations, both ranks or both plain counts, and so on.
func (f *Figure) Like(g *Figure) bool {
	if f.Kind != g.Kind {
		// Four digits may be a year or a count, and 1.2 a number or a version.
		return f.plain() && g.plain() && (f.Kind != Date && g.Kind != Date || len(f.Value) == len(g.Value))
	}
	return f.Kind != Number || f.Ordinal() == g.Ordinal() && (f.Unit == "") == (g.Unit == "")
}

func (f *Figure) plain() bool { return f.Unit == "" && f.Month == 0 && !f.Ordinal() }

// seconds gives the length of each unit of time, with twelve months of thirty days to the year.
var seconds = map[string]int64{
	"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 7 * 86400, "month": 30 * 86400,
	"year": 360 * 86400, "decade": 3600 * 86400, "century": 36000 * 86400,
}

// Equivalent reports whether f and g can both be true of one thing: one bears
// the other, or they are the same length of time in different units.
func (f *Figure) Equivalent(g *Figure) bool {
	if f.Bears(g) || g.Bears(f) {
		return true
	}
	if f.Kind != Duration || g.Kind != Duration || seconds[f.Unit] == 0 || seconds[g.Unit] == 0 {
		return false
	}
	a, okA := new(big.Rat).SetString(f.Value)
	b, okB := new(big.Rat).SetString(g.Value)
	if !okA || !okB {
		return false
	}
	ratio, _ := a.Mul(a, big.NewRat(seconds[f.Unit], seconds[g.Unit])).Float64()
	other, _ := b.Float64()
	return f.Unit != g.Unit && ratio > other*0.98 && ratio < other*1.02
}
