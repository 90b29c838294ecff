package lex

import (
	"slices"
	"strings"
)

// Number words, in order of value. A slash parts the spellings of one.
const (
	Cardinals = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
		seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety`
	Ordinals = `first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth
		sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth`
	HanDigits = "零/〇 一/壹 二/两/贰 三/叁 四/肆 五/伍 六 七/柒 八/捌 九/玖"
)

var (
	cardinals, ordinals, hanDigits = numbered(Cardinals, 0), numbered(Ordinals, 1), numbered(HanDigits, 0)

	hanScales = map[string]int{"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1e3, "仟": 1e3, "万": 1e4, "亿": 1e8}
)

var months = func() map[string]int {
	numbers := numbered(Months, 1)
	for short := range Set(AbbreviatedMonths) {
		numbers[short] = 1 + slices.IndexFunc(strings.Fields(Months), func(name string) bool { return strings.HasPrefix(name, short) })
	}
	return numbers
}()

// numbered counts the words of a list from first: by ones up to twenty, and then by tens.
func numbered(list string, first int) map[string]int {
	values, n := map[string]int{}, first
	for spellings := range strings.FieldsSeq(list) {
		for word := range Set(spellings) {
			values[word] = n
		}
		if n++; n > 20 {
			n += 9
		}
	}
	return values
}

// Cardinal returns the value of a lower-case word such as "seven" or "forty".
func Cardinal(word string) (value int, ok bool) {
	value, ok = cardinals[word]
	return value, ok
}

// Ordinal returns the value of a lower-case word such as "seventh", or 0.
func Ordinal(word string) int { return ordinals[word] }

// Month returns the number of a month's lower-case name or its abbreviation, or 0.
func Month(word string) int { return months[word] }

// HanDigit returns the value of a folded character from 零 to 九.
func HanDigit(char string) (value int, ok bool) {
	value, ok = hanDigits[char]
	return value, ok
}

// HanScale returns the value of a folded character such as 十 or 万, or 0.
func HanScale(char string) int { return hanScales[char] }

// Roman returns the value of a Roman numeral that is all in one case, or 0. It leaves out D and M,
// with which "mix" and "DC" would be numerals.
func Roman(word string) (value int) {
	const longest = len("LXXXVIII")
	letters := "ivxlc"
	if word < "a" {
		letters = "IVXLC"
	}
	if len(word) > longest || strings.Trim(word, letters) != "" {
		return 0
	}
	last := 0
	for _, letter := range word {
		n := [...]int{1, 5, 10, 50, 100}[strings.IndexRune(letters, letter)]
		if value += n; last < n {
			value -= 2 * last
		}
		last = n
	}
	return value
}

// Int returns the value of a token of at most so many digits, or 0.
func (t Token) Int(digits int) (value int) {
	if t.Kind != Digits || len(t.Lower) > digits {
		return 0
	}
	for _, c := range []byte(t.Lower) {
		if c < '0' || c > '9' {
			return 0
		}
		value = value*10 + int(c-'0')
	}
	return value
}

// SkipHyphen returns i, or i+1 if token i is a hyphen with no space before it.
func (ts Tokens) SkipHyphen(i int) int {
	if ts.Is(i, "-") && !ts[i].Spaced {
		return i + 1
	}
	return i
}

// BelowHundred reads "seven", "twenty-one" or "twenty-first" at token i. If there is none, end is i.
func (ts Tokens) BelowHundred(i int) (value, end int, ordinal bool) {
	if n := ordinals[ts.At(i).Lower]; n > 0 {
		return n, i + 1, true
	}
	n, ok := cardinals[ts.At(i).Lower]
	if !ok {
		return 0, i, false
	}
	if n >= 20 {
		at := ts.SkipHyphen(i + 1)
		if ones := cardinals[ts.At(at).Lower]; ones > 0 && ones < 10 {
			return n + ones, at + 1, false
		}
		// Without a hyphen, "thirty second" is more likely a duration.
		if ones := ordinals[ts.At(at).Lower]; ones > 0 && ones < 10 && (ones != 2 || at > i+1) {
			return n + ones, at + 1, true
		}
	}
	return n, i + 1, false
}

// HanSerial reads a numeral that is spelled digit by digit, as 一九八七 is. If there is none, end is i.
func (ts Tokens) HanSerial(i int) (value int64, end int) {
	for end = i; end < i+12; end++ {
		digit, ok := hanDigits[ts.At(end).Lower]
		if !ok {
			break
		}
		value = value*10 + int64(digit)
	}
	return value, end
}
