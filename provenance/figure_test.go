package provenance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance"
)

func TestFigures(t *testing.T) {
	kinds := map[provenance.FigureKind]string{
		provenance.Number: "number", provenance.Amount: "amount", provenance.Percentage: "percentage",
		provenance.Duration: "duration", provenance.Version: "version", provenance.Date: "date",
	}
	for _, c := range [][2]string{
		{"due net 30.", "net 30=duration 30 day"},
		{"within\r\n10\r\ndays", "10\r\ndays=duration 10 day"},
		{"a 30-day period", "30-day=duration 30 day"},
		{"thirty (30) business days", "thirty (30) business days=duration 30 business day"},
		{"capped at $1,250,000 per year", "$1,250,000 per year=amount 1250000 USD/year"},
		{"US$1.25 million, €5bn or £3k", "US$1.25 million=amount 1250000 USD; €5bn=amount 5000000000 EUR; £3k=amount 3000 GBP"},
		{"1.250,50 euros", "1.250,50 euros=amount 1250.5 EUR"},
		{".5% or ~.9% (.25%)", ".5%=percentage 0.5 %; .9%=percentage 0.9 %; .25%=percentage 0.25 %"},
		{"a $5,000 bonus, or A$20", "$5,000=amount 5000 USD; A$20=amount 20 AUD"},
		{"1.5% a month", "1.5% a month=percentage 1.5 %/month"},
		{"two per cent", "two per cent=percentage 2 %"},
		{"above -5 °C and −3°F", "-5 °C=number -5 °C; −3°F=number -3 °F"},
		{"1,250 square metres or 12 m²", "1,250 square metres=number 1250 m²; 12 m²=number 12 m²"},
		{"a loss of -$40", "-$40=amount -40 USD"},
		{"one hundred and twenty-five men", "one hundred and twenty-five=number 125"},
		{"two million three hundred thousand", "two million three hundred thousand=number 2300000"},
		{"half a million; a dozen eggs", "half a million=number 500000; a dozen=number 12"},
		{"two and a half hours", "two and a half hours=duration 2.5 hour"},
		{"two-thirds, 3/4, 1½ miles", "two-thirds=number 2/3; 3/4=number 0.75; 1½ miles=number 1.5 mi"},
		{"the seven hundred and seventy-seventh lay, or the three hundredth", "seven hundred and seventy-seventh=number #777; three hundredth=number #300"},
		{"two thousand first editions", "two thousand=number 2000; first=number #1"},
		{"the twenty-first and 3rd runs", "twenty-first=number #21; 3rd=number #3"},
		{"10 to 20 days", "10 to 20 days=duration 10..20 day"},
		{"$1–2 million", "$1–2 million=amount 1000000..2000000 USD"},
		{"between 5 and 8%", "5 and 8%=percentage 5..8 %"},
		{"in 1914–18", "1914–18=date 1914..1918"},
		{"15–17 March 2024", "15–17 March 2024=date 2024-03-15..2024-03-17"},
		{"March 15-17, 2024", "March 15-17, 2024=date 2024-03-15..2024-03-17"},
		{"the 15th day of March, 2024", "15th day of March, 2024=date 2024-03-15"},
		{"Mar. 5, 2024 or 2024-03-05", "Mar. 5, 2024=date 2024-03-05; 2024-03-05=date 2024-03-05"},
		{"15.03.2024; 3/15/2024; 03/04/2024", "15.03.2024=date 2024-03-15; 3/15/2024=date 2024-03-15; 03/04/2024=date 03/04/2024"},
		{"in August, and on 4 July", "August=date --08; 4 July=date --07-04"},
		{"the 1990s; 44 BC; the 10th century", "1990s=date 1990s decade; 44 BC=date 44 BC; 10th century=date #10 century"},
		{"1250 loads in 1987", "1250=number 1250; 1987=date 1987"},
		{"at 5:30 p.m.", "5:30 p.m=number 17:30 o'clock"},
		{"version 1.10.2, then Python 3.10", "1.10.2=version 1.10.2; 3.10=version 3.10"},
		{"貨款應在三十天內付清", "三十天=duration 30 day"},
		{"折扣百分之三点五", "百分之三点五=percentage 3.5 %"},
		{"新臺幣500萬元", "新臺幣500萬元=amount 5000000 TWD"},
		{"１亿2000万元", "１亿2000万元=amount 120000000 yuan"},
		{"三万五千人和一百零五匹马", "三万五千=number 35000; 一百零五=number 105"},
		{"二〇二四年六月一日", "二〇二四年六月一日=date 2024-06-01"},
		{"三分之一，第五名，三成，半年，五千米", "三分之一=number 1/3; 第五=number #5; 三成=percentage 30 %; 半年=duration 0.5 year; 五千米=number 5 km"},
		{"one third of it", "one third=number 1/3"},
		{"三四五个", "三四五=number 345"},

		{"No one knew which one he meant. One day, one of them may march.", ""},
		{"At first a third party paid.", ""},
		{"Carton A4, pump MW-2, https://example.com/2024/5[^12]", ""},
		{"他们一起统一了天下，十分高兴，万一失败，一定再三尝试。张三来了。", ""},
		{"", ""},
	} {
		var got []string
		for _, f := range provenance.Figures(c[0]) {
			if c[0][f.Start:f.End] != f.Text {
				t.Errorf("%q: %+v is not a slice of it", c[0], f)
			}
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s=%s %s %s", f.Text, kinds[f.Kind], f.Value, f.Unit)))
		}
		if got := strings.Join(got, "; "); got != c[1] {
			t.Errorf("%q:\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}
