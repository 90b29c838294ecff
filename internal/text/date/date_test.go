package date

import (
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

func TestMentions(t *testing.T) {
	for text, want := range map[string]string{
		"on 2024-03-15T10:00, 2024/3/5, 2024-03": "2024-03-15=2024-03-15; 2024/3/5=2024-03-05; 2024-03=2024-03",
		"15/03/2024 or 3/15/2024 or 03/03/2024":  "15/03/2024=2024-03-15; 3/15/2024=2024-03-15; 03/03/2024=2024-03-03",
		"01.02.2024 or 03.15.2024":               "01.02.2024=; 03.15.2024=2024-03-15",
		"01/02/2024 or 30 February 2024":         "01/02/2024=; 30 February 2024=",
		"this 9th day of December, 1996":         "9th day of December, 1996=1996-12-09",
		"the twelfth of June, 1812":              "twelfth of June, 1812=1812-06-12",
		"Sept. 5, 2024 and march 8 , 1971":       "Sept. 5, 2024=2024-09-05; march 8 , 1971=1971-03-08",
		"15-Mar-2024, in July of 2017":           "15-Mar-2024=2024-03-15; July of 2017=2017-07",
		"2024年6月1日10时，二〇二四年十二月二十五號":              "2024年6月1日=2024-06-01; 二〇二四年十二月二十五號=2024-12-25",

		"in 1984, on 4 July, in March":             "",
		"2011-12, 2004–06, 2024-13, 18.3-18.8":     "",
		"they march 20 miles; you may 5; 三年，1.2.3": "",
	} {
		var got []string
		for m := range Mentions(text) {
			got = append(got, text[m.Start:m.End]+"="+m.Date)
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestANumberWithAUnitIsNoYear(t *testing.T) {
	r := Reader{lex.Append(nil, "March 5, 1200 km"), func(ts lex.Tokens, i int) bool { return ts.Is(i, "km") }}
	if m, _ := r.Read(0); m.String() != "--03-05" {
		t.Errorf("got %s, want --03-05", m)
	}
}

func TestValid(t *testing.T) {
	for s, want := range map[string]bool{
		"2024": true, "2024-02": true, "2024-02-29": true,
		"": false, "24": false, "2024-2": false, "2024-13": false, "2023-02-29": false, "2024-02-29T": false,
	} {
		if Valid(s) != want {
			t.Errorf("Valid(%q) = %t", s, !want)
		}
	}
}

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{{"2024", "2024-03", 0}, {"", "2024", 0}, {"2024-02-29", "2024-03", -1}, {"2025", "2024-12-31", 1}} {
		if got := Compare(c.a, c.b); got != c.want {
			t.Errorf("Compare(%q, %q) = %d, want %d", c.a, c.b, got, c.want)
		}
	}
}
