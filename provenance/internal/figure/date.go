package figure

import (
	"fmt"
	"strconv"

	"github.com/ibid-wiki/ibid/internal/text/date"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

func newDate(from, to int, d date.Date) Figure {
	return Figure{Extent: Extent{from, to}, Kind: Date, Date: d, Value: d.String()}
}

func (f *Figure) setDate(year, month, day int) {
	f.Kind, f.Date = Date, date.Date{Year: year, Month: month, Day: day}
	f.Value = f.Date.String()
}

func dates(ts lex.Tokens) date.Reader { return date.Reader{Tokens: ts, IsUnit: isUnit} }

func isUnit(ts lex.Tokens, i int) bool {
	_, _, length := UnitAt(ts, i)
	return length > 0
}

// readDate reads a calendar date, a decade, a year with its era, or a time of day.
func readDate(ts lex.Tokens, i int) (Figure, bool) {
	switch m, ok := dates(ts).Read(i); {
	case !ok:
	case m.Ambiguous: // the value keeps the order of day and month, and gives neither
		f := newDate(i, m.End, date.Date{Year: m.Year})
		f.Value = fmt.Sprintf("%02d/%02d/%d", m.Month, m.Day, m.Year)
		return f, true
	case m.Month == 0 && ts.Is(m.End, "代"):
		return decade(i, m.End+1, m.Year), true
	default:
		return newDate(i, m.End, m.Date), true
	}
	if f, ok := era(ts, i); ok {
		return f, true
	}
	return clock(ts, i)
}

func decade(from, to, year int) Figure {
	return Figure{Extent: Extent{from, to}, Kind: Date, Date: date.Date{Year: year}, Value: strconv.Itoa(year) + "s", Unit: "decade"}
}

// era reads 1990s, 44 BC and AD 79.
func era(ts lex.Tokens, i int) (Figure, bool) {
	if year := ts.At(i + 1).Int(4); year > 0 && ts[i].Raw == "AD" {
		return newDate(i, i+2, date.Date{Year: year}), true
	}
	year := ts[i].Int(4)
	switch {
	case year == 0:
	case year >= 1000 && year%10 == 0 && ts.Is(i+1, "s") && !ts[i+1].Spaced:
		return decade(i, i+2, year), true
	case year >= 1000 && year%10 == 0 && ts.Is(i+1, "'") && ts.Is(i+2, "s"):
		return decade(i, i+3, year), true
	case ts.Is(i+1, "bc", "bce"):
		f := newDate(i, i+2, date.Date{Year: year})
		f.Unit = "BC"
		return f, true
	case ts.Is(i+1, "ad", "ce") && ts[i+1].Upper:
		return newDate(i, i+2, date.Date{Year: year}), true
	}
	return Figure{}, false
}

// clock reads 17:30, 5:30 pm and 5 p.m. as a time on the 24-hour clock.
func clock(ts lex.Tokens, i int) (Figure, bool) {
	hour, minute, end := ts[i].Int(2), 0, i+1
	if ts[i].Kind != lex.Digits || len(ts[i].Lower) > 2 || hour > 24 {
		return Figure{}, false
	}
	if next := ts.At(end + 1); ts.Is(end, ":") && next.Kind == lex.Digits && len(next.Lower) == 2 && !next.Spaced {
		minute, end = next.Int(2), end+2
	}
	dotted := ts.Is(end, "a", "p") && ts.Is(end+1, ".") && ts.Is(end+2, "m")
	if hour <= 12 && (dotted || ts.Is(end, "am", "pm")) {
		if hour %= 12; ts[end].Lower[0] == 'p' {
			hour += 12
		}
		if end++; dotted {
			end += 2
		}
	}
	return Figure{Extent: Extent{i, end}, Value: fmt.Sprintf("%02d:%02d", hour, minute), Unit: "o'clock"}, end > i+1
}
