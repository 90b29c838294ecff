package figure

import (
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

type unit struct {
	name string
	kind Kind
}

// Each line gives a unit's canonical name and then its spellings.
const (
	currencySigns = `USD: $, us$, usd, u.s.$
		EUR: €, eur
		GBP: £, gbp
		CNY: rmb, cny, 人民币
		JPY: jpy
		¥: ¥
		INR: ₹, inr, rs, rs.
		KRW: ₩, krw
		RUB: ₽
		CHF: chf
		AUD: a$, au$, aud
		CAD: c$, ca$, cad
		NZD: nz$, nzd
		SGD: s$, sgd
		BRL: r$, brl
		HKD: hk$, hkd, 港币
		TWD: nt$, twd, 新台币, 新臺幣, 台币`
	currencyWords = `USD: dollar, dollars, us dollars, u.s. dollars, 美元, 美金
		EUR: euro, euros, 欧元
		GBP: pounds sterling, 英镑
		JPY: yen, 日元, 日圆
		CNY: 元人民币
		TWD: 元新台币
		HKD: 港元, hong kong dollars
		AUD: australian dollars
		CAD: canadian dollars
		CHF: swiss francs
		INR: rupee, rupees
		RUB: ruble, rubles, rouble, roubles, 卢布
		yuan: yuan, 元, 块钱, 圆
		franc: franc, francs, 法郎
		peso: peso, pesos
		cent: cent, cents, ¢
		penny: penny, pence
		shilling: shilling, shillings`
	percentages = `%: %, percent, per cent, per-cent, pct
		‰: ‰, per mille
		percentage point: percentage point, percentage points, 个百分点
		basis point: basis point, basis points, bps, 个基点`
	durations = `nanosecond: ns, nanosecond, nanoseconds
		microsecond: μs, microsecond, microseconds
		millisecond: ms, millisecond, milliseconds, 毫秒
		second: s, sec, secs, second, seconds, 秒, 秒钟
		minute: min, mins, minute, minutes, 分钟
		hour: h, hr, hrs, hour, hours, 小时, 个小时
		day: day, days, calendar day, calendar days, 天, 日
		business day: business day, business days, working day, working days, 个工作日, 工作日
		week: week, weeks, 周, 星期, 个星期
		fortnight: fortnight, fortnights
		month: month, months, calendar month, calendar months, mo, 个月
		year: year, years, yr, yrs, calendar year, calendar years, annum, 年, 岁, 周年
		decade: decade, decades
		century: century, centuries, 世纪, 个世纪`
	measures = `nm: nm, nanometre, nanometres, nanometer, nanometers, 纳米
		μm: μm, micrometres, micrometers, microns, 微米
		mm: mm, millimetre, millimetres, millimeter, millimeters, 毫米
		cm: cm, centimetre, centimetres, centimeter, centimeters, 厘米, 公分
		m: m, metre, metres, meter, meters, 米, 公尺
		km: km, kilometre, kilometres, kilometer, kilometers, 公里, 千米
		in: inch, inches, 英寸
		ft: ft, foot, feet, 英尺
		yd: yd, yard, yards
		mi: mi, mile, miles, 英里
		nmi: nautical mile, nautical miles, 海里
		li: 里
		m²: m2, m², sq m, sqm, square metre, square metres, square meter, square meters, 平方米, 平方公尺
		km²: km2, km², sq km, square kilometre, square kilometres, square kilometer, square kilometers, 平方公里, 平方千米
		ft²: ft2, ft², sq ft, sq. ft, square foot, square feet, square-foot, 平方英尺
		mi²: sq mi, square mile, square miles, 平方英里
		ha: ha, hectare, hectares, 公顷
		acre: acre, acres, 英亩
		mu: 亩
		m³: m3, m³, cubic metre, cubic metres, cubic meter, cubic meters, 立方米
		ft³: cu ft, cubic foot, cubic feet
		ml: ml, millilitre, millilitres, milliliter, milliliters, 毫升
		l: l, litre, litres, liter, liters, 升, 公升
		gal: gal, gallon, gallons, 加仑
		μg: μg, mcg, microgram, micrograms, 微克
		mg: mg, milligram, milligrams, 毫克
		g: g, gram, grams, 克, 公克
		kg: kg, kilo, kilos, kilogram, kilograms, 公斤, 千克
		jin: 斤
		t: tonne, tonnes, metric ton, metric tons, 吨, 公吨
		ton: ton, tons
		oz: oz, ounce, ounces, 盎司
		lb: lb, lbs, 磅
		pound: pound, pounds
		°C: °c, ° celsius, ºc, ℃, degrees celsius, degree celsius, degrees c, degrees centigrade, celsius, 摄氏度
		°F: °f, ºf, ℉, degrees fahrenheit, degree fahrenheit, degrees f, fahrenheit, 华氏度
		°: °, degree, degrees, 度
		K: kelvin
		mph: mph, miles per hour, miles an hour
		km/h: km/h, kph, kilometres per hour, kilometers per hour
		kn: knot, knots
		bit: bit, bits
		B: byte, bytes, 字节
		kB: kb, kilobyte, kilobytes
		MB: mb, megabyte, megabytes
		GB: gb, gigabyte, gigabytes
		TB: tb, terabyte, terabytes
		KiB: kib
		MiB: mib
		GiB: gib
		TiB: tib
		kbit/s: kbps
		Mbit/s: mbps
		Gbit/s: gbps
		Hz: hz, hertz
		kHz: khz, kilohertz
		MHz: mhz, megahertz
		GHz: ghz, gigahertz
		W: w, watt, watts, 瓦
		kW: kw, kilowatt, kilowatts, 千瓦
		MW: mw, megawatt, megawatts, 兆瓦
		GW: gw, gigawatt, gigawatts
		kWh: kwh, kilowatt hours, kilowatt-hours
		MWh: mwh
		V: volt, volts, 伏
		kV: kv
		A: amp, amps, amperes
		mAh: mah
		hp: hp, horsepower
		Pa: pa, pascals
		kPa: kpa
		MPa: mpa
		psi: psi
		dB: db, decibels
		ppm: ppm
		rpm: rpm
		kcal: kcal, calories
		×: times, ×, fold, 倍
		折: 折`
)

type vocabulary struct {
	before, after lex.Phrases[unit] // units by the side of the numeral that they stand on
	opens         lex.Phrases[bool] // the words, other than numerals, that can open a figure
	idioms        lex.Phrases[bool]
}

var known = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{}
	add := func(to *lex.Phrases[unit], kind Kind, table string) {
		for line := range strings.Lines(table) {
			name, spellings, _ := strings.Cut(strings.TrimSpace(line), ": ")
			to.Add(spellings, unit{name, kind})
			if to == &v.before {
				v.opens.Add(spellings, true)
			}
		}
	}
	add(&v.before, Amount, currencySigns)
	add(&v.after, Amount, currencySigns+"\n"+currencyWords)
	add(&v.after, Percentage, percentages)
	add(&v.after, Duration, durations)
	add(&v.after, Number, measures)
	for word := range lex.Set(lex.Cardinals, lex.Ordinals, lex.Months, lex.AbbreviatedMonths, lex.HanDigits) {
		v.opens.Add(word, true)
	}
	v.opens.Add("at first, -, ., minus, negative, net, ad, twice, thrice, half, hundred, thousand, million, dozen, ½, ¼, ¾, 十, 拾, 百, 千, 万, 第, 半, 负, 公元", true)
	for _, w := range strings.Fields("hundred thousand million billion trillion dozen third quarter fifth tenth year month week day decade century minute") {
		v.opens.Add("a "+w, true)
	}
	v.opens.Add("an hour", true)
	v.idioms.Add(`at first, first of all, third party, third parties, third-party, one another, one by one, one of, half-,
		万一, 一一, 十分, 十足, 一度, 再三, 三三两两, 千千万万, 千方百计, 一五一十, 十全十美, 七上八下, 五花八门, 四面八方, 一日千里,
		一天到晚, 第三方, 万岁, 百姓, 一百八十度, 三番五次, 千里迢迢, 千军万马, 两全其美, 半天`, true)
	v.idioms.Add("十分钟, 十分之", false)
	return v
})

// UnitAt returns the canonical name and the length in tokens of the unit at ts[i], or a length of 0.
func UnitAt(ts lex.Tokens, i int) (name string, kind Kind, length int) {
	if strings.EqualFold(ts.At(i).Raw, "of") {
		return "", Number, 0 // ºF folds to the same letters
	}
	u, n := known().after.Match(ts, i)
	return u.name, u.kind, n
}
