package figure

import (
	"math/big"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

var (
	// labels are the words whose number names one of a series.
	labels = lex.Set(lex.Labels, `sections paragraph page pages p pp fig phase stage vol act scene line row room floor level
		tier grade type class no # § season episode round week day rule option route group`)
	// beforePronoun and afterPronoun are the neighbours that show "one" to be a pronoun.
	beforePronoun = lex.Set(lex.Quantifiers, "a the this that which little old young other loved new")
	afterPronoun  = lex.Set(lex.ShortPrepositions, lex.Conjunctions, lex.Subjects, lex.Auxiliaries, "who whom which that as if knows says sees never '")
	// beforeSpan are the words after which "a year" or "one day" is a length of time.
	beforeSpan = lex.Set("within for after in of than about over least most to takes took lasts lasted is only every")
)

// Append adds the figures in ts to found, in order.
func Append(found []Figure, ts lex.Tokens) []Figure {
	v, first := known(), len(found)
	var previous numeral
	for i := 0; i < len(ts); i++ {
		if ts[i].Kind != lex.Digits {
			if _, n := v.opens.Match(ts, i); n == 0 {
				continue
			}
			if idiom, n := v.idioms.Match(ts, i); idiom {
				i += n - 1
				continue
			}
		}
		f, n, ok := read(ts, i)
		if !ok || f.To <= i {
			continue
		}
		if len(found) > first {
			join(ts, &found[len(found)-1], &f, previous, n)
		}
		found, previous, i = append(found, f), n, f.To-1
	}
	return found
}

func read(ts lex.Tokens, i int) (Figure, numeral, bool) {
	f, ok := readDate(ts, i)
	if !ok && (ts[i].Kind == lex.Han || ts.At(i+1).Kind == lex.Han) {
		f, ok = hanForms(ts, i)
	}
	if !ok && ts.Is(i, "twice", "thrice") {
		f, ok = Figure{Extent: Extent{i, i + 1}, Value: "2", Unit: "×"}, true
		if ts.Is(i, "thrice") {
			f.Value = "3"
		}
	}
	if !ok {
		return readQuantity(ts, i)
	}
	f.Core, f.Numeral = f.Extent, f.Extent
	return f, numeral{}, true
}

// signAt returns the length of the minus sign or word at ts[i].
func signAt(ts lex.Tokens, i int) int {
	before := ts.At(i - 1)
	switch {
	case ts.Is(i, "minus", "negative") && before.Kind != lex.Digits, ts.Is(i, "负"):
		return 1
	case ts.Is(i, "零") && ts.Is(i+1, "下"):
		return 2
	case !ts.Is(i, "-") || ts.At(i+1).Spaced || ts.At(i+1).Kind == lex.Letters || ts.At(i+1).Kind == lex.Han || before.Kind == lex.Digits:
		return 0
	case ts[i].Spaced && before.Lower != "-", ts.Is(i-1, "(", "=", "|", ",", ":", "[", "$", "€", "£", "为", "至", "到", "是", "于", "在", "达"):
		return 1
	}
	return 0
}

// readQuantity reads a sign, a currency, a numeral, a unit and a period, of which only the numeral must be there.
func readQuantity(ts lex.Tokens, i int) (Figure, numeral, bool) {
	f := Figure{Extent: Extent{From: i}}
	sign := signAt(ts, i)
	currency, length := known().before.Match(ts, i+sign)
	if length == 2 && ts[i+sign].Kind == lex.Letters && ts[i+sign+1].Spaced && ts[i+sign].Lower == "a" { // "a $5 fee" is not in A$
		return f, numeral{}, false
	}
	at := i + sign + length
	f.Kind, f.Unit, f.Numeral.From = currency.kind, currency.name, at
	if length == 0 {
		f.Numeral.From = i
	} else if sign == 0 {
		sign = signAt(ts, at)
		at += sign
	}
	net := ts.Is(at, "net")
	if net {
		at = ts.SkipHyphen(at + 1)
		f.Numeral.From = at
	}
	n, ok := readNumeral(ts, at, length > 0)
	if !ok {
		return f, n, false
	}
	f.To, f.Weak, f.Value = n.end, n.weak, ts[at].Lower
	if n.value != nil {
		if sign > 0 {
			n.value.Neg(n.value)
		}
		f.Value = canonical(n.value)
		f.To = skipRepeat(ts, f.To, n.value)
	}
	f.Numeral.To = f.To
	if ts[at].Kind == lex.Digits && length == 0 && isVersion(ts, at, n) {
		f.Kind, f.Value, f.Core = Version, ts[at].Lower, f.Extent
		return f, n, true
	}
	if n.ordinal {
		f.Value = "#" + f.Value
	}
	f.readUnit(ts)
	switch {
	case net && f.Unit != "" && f.Kind != Duration, net && (n.value == nil || len(f.Value) > 3):
		return f, n, false
	case net:
		f.Kind, f.Unit, f.Inflected = Duration, "day", true
	case f.Unit == "" && (ts.Is(i-1, "aged", "age") || ts.Is(i-2, "age") && ts.Is(i-1, "of")):
		f.Kind, f.Unit, f.Inflected = Duration, "year", true
	}
	f.Core = f.Extent
	f.readPeriod(ts)
	return f, n, f.settle(ts, at)
}

// skipRepeat passes over the "(30)" of "thirty (30) days".
func skipRepeat(ts lex.Tokens, i int, value *big.Rat) int {
	if ts.Is(i, "(") {
		if n, ok := readNumeral(ts, i+1, false); ok && n.value != nil && n.value.Cmp(value) == 0 && ts.Is(n.end, ")") {
			return n.end + 1
		}
	}
	return i
}

func isVersion(ts lex.Tokens, i int, n numeral) bool {
	points := strings.Count(ts[i].Lower, ".")
	if n.end > i+1 || labels[ts.At(i-1).Lower] {
		return false
	}
	if points > 1 && n.value == nil || ts.Is(i-1, "version", "versions", "v", "本") && (points > 0 || ts[i-1].Kind == lex.Letters) {
		return true
	}
	// The trailing zero of "Python 3.10" matters.
	_, _, unit := UnitAt(ts, i+1)
	return points == 1 && unit == 0 && (ts.At(i-1).Capital && (i > 1 || !opensSentence[ts[0].Lower]) || ts.Is(i-1, "go", "release"))
}

// opensSentence are words whose capital, at the start of a sentence, does not make the number after them part of a name.
var opensSentence = lex.Set(lex.Articles, lex.Prepositions, lex.Conjunctions, lex.ThirdPossessives,
	"these those some another all only nearly almost approximately roughly since after before until")

func (f *Figure) readUnit(ts lex.Tokens) {
	at := ts.SkipHyphen(f.To)
	if ts.Is(at, "多", "余") {
		at++
	}
	name, kind, length := UnitAt(ts, at)
	if whole, _, _ := strings.Cut(f.Value, "."); ts.At(at).Raw == "p" && !ts[at].Spaced && f.Unit == "" && (len(whole) < 3 || len(whole) == 3 && whole[0] == '1') {
		name, kind, length = "penny", Amount, 1 // but 720p is a picture's size
	}
	switch t := ts.At(at); {
	case length == 0:
		return
	case kind == Amount && ts.At(at+length).Kind == lex.Digits && t.Kind != lex.Han:
		return // the sign of the next amount
	case f.Ordinal() && name != "century":
		return
	case f.Ordinal(), t.Lower == "世":
		f.Kind, f.Unit, f.Value = Date, name, "#"+strings.TrimPrefix(f.Value, "#")
	case f.Unit == "":
		f.Kind, f.Unit = kind, name
	case kind != Amount:
		return
	case f.Unit == "USD" && name != "yuan":
		f.Unit = name // "$5 CAD"
	}
	f.Inflected = at > f.To && ts.Is(f.To, "-") || ts.Is(at+length, "'")
	f.To = at + length
}

func (f *Figure) readPeriod(ts lex.Tokens) {
	if !ts.Is(f.To, "per", "/", "a", "an", "each", "every") {
		return
	}
	name, kind, length := UnitAt(ts, f.To+1)
	if length > 0 && (kind == Duration && !ts.Is(f.To+1+length, "later", "earlier", "ago", "after", "before") || ts.Is(f.To, "per", "/")) {
		f.Per, f.To = name, f.To+1+length
	}
}

// settle decides from its neighbours whether the numeral at ts[at] is a figure, a year or a label.
func (f *Figure) settle(ts lex.Tokens, at int) bool {
	before, after := ts.At(f.From-1), ts.At(f.To)
	switch t := ts[at]; {
	case t.Kind == lex.Han:
		return counts(ts, f)
	case ts.Is(at, "a", "an") && f.Weak:
		return f.Kind == Duration && beforeSpan[before.Lower]
	case t.Lower == "one" && f.Weak && f.Unit != "":
		f.Weak = f.Unit == "day" && !beforeSpan[before.Lower]
	case t.Lower == "one" && f.Weak:
		return !beforePronoun[before.Lower] && after.Kind == lex.Letters && !afterPronoun[after.Lower] || labels[before.Lower]
	case t.Lower == "half":
		f.Weak = f.Weak && f.Unit == "" && !ts.Is(f.To, "of", "the")
	case t.Lower == "second" && ts.Is(at-1, "per", "a") && after.Kind != lex.Letters:
		return false
	case t.Kind != lex.Digits || f.Unit != "" || f.Ordinal() || f.To > f.From+1:
	case t.Int(4) >= 1000 && t.Int(4) < 2200 && !countsPlural(ts, at):
		f.setDate(t.Int(4), 0, 0)
	default:
		enumerates := f.From <= 1 && before.Kind == lex.Mark && (ts.Is(f.To, ".", ")") || after.Capital && strings.Contains(t.Lower, "."))
		enumerates = enumerates || before.Lower == "(" && after.Lower == ")" && len(t.Lower) <= 2
		named := before.Capital && (at > 1 || !opensSentence[before.Lower]) && (after.Kind != lex.Letters || !countsPlural(ts, at))
		f.Label = enumerates || named || labels[before.Lower] || before.Lower == "." && labels[ts.At(at-2).Lower]
	}
	return true
}

var beforeYear = lex.Set(lex.ThirdPossessives, "in since until the")

// countsPlural tells "1250 loads" from "the 2010 elections".
func countsPlural(ts lex.Tokens, i int) bool {
	next := ts.At(i + 1)
	plural := next.Lower == "people" || next.Lower == "men" || len(next.Lower) > 3 && strings.HasSuffix(next.Lower, "s") && next.Stem != next.Lower
	return plural && !next.Capital && !beforeYear[ts.At(i-1).Lower]
}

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
