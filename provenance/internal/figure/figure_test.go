package figure

import (
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// The values and units of figures are tested through provenance.Figures. These tests cover what that leaves out.

func find(text string) []Figure { return Append(nil, lex.Append(nil, text)) }

func TestMarks(t *testing.T) {
	for text, want := range map[string]string{
		"12 trucks":           "12",
		"see Section 5":       "5 label",
		"it has one door":     "1 weak",
		"a 30-day period":     "30 inflected",
		"10 to 20 days":       "10 low inflected; 20 high",
		"10 or 20 days":       "10 inflected; 20",
		"from 2004–06":        "2004 low; 2006 high inflected",
		"on March 5, 1200 km": "--03-05; 1200",
		"1990年代":              "1990s",
		"which one he meant":  "",
	} {
		var got []string
		for _, f := range find(text) {
			s := f.Value + [...]string{Low: " low", High: " high"}[f.Range]
			for i, marked := range []bool{f.Label, f.Weak, f.Inflected} {
				if marked {
					s += [...]string{" label", " weak", " inflected"}[i]
				}
			}
			got = append(got, s)
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestComparisons(t *testing.T) {
	for _, c := range []struct {
		a, b                    string
		bears, equivalent, like bool
	}{
		{"$1.25 million", "USD 1,250,000", true, true, true},
		{"$5", "€5", false, false, true},
		{"5%", "5 days", false, false, false},
		{"two weeks", "14 days", false, true, true},
		{"15 March 2024", "March 2024", true, true, true},
		{"March 2024", "15 March 2024", false, true, true},
		{"in 1994", "the 1990s", true, true, true},
		{"03/04/2024", "3 April 2024", false, false, true},
		{"4 March 2024", "03/04/2024", false, false, true},
		{"the third", "three", false, false, false},
	} {
		a, b := &find(c.a)[0], &find(c.b)[0]
		if a.Bears(b) != c.bears || a.Equivalent(b) != c.equivalent || a.Like(b) != c.like {
			t.Errorf("%q and %q: bears %t, equivalent %t, like %t", c.a, c.b, a.Bears(b), a.Equivalent(b), a.Like(b))
		}
	}
}
