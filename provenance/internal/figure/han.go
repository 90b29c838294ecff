package figure

import (
	"math/big"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

var (
	// counters are the measure words that show a numeral to be counting.
	counters = lex.Set(`个 名 人 位 次 件 条 家 座 所 张 本 部 台 辆 架 艘 种 类 项 层 章 节 届 场 只 匹 头 篇 首 间 份 箱 批 款 级 期
		枚 颗 套 组 支 户 口 卷 册 集 页 号 路 员 骑 余 多 班 轮`)
	// beforeIdiom are the characters that make a word with a 一 after them.
	beforeIdiom = lex.Set("统 唯 同 每 这 那 万 某 哪 单 之 专 逐 不 有 另 任 如")
)

const longestHanNumber = 24

// readHan reads 三十五, 一九八七, 三点五亿 and, with digits, 1亿2000万.
func readHan(ts lex.Tokens, i int) (numeral, bool) {
	var (
		total, section = new(big.Rat), new(big.Rat)
		digit          *big.Rat // waits for its scale
		last           int64    // the scale before digit
		n              = numeral{end: i}
	)
	if v, end := ts.HanSerial(i); end-i >= 3 {
		return numeral{value: whole(v), end: end}, true
	}
scan:
	for ; n.end < i+longestHanNumber; n.end++ {
		t := ts.At(n.end)
		d, isDigit := lex.HanDigit(t.Lower)
		scale := int64(lex.HanScale(t.Lower))
		if _, _, length := UnitAt(ts, n.end); length > 1 && n.end > i {
			break // the 千 of 千米
		}
		switch {
		case isDigit && d == 0 && n.end > i:
			last = 0
		case isDigit && digit == nil:
			digit = whole(int64(d))
		case t.Kind == lex.Digits && digit == nil && (n.end == i || !t.Spaced) && decimal(t.Lower) != nil:
			digit, last = decimal(t.Lower), 0
		case t.Lower == "点" && n.end > i && ts[i].Kind == lex.Han:
			v, end := ts.HanSerial(n.end + 1)
			if end == n.end+1 || ts.Is(end, "十", "分") {
				break scan
			}
			fraction := whole(v)
			for range end - n.end - 1 {
				fraction.Quo(fraction, whole(10))
			}
			digit, last, n.end = sum(digit, fraction), 0, end-1
		case scale >= 1e4:
			section = sum(section, digit)
			if n.end == i {
				section = whole(1)
			}
			if scale == 1e8 {
				section, total = sum(section, total), nil
			}
			total, section, digit, last = sum(total, times(section, scale)), new(big.Rat), nil, scale
		case scale > 0:
			if digit == nil {
				digit = whole(1)
			}
			section, digit, last = sum(section, times(digit, scale)), nil, scale
		default:
			break scan
		}
	}
	if digit != nil && last >= 100 {
		digit = times(digit, last/10) // 三万五 is 35,000
	}
	if digit == nil && last >= 1e4 {
		n.scale = last
	}
	n.value = sum(sum(total, section), digit)
	n.weak = n.end == i+1 && ts.Is(i, "一", "百", "千", "万")
	return n, n.end > i
}

// sum adds two values, taking nil for 0.
func sum(a, b *big.Rat) *big.Rat {
	total := new(big.Rat)
	for _, v := range []*big.Rat{a, b} {
		if v != nil {
			total.Add(total, v)
		}
	}
	return total
}

// hanForms reads the figures whose wording surrounds the numeral: 百分之三, 三分之一, 第五, 三成, 一半, 半年.
func hanForms(ts lex.Tokens, i int) (Figure, bool) {
	f := Figure{Extent: Extent{i, i}}
	if ts.Is(i, "半") {
		name, kind, length := UnitAt(ts, i+1)
		f.To, f.Value, f.Unit, f.Kind = i+1+length, "0.5", name, kind
		return f, kind == Duration
	}
	if ts.Is(i, "第") {
		n, ok := readNumeral(ts, i+1, false)
		if !ok || n.value == nil {
			return f, false
		}
		f.To, f.Value = n.end, "#"+canonical(n.value)
		return f, true
	}
	n, ok := readHan(ts, i)
	switch {
	case !ok || n.value.Sign() == 0:
	case ts.Is(n.end, "分") && ts.Is(n.end+1, "之"):
		above, ok := readNumeral(ts, n.end+2, false)
		if !ok || above.value == nil {
			break
		}
		f.To, f.Value = above.end, canonical(new(big.Rat).Quo(above.value, n.value))
		if canonical(n.value) == "100" {
			f.Kind, f.Unit, f.Value = Percentage, "%", canonical(above.value)
		}
	case ts.Is(n.end, "成") && n.end == i+1 && ts[i].Kind == lex.Han && !ts.Is(n.end+1, "不", "为", "立", "员", "功"):
		f.To, f.Kind, f.Unit, f.Value = n.end+1, Percentage, "%", canonical(times(n.value, 10))
	case ts.Is(i, "一") && ts.Is(i+1, "半"):
		f.To, f.Value = i+2, "0.5"
	}
	return f, f.To > i
}

// counts reports whether a numeral in characters, with its unit if any, is a
// figure and not part of a word or a name.
func counts(ts lex.Tokens, f *Figure) bool {
	one := f.Numeral.To-f.Numeral.From == 1
	if one && f.Weak && beforeIdiom[ts.At(f.From-1).Lower] {
		return false
	}
	if f.Unit != "" {
		f.Weak = f.Weak && (!ts.Is(f.Numeral.From, "一") || ts.Is(f.Numeral.To, "日", "度", "周"))
		return true
	}
	if counters[ts.At(f.To).Lower] {
		return true
	}
	return !one && !ts.Is(f.Numeral.From, "千", "万", "百")
}
