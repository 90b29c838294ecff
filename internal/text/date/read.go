package date

import (
	"iter"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// Match is a date that has been read. It may be one that the calendar lacks, such as 30 February.
type Match struct {
	Date
	End int // the token after it
	// Ambiguous marks a date such as 03/04/2024, whose Month and Day may be the other way round.
	Ambiguous bool
	// guessed marks one such as 03.04.2024, which is read day first by custom. That serves a figure, which is also quoted, but dates no source.
	guessed bool
}

// Reader reads the dates among the tokens of a sentence.
type Reader struct {
	lex.Tokens
	// IsUnit, if set, reports whether a unit starts at token i, so that the number before it is no year.
	IsUnit func(ts lex.Tokens, i int) bool
}

// Mention is a date in a text, in the stored form, and its byte offsets.
type Mention struct {
	Date       string // empty if it can be read in two ways, or is not in the calendar
	Start, End int
}

// Mentions yields the dates in text that give at least a month and a year from 1000 to 2999.
func Mentions(text string) iter.Seq[Mention] {
	return func(yield func(Mention) bool) {
		r := Reader{Tokens: lex.Append(nil, text)}
		for i := 0; i < len(r.Tokens); i++ {
			m, ok := r.Read(i)
			if !ok || m.Month == 0 || m.Year < 1000 || m.Year > 2999 {
				continue
			}
			found := Mention{m.String(), r.At(i).Start, r.At(m.End - 1).End}
			if m.Ambiguous || m.guessed || !Valid(found.Date) {
				found.Date = ""
			}
			if !yield(found) {
				return
			}
			i = m.End - 1
		}
	}
}

// First returns the first of the Mentions in text, or zero.
func First(text string) Mention {
	for m := range Mentions(text) {
		return m
	}
	return Mention{}
}

// Read reads the date that starts at token i. Four digits alone are not taken for one.
func (r Reader) Read(i int) (Match, bool) {
	for _, read := range [...]func(Reader, int) Match{Reader.numeric, Reader.named, Reader.chinese} {
		if m := read(r, i); m.End > i && m.Month <= 12 && m.Day <= 31 {
			return m, true
		}
	}
	return Match{}, false
}

func match(year, month, day, end int) Match { return Match{Date: Date{year, month, day}, End: end} }

// numeric reads 2024-03-15, 2024-03, 15/03/2024, 3/15/2024 and 15.03.2024. With dots, the day comes first if it can.
func (r Reader) numeric(i int) Match {
	if r.At(i).Kind != lex.Digits {
		return Match{}
	}
	parts, end := strings.Split(r.At(i).Lower, "."), i+1
	for len(parts) < 3 && r.Is(end, "-", "/") && !r.At(end).Spaced && r.At(end+1).Kind == lex.Digits && !r.At(end+1).Spaced {
		parts, end = append(parts, r.At(end+1).Lower), end+2
	}
	var n [3]int
	for k, part := range parts[:min(3, len(parts))] {
		if k == 2 && end == i+5 && len(parts[0]) == 4 {
			part, _, _ = strings.Cut(part, ".") // as in the file 2024-03-15.2
		}
		if n[k], _ = strconv.Atoi(part); n[k] <= 0 {
			return Match{}
		}
	}
	dotted := end == i+1
	switch {
	case len(parts) == 2:
		// 2011-12 is a season, and 2004–06 with a dash is a span of years.
		if !dotted && len(parts[0]) == 4 && len(parts[1]) == 2 && n[1] != n[0]%100+1 && r.At(i+1).Raw != "–" {
			return match(n[0], n[1], 0, end)
		}
	case len(parts) != 3:
	case len(parts[0]) == 4:
		return match(n[0], n[1], n[2], end)
	case len(parts[2]) != 4:
	case n[0] > 12 || dotted && n[1] <= 12:
		return Match{Date: Date{n[2], n[1], n[0]}, End: end, guessed: n[0] <= 12 && n[0] != n[1]}
	default:
		return Match{Date: Date{n[2], n[0], n[1]}, End: end, Ambiguous: n[1] <= 12 && n[0] != n[1]}
	}
	return Match{}
}

// beforeMonth are the words after which a month's name alone is a date.
var beforeMonth = lex.Set("in of during until till since by from to through early late mid - last next every each between and before after")

// named reads 15 March 2024, the 15th day of March, March 15, 2024, March 2024 and "in March".
func (r Reader) named(i int) Match {
	day, at := r.Day(i)
	if day > 0 && r.Is(at, "day") {
		at++
	}
	if day > 0 && r.Is(at, "of", "-") {
		at++
	}
	name := r.At(at)
	month, end := lex.Month(name.Lower), at+1
	if month == 0 {
		return Match{}
	}
	if abbreviated := len(name.Lower) <= 4 && !r.Is(at, "may", "june", "july"); abbreviated && r.Is(end, ".") && r.At(end+1).Kind == lex.Digits {
		end++
	}
	if day == 0 {
		next := end
		if r.Is(next, "the") {
			next++
		}
		if d, after := r.Day(next); d > 0 && !r.Is(after, "%", ":") {
			day, end = d, after
		}
	}
	year, end := r.Year(end)
	otherWord := !name.Capital && (len(name.Lower) <= 3 || r.Is(at, "march", "august"))
	if otherWord && year < 1000 || day == 0 && year == 0 && (!beforeMonth[r.At(i-1).Lower] || r.At(end).Capital && !r.Is(end, "i")) {
		return Match{}
	}
	return match(year, month, day, end)
}

// Day reads 15, 15th or "fifteenth" at token i. If there is none, it returns 0 and i.
func (r Reader) Day(i int) (day, end int) {
	day, end = r.At(i).Int(2), i+1
	if value, after, ordinal := r.BelowHundred(i); ordinal {
		day, end = value, after
	} else if r.Is(end, "st", "nd", "rd", "th") {
		end++
	}
	if day == 0 || day > 31 {
		return 0, i
	}
	return day, end
}

// Year reads the year that ends a date, with the comma or "of" before it. If there is none, it returns 0 and i.
func (r Reader) Year(i int) (year, end int) {
	end = i
	if r.Is(end, ",", "of", "-") {
		end++
	}
	year = r.At(end).Int(4)
	if year < 100 || year < 1000 && end > i || r.IsUnit != nil && r.IsUnit(r.Tokens, end+1) {
		return 0, i
	}
	return year, end + 1
}

// chinese reads 2024年6月1日, and any run of its parts that is not a duration as 三年 is.
func (r Reader) chinese(i int) Match {
	if r.At(i).Kind != lex.Han && r.At(i+1).Kind != lex.Han {
		return Match{}
	}
	end := i
	part := func(limit int, suffixes ...string) int {
		n, after := r.chineseNumber(end)
		if n == 0 || n > limit || !r.Is(after, suffixes...) {
			return 0
		}
		end = after + 1
		return n
	}
	year := part(2999, "年")
	_, serial := r.HanSerial(i)
	spelledAsYear := year >= 1000 && r.At(i).Kind == lex.Digits || year > 0 && (serial-i >= 3 || r.Is(i-1, "元") || r.Is(end, "春", "夏", "秋", "冬"))
	month, day := part(12, "月"), 0
	if month > 0 {
		day = part(31, "日", "号")
	} else if !spelledAsYear {
		return Match{}
	}
	return match(year, month, day, end)
}

// chineseNumber reads 2024, 二〇二四 or 二十五: a whole number of up to four digits.
func (r Reader) chineseNumber(i int) (value, end int) {
	if n := r.At(i).Int(4); n > 0 {
		return n, i + 1
	}
	if n, end := r.HanSerial(i); end-i == 3 || end-i == 4 {
		return int(n), end
	}
	waiting := 0 // a digit, for its scale
	for end = i; end < i+len([]rune("一千九百八十七")); end++ {
		if digit, ok := lex.HanDigit(r.At(end).Lower); ok && waiting == 0 {
			waiting = digit
		} else if scale := lex.HanScale(r.At(end).Lower); scale > 0 && scale <= 1000 {
			value, waiting = value+max(waiting, 1)*scale, 0
		} else {
			break
		}
	}
	return value + waiting, end
}
