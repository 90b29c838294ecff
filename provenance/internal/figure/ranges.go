package figure

import "github.com/ibid-wiki/ibid/internal/text/lex"

// join lets two neighbouring figures share what is written once, as in
// "10 to 20 days", "$1–2 million" and "15–17 March", and marks them as a range if they are one.
func join(ts lex.Tokens, a, b *Figure, first, second numeral) {
	gap := b.From - a.To
	dashes := gap == 2 && ts.Is(a.To, "-") && ts.Is(a.To+1, "-", "the")
	worded := ts.Is(a.To, "to", "through", "until") && (gap == 1 || gap == 2 && ts.Is(a.To+1, "the"))
	if gap != 1 && !dashes && !worded || a.Range == High {
		return
	}
	ranged := dashes || worded || ts.Is(a.To, "-", "—", "~", "至", "到") || ts.Is(a.To, "and") && ts.Is(a.From-1, "between")
	if !ranged && !ts.Is(a.To, "and", "or", "或") {
		return
	}
	day := func(f *Figure) int {
		if d, end := dates(ts).Day(f.From); end == f.To {
			return d
		}
		return 0
	}
	switch {
	case b.Day > 0 && a.Kind == Number && day(a) > 0 && day(a) < b.Day:
		a.setDate(b.Year, b.Month, day(a))
		a.Inflected, a.Label = true, false
	case a.Day > 0 && a.Year == 0 && b.Kind == Number && day(b) > a.Day:
		year, end := dates(ts).Year(b.To)
		a.setDate(year, a.Month, a.Day)
		b.setDate(year, a.Month, day(b))
		b.To, b.Core.To, b.Numeral.To, a.Inflected, b.Inflected = end, end, end, true, true
	case a.Kind == Date && b.Kind == Date && a.Year == 0 && a.Month > 0 && a.Month <= b.Month:
		a.setDate(b.Year, a.Month, a.Day)
		a.Inflected = true
	case ranged && a.Year > 0 && a.Month == 0 && b.Kind == Number && b.To == b.From+1 && ts[b.From].Int(2) > a.Year%100:
		b.setDate(a.Year/100*100+ts[b.From].Int(2), 0, 0)
		b.Inflected = true
	case first.value == nil || second.value == nil || a.Ordinal() != b.Ordinal():
	case a.Kind == Date && (b.Unit == "" || b.Numeral.From > b.From || !ranged || first.value.Cmp(second.value) > 0):
	default:
		shareUnit(a, b, first, second, ranged)
	}
	if ranged && a.Like(b) {
		a.Range, b.Range, a.Weak, b.Weak = Low, High, false, false
	}
}

func shareUnit(a, b *Figure, first, second numeral, ranged bool) {
	bare := a.Core.To == a.Numeral.To
	if bare && first.scale == 0 && second.scale > 0 && times(first.value, second.scale).Cmp(second.value) < 0 {
		a.Value, a.Inflected = canonical(times(first.value, second.scale)), true
	}
	switch {
	case a.Unit == "" && b.Unit != "" && (ranged || !a.Label):
		a.Kind, a.Unit, a.Year, a.Inflected, a.Label = b.Kind, b.Unit, 0, true, false
	case ranged && a.Kind == Amount && b.Unit == "":
		b.Kind, b.Unit, b.Year, b.Inflected = a.Kind, a.Unit, 0, true
	}
	if a.Per == "" && a.Unit == b.Unit {
		a.Per = b.Per
	}
}
