package figure

import (
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// numeral is a value without its unit.
type numeral struct {
	value   *big.Rat // nil when the digits are no number, as in 1.10.2
	end     int      // the token after it
	scale   int64    // the "million" that it ends in, or 0
	ordinal bool
	weak    bool
}

var (
	scales = map[string]int64{
		"dozen": 12, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "millions": 1e6, "mn": 1e6, "crore": 1e7,
		"billion": 1e9, "billions": 1e9, "bn": 1e9, "trillion": 1e12,
	}
	// moneyScales are scales only after a currency sign: 5m is otherwise metres.
	moneyScales = map[string]int64{"k": 1e3, "m": 1e6, "mm": 1e6, "b": 1e9}
)

func whole(n int64) *big.Rat { return new(big.Rat).SetInt64(n) }

func times(v *big.Rat, n int64) *big.Rat { return new(big.Rat).Mul(v, whole(n)) }

func canonical(v *big.Rat) string {
	if places, exact := v.FloatPrec(); exact {
		return v.FloatString(places)
	}
	return v.RatString()
}

const longestNumber = 40

// decimal reads 1250, 1,250.5, 12,50,000, 1.250,50 and 3,5. It returns nil for anything else.
func decimal(s string) *big.Rat {
	if len(s) > longestNumber {
		return nil
	}
	comma, point := strings.LastIndexByte(s, ','), strings.LastIndexByte(s, '.')
	switch {
	case comma < 0:
	case point >= 0 && comma > point:
		s = strings.Replace(strings.ReplaceAll(s, ".", ""), ",", ".", 1)
	case point > comma && point-comma == 4, point < 0 && len(s)-comma == 4 && s[0] != '0':
		s = strings.ReplaceAll(s, ",", "")
	default:
		s = strings.Replace(s, ",", ".", 1)
	}
	v, _ := new(big.Rat).SetString(s)
	return v
}

func readNumeral(ts lex.Tokens, i int, money bool) (numeral, bool) {
	switch t := ts.At(i); {
	case t.Kind == lex.Digits:
		return readDigits(ts, i, money), true
	case t.Kind == lex.Han:
		return readHan(ts, i)
	case t.Kind == lex.Letters:
		return readWords(ts, i)
	case t.Lower == "." && (t.Spaced || money || i == 0 || opensNumber(ts[i-1])) && ts.At(i+1).Kind == lex.Digits && !ts[i+1].Spaced:
		v := decimal("0." + ts[i+1].Lower)
		return numeral{value: v, end: i + 2}, v != nil
	}
	v := vulgar(ts.At(i))
	return numeral{value: v, end: i + 1}, v != nil
}

// opensNumber reports whether a point straight after a token is a decimal point, as in "~.9" and "(.5)", and not a full stop.
func opensNumber(t lex.Token) bool {
	r, _ := utf8.DecodeRuneInString(t.Raw)
	return unicode.In(r, unicode.Sm, unicode.Ps, unicode.Pd, unicode.Pi)
}

// vulgar reads a fraction that is one character, such as ½.
func vulgar(t lex.Token) *big.Rat {
	if t.Kind != lex.Mark || len(t.Lower) != 3 || t.Lower[1] != '/' {
		return nil
	}
	v, _ := new(big.Rat).SetString(t.Lower)
	return v
}

func readDigits(ts lex.Tokens, i int, money bool) numeral {
	n := numeral{value: decimal(ts[i].Lower), end: i + 1}
	next := ts.At(n.end)
	switch {
	case n.value == nil:
		return n
	case !next.Spaced && ts.Is(n.end, "st", "nd", "rd", "th"):
		n.ordinal, n.end = true, n.end+1
		return n
	case next.Kind == lex.Han:
		if han, ok := readHan(ts, i); ok {
			return han
		}
	case vulgar(next) != nil:
		n.value, n.end = n.value.Add(n.value, vulgar(next)), n.end+1
	case next.Lower == "/" && !next.Spaced && len(ts[i].Lower) == 1 && !ts.Is(i+3, "/"):
		if below := ts.At(i + 2).Int(2); below > ts[i].Int(1) {
			n.value, n.end = n.value.Quo(n.value, whole(int64(below))), i+3
		}
	}
	for range 2 {
		at := ts.SkipHyphen(n.end)
		scale := scales[ts.At(at).Lower]
		if scale == 0 && (money || ts.At(at).Raw == "k" && !ts[at].Spaced) {
			scale = moneyScales[ts.At(at).Lower]
		}
		if scale == 0 {
			break
		}
		n.value, n.scale, n.end = times(n.value, scale), scale, at+1
	}
	return n
}

// denominator reads the "thirds" of "two thirds".
func denominator(word string) int64 {
	switch word = strings.TrimSuffix(word, "s"); word {
	case "half":
		return 2
	case "quarter":
		return 4
	case "first", "second":
		return 0
	}
	return int64(lex.Ordinal(word))
}

func readWords(ts lex.Tokens, i int) (numeral, bool) {
	if ts.Is(i, "half") {
		n := numeral{value: big.NewRat(1, 2), end: i + 1, weak: true}
		if ts.Is(i+1, "a", "an") {
			n.end++
			if scale := scales[ts.At(n.end).Lower]; scale > 0 {
				return numeral{value: times(n.value, scale), end: n.end + 1}, true
			}
		}
		return n, true
	}
	small, end, ordinal := ts.BelowHundred(i)
	value := int64(small)
	article := ts.Is(i, "a", "an")
	switch {
	case ordinal:
		return numeral{value: whole(value), end: end, ordinal: true}, true
	case article:
		value, end = 1, i+1
	case end == i && scales[ts[i].Lower] > 0 && !strings.HasSuffix(ts[i].Lower, "s"):
		return numeral{value: whole(scales[ts[i].Lower]), end: i + 1, weak: true}, true
	case end == i:
		return numeral{}, false
	}
	at := ts.SkipHyphen(end)
	if below := denominator(ts.At(at).Lower); below > value && (value == 1 || strings.HasSuffix(ts[at].Lower, "s") || at > end) {
		return numeral{value: big.NewRat(value, below), end: at + 1}, !article || ts.Is(at+1, "of")
	}
	n := numeral{value: whole(value), end: end}
	n.readFraction(ts)
	n.readScales(ts)
	n.weak = n.end == i+1 && value == 1
	return n, true
}

// readFraction extends n over "and a half" or "point five".
func (n *numeral) readFraction(ts lex.Tokens) {
	if ts.Is(n.end, "and") && ts.Is(n.end+1, "a") && ts.Is(n.end+2, "half") {
		n.value, n.end = n.value.Add(n.value, big.NewRat(1, 2)), n.end+3
	} else if ts.Is(n.end, "point") {
		for at, place := n.end+1, int64(10); place <= 1e6; at, place = at+1, place*10 {
			digit, ok := lex.Cardinal(ts.At(at).Lower)
			if !ok || digit > 9 {
				break
			}
			n.value, n.end = n.value.Add(n.value, big.NewRat(int64(digit), place)), at+1
		}
	}
}

// readScales extends n over "hundred and five thousand".
func (n *numeral) readScales(ts lex.Tokens) {
	total, group := new(big.Rat), n.value
	for range 8 {
		at := ts.SkipHyphen(n.end)
		word, ranks := strings.CutSuffix(ts.At(at).Lower, "th") // "three hundredth"; "one hundredth of" is a fraction
		scale := scales[word]
		if scale == 0 || ranks && ts.Is(at+1, "of") {
			break
		}
		if group, n.end, n.ordinal = times(group, scale), at+1, ranks; ranks {
			break
		}
		if scale >= 1000 {
			total, group, n.scale = total.Add(total, group), new(big.Rat), scale
		}
		at = n.end
		if ts.Is(at, "and") {
			at++
		}
		rest, end, ordinal := ts.BelowHundred(at)
		// In "two hundred and three hundred" a second number starts after the "and".
		if end == at || ordinal && at == n.end || scales[ts.At(end).Lower] == scale {
			continue
		}
		if group, n.end, n.scale, n.ordinal = group.Add(group, whole(int64(rest))), end, 0, ordinal; ordinal {
			break
		}
	}
	n.value = total.Add(total, group)
}
