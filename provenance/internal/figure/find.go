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
	u, length := unitAt(ts, at)
	if whole, _, _ := strings.Cut(f.Value, "."); ts.At(at).Raw == "p" && !ts[at].Spaced && f.Unit == "" && (len(whole) < 3 || len(whole) == 3 && whole[0] == '1') {
		u, length = unit{"penny", Amount}, 1 // but 720p is a picture's size
	}
	switch t := ts.At(at); {
	case length == 0:
		return
	case u.kind == Amount && ts.At(at+length).Kind == lex.Digits && t.Kind != lex.Han:
		return // the sign of the next amount
	case f.Ordinal() && u.name != "century":
		return
	case f.Ordinal(), t.Lower == "世":
		f.Kind, f.Unit, f.Value = Date, u.name, "#"+strings.TrimPrefix(f.Value, "#")
	case f.Unit == "":
		f.Kind, f.Unit = u.kind, u.name
	case u.kind != Amount:
		return
	case f.Unit == "USD" && u.name != "yuan":
		f.Unit = u.name // "$5 CAD"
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
