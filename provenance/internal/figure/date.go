package figure

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

var (
	months = numbered(`january/jan february/feb march/mar april/apr may june/jun july/jul august/aug
		september/sep/sept october/oct november/nov december/dec`, 1, 1)
	beforeMonth = lex.Set("in of during until till since by from to through early late mid - last next every each between and before after")
)

func newDate(from, to, year, month, day int) (Figure, bool) {
	f := Figure{Extent: Extent{from, to}, Kind: Date}
	f.setDate(year, month, day)
	return f, month <= 12 && day <= 31
}

func (f *Figure) setDate(year, month, day int) {
	f.Kind, f.Year, f.Month, f.Day, f.Value = Date, year, month, day, "-"
	if year > 0 {
		f.Value = strconv.Itoa(year)
	}
	if month > 0 {
		f.Value += fmt.Sprintf("-%02d", month)
	}
	if day > 0 {
		f.Value += fmt.Sprintf("-%02d", day)
	}
}

func readDate(ts lex.Tokens, i int) (Figure, bool) {
	for _, read := range []func(lex.Tokens, int) (Figure, bool){numericDate, namedDate, hanDate, era, clock} {
		if f, ok := read(ts, i); ok {
			return f, true
		}
	}
	return Figure{}, false
}

// numericDate reads 2024-03-15, 2024-03, 15/03/2024 and 15.03.2024. Where day
// and month cannot be told apart, the value keeps their order and gives neither.
func numericDate(ts lex.Tokens, i int) (Figure, bool) {
	if ts[i].Kind != lex.Digits {
		return Figure{}, false
	}
	parts, end := strings.Split(ts[i].Lower, "."), i+1
	for len(parts) < 3 && ts.Is(end, "-", "/") && !ts[end].Spaced && ts.At(end+1).Kind == lex.Digits && !ts[end+1].Spaced {
		parts, end = append(parts, ts[end+1].Lower), end+2
	}
	var n [3]int
	for k, part := range parts[:min(3, len(parts))] {
		if n[k], _ = strconv.Atoi(part); n[k] <= 0 {
			return Figure{}, false
		}
	}
	switch {
	case len(parts) == 2 && end > i+1 && len(parts[0]) == 4 && len(parts[1]) == 2 && n[1] != n[0]%100+1:
		return newDate(i, end, n[0], n[1], 0)
	case len(parts) != 3:
	case len(parts[0]) == 4:
		return newDate(i, end, n[0], n[1], n[2])
	case len(parts[2]) != 4:
	case n[0] > 12 || n[0] == n[1] || end == i+1:
		return newDate(i, end, n[2], n[1], n[0])
	case n[1] > 12:
		return newDate(i, end, n[2], n[0], n[1])
	default:
		return Figure{Extent: Extent{i, end}, Kind: Date, Year: n[2], Value: fmt.Sprintf("%02d/%02d/%d", n[0], n[1], n[2])}, true
	}
	return Figure{}, false
}

func monthAt(ts lex.Tokens, i int) (month, end int) {
	t := ts.At(i)
	if month = months[t.Lower]; month == 0 || !t.Capital && (len(t.Lower) <= 3 || month == 3 || month == 8) && small(ts.At(i+1), 4) < 1000 {
		return 0, i
	}
	if len(t.Lower) <= 4 && month != 5 && t.Lower != "june" && t.Lower != "july" && ts.Is(i+1, ".") && ts.At(i+2).Kind == lex.Digits {
		return month, i + 2
	}
	return month, i + 1
}

func dayAt(ts lex.Tokens, i int) (day, end int) {
	day, end = small(ts.At(i), 2), i+1
	if value, after, ordinal := belowHundred(ts, i); ordinal {
		day, end = int(value), after
	} else if ts.Is(end, "st", "nd", "rd", "th") {
		end++
	}
	if day == 0 || day > 31 {
		return 0, i
	}
	return day, end
}

// yearAt reads the year that ends a date, with the comma or "of" before it.
func yearAt(ts lex.Tokens, i int) (year, end int) {
	end = i
	if ts.Is(end, ",", "of", "-") {
		end++
	}
	year = small(ts.At(end), 4)
	if _, _, unit := UnitAt(ts, end+1); year < 100 || year < 1000 && end > i || unit > 0 {
		return 0, i
	}
	return year, end + 1
}

// namedDate reads 15 March 2024, the 15th day of March, March 15, 2024, March 2024 and "in March".
func namedDate(ts lex.Tokens, i int) (Figure, bool) {
	day, at := dayAt(ts, i)
	if day > 0 {
		if ts.Is(at, "day") {
			at++
		}
		if ts.Is(at, "of", "-") {
			at++
		}
	}
	month, end := monthAt(ts, at)
	if month == 0 {
		return Figure{}, false
	}
	if day == 0 {
		at = end
		if ts.Is(at, "the") {
			at++
		}
		if d, after := dayAt(ts, at); d > 0 && !ts.Is(after, "%", ":") {
			day, end = d, after
		}
	}
	year, end := yearAt(ts, end)
	if day == 0 && year == 0 && (!beforeMonth[ts.At(i-1).Lower] || ts.At(end).Capital && !ts.Is(end, "i")) {
		return Figure{}, false
	}
	return newDate(i, end, year, month, day)
}

// hanDate reads 2024年6月1日 and any run of its parts that is not a duration.
func hanDate(ts lex.Tokens, i int) (Figure, bool) {
	end := i
	part := func(limit int64, suffixes ...string) int {
		n, ok := readHan(ts, end)
		if !ok || !ts.Is(n.end, suffixes...) || !n.value.IsInt() || n.value.Cmp(whole(limit)) > 0 {
			return 0
		}
		end = n.end + 1
		return int(n.value.Num().Int64())
	}
	if t := ts[i]; t.Kind != lex.Han && ts.At(i+1).Kind != lex.Han {
		return Figure{}, false
	}
	year := part(2999, "年")
	_, serial := hanSerial(ts, i)
	spelledAsYear := year >= 1000 && ts[i].Kind == lex.Digits || year > 0 && (serial-i >= 3 || ts.Is(i-1, "元") || ts.Is(end, "春", "夏", "秋", "冬"))
	month, day := part(12, "月"), 0
	if month > 0 {
		day = part(31, "日", "号")
	} else if !spelledAsYear {
		return Figure{}, false
	} else if ts.Is(end, "代") {
		return decade(i, end+1, year), true
	}
	return newDate(i, end, year, month, day)
}

func decade(from, to, year int) Figure {
	return Figure{Extent: Extent{from, to}, Kind: Date, Year: year, Value: strconv.Itoa(year) + "s", Unit: "decade"}
}

// era reads 1990s, 44 BC and AD 79.
func era(ts lex.Tokens, i int) (Figure, bool) {
	if year := small(ts.At(i+1), 4); year > 0 && ts[i].Raw == "AD" {
		return newDate(i, i+2, year, 0, 0)
	}
	year := small(ts[i], 4)
	switch {
	case year == 0:
	case year >= 1000 && year%10 == 0 && ts.Is(i+1, "s") && !ts[i+1].Spaced:
		return decade(i, i+2, year), true
	case year >= 1000 && year%10 == 0 && ts.Is(i+1, "'") && ts.Is(i+2, "s"):
		return decade(i, i+3, year), true
	case ts.Is(i+1, "bc", "bce"):
		f, ok := newDate(i, i+2, year, 0, 0)
		f.Unit = "BC"
		return f, ok
	case ts.Is(i+1, "ad", "ce") && ts[i+1].Upper:
		return newDate(i, i+2, year, 0, 0)
	}
	return Figure{}, false
}

// clock reads 17:30, 5:30 pm and 5 p.m. as a time on the 24-hour clock.
func clock(ts lex.Tokens, i int) (Figure, bool) {
	hour, minute, end := small(ts[i], 2), 0, i+1
	if ts[i].Kind != lex.Digits || len(ts[i].Lower) > 2 || hour > 24 {
		return Figure{}, false
	}
	if next := ts.At(end + 1); ts.Is(end, ":") && next.Kind == lex.Digits && len(next.Lower) == 2 && !next.Spaced {
		minute, end = small(next, 2), end+2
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
