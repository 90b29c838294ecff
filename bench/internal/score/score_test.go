package score

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func near(got, want float64) bool { return math.Abs(got-want) < 5e-4 }

func TestHolds(t *testing.T) {
	for _, c := range []struct {
		text, answer string
		want         bool
	}{
		{"He was born in São\nPaulo.", "sao paulo", true},
		{"She joined Beatles, briefly.", "The Beatles", true},
		{"It had 16,905 residents.", "16905", true},
		{"It had 16,905 residents.", "905", false},
		{"It rose 2.5 metres.", "2", false},
		{"On May 14,2012 it ended.", "2012", true},
		{"It is in Normandy.", "Norman", false},
		{"全長364.6公里，由公司管理。", "全长364.6公里", true},
		{"Vitamin A is needed.", "...", false},
		{"", "x", false},
	} {
		if got := Holds(c.text, c.answer); got != c.want {
			t.Errorf("Holds(%q, %q) = %v", c.text, c.answer, got)
		}
	}
}

func TestBudgetKeepsThreeQuotesAnd700Characters(t *testing.T) {
	if got := Budget([]string{"a\nb", "c", "d", "e"}); got != "a b c d" {
		t.Errorf("got %q", got)
	}
	if got := Budget([]string{strings.Repeat("字", 699), "answer"}); got != strings.Repeat("字", 699)+" " {
		t.Errorf("got %q", got)
	}
}

func TestCovers(t *testing.T) {
	const quote = "one two three four five six seven eight nine ten eleven twelve"
	for passage, want := range map[string]bool{
		"zero " + quote: true, "one two three four five six seven": true, "six seven eight nine ten eleven twelve": true, "five six seven": false,
	} {
		if Covers(passage, quote) != want {
			t.Errorf("Covers(%q) is not %v", passage, want)
		}
	}
}

func TestShortAnswers(t *testing.T) {
	for _, c := range []struct {
		reply string
		exact bool
		f1    float64
	}{{"the Kessock Plant.", true, 1}, {"Kessock", false, 2.0 / 3}, {"plant plant plant", false, 0.4}, {"", false, 0}} {
		answers := []string{"elsewhere", "Kessock plant"}
		if exact, f1 := ExactMatch(c.reply, answers), F1(c.reply, answers); exact != c.exact || !near(f1, c.f1) {
			t.Errorf("%q: exact %v, F1 %v", c.reply, exact, f1)
		}
	}
}

func TestStray(t *testing.T) {
	const source = "Pay $1,250,000 within ten days of 3 March 2024, less 2%."
	for text, want := range map[string][]string{
		"Pay $1.25 million within 10 days.": nil,
		"It fell due in 2024.":              nil,
		"Pay within 10 weeks, less 7%.":     {"10 weeks", "7%"},
		"Pay €1,250,000.":                   {"€1,250,000"},
	} {
		if got := Stray(text, source); !slices.Equal(got, want) {
			t.Errorf("Stray(%q) = %q", text, got)
		}
	}
	if _, applies := FiguresExact(source, []string{"France"}); applies {
		t.Error("an answer with no figure was scored for figures")
	}
}

func TestStatisticsMatchKnownValues(t *testing.T) {
	if e := Share(8, 10); !near(e.Low, 0.4902) || !near(e.High, 0.9433) || e.String() != "80.0 (49–94)" {
		t.Errorf("Wilson's interval: %+v", e)
	}
	d := Paired([]float64{1, 1, 1, 1, 1, 1, 1, 1, 1, -1, 0, 0})
	if d.Wins != 9 || d.Losses != 1 || !near(d.P, 22.0/1024) || !near(d.Mean, 2.0/3) || !near(d.Low, 0.2981) || !d.Significant() {
		t.Errorf("paired: %+v", d)
	}
	if d := Paired([]float64{0.5, 0.5, -1, 1}); !near(d.P, 12.0/16) { // of the 16 ways to sign them, 4 sum to 0
		t.Errorf("differences of several sizes: %+v", d)
	}
	if d := Paired(make([]float64, 5)); d.P != 1 {
		t.Errorf("no difference: %+v", d)
	}
	if got := Recall([]string{"a", "b"}, []string{"b", "x", "a"}, 2); got != 0.5 {
		t.Errorf("recall: %v", got)
	}
}

func TestIntervalsCoverTheTruthAndChanceIsSeldomSignificant(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const trials, n, truth = 2000, 60, 0.8
	covered, significant := 0, 0
	for range trials {
		sum, differences := 0.0, make([]float64, n)
		for i := range differences {
			own := Bit(random.Float64() < truth)
			sum, differences[i] = sum+own, own-Bit(random.Float64() < truth)
		}
		e := Share(sum, n)
		covered += int(Bit(e.Low <= truth && truth <= e.High))
		significant += int(Bit(Paired(differences).Significant()))
	}
	if covered < trials*93/100 || significant > trials*5/100 {
		t.Errorf("of %d trials, %d intervals covered the truth and %d differences were significant", trials, covered, significant)
	}
}
