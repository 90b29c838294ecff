package gate

import (
	"context"
	"errors"
	"math"
	"os"
	"strings"
	"testing"
)

func readLines(t *testing.T, path string) []string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r", "")), "\n")
}

// scripted is a judge whose probability of entailment is a function of the pair. The rest is for contradiction.
type scripted func(premise, statement string) float64

func (scripted) Labels() []string { return []string{"CONTRADICTION", "ENTAILMENT"} }

func (scripted) Fits(premise, _ string) bool { return len(premise) < 5000 }

func (s scripted) Classify(_ context.Context, pairs [][2]string) (logits [][]float32, _ error) {
	for _, pair := range pairs {
		p := s(pair[0], pair[1])
		logits = append(logits, []float32{float32(math.Log(1 - p)), float32(math.Log(p))})
	}
	return logits, nil
}

func gateOf(t *testing.T, model scripted) Gate {
	judge, err := NewJudge("judge", model)
	if err != nil {
		t.Fatal(err)
	}
	return Gate{JudgeOf: func(context.Context, string) *Judge { return judge }}
}

func always(p float64) scripted { return func(string, string) float64 { return p } }

// chat is a second judge with one opinion of everything. It counts its calls.
type chat struct {
	Opinion
	err   error
	calls int
}

func (*chat) Name() string { return "chat" }

func (c *chat) Ask(_ context.Context, questions []Question) (opinions []Opinion, _ error) {
	c.calls++
	for range questions {
		opinions = append(opinions, c.Opinion)
	}
	return opinions, c.err
}

var yes, no = Opinion{Given: true, Follows: true}, Opinion{Given: true}

// credulous has two judges that believe anything.
func credulous(t *testing.T) Gate {
	g := gateOf(t, always(0.999))
	g.Second = &chat{Opinion: yes}
	return g
}

func check(t *testing.T, g Gate, statement string, evidence ...Evidence) Verdict {
	t.Helper()
	verdicts, err := g.checkTexts(t.Context(), []textCase{{Statement: statement, Tries: [][]Evidence{evidence}}})
	if err != nil {
		t.Fatal(err)
	}
	return verdicts[0]
}

// testdata/vetoes.txt says what its marks mean.
func TestVetoes(t *testing.T) {
	var evidence []Evidence
	var next Evidence
	for n, line := range readLines(t, "testdata/vetoes.txt") {
		switch mark, text, _ := strings.Cut(line, " "); mark {
		case "#":
		case "":
			evidence, next = nil, Evidence{}
		case "@":
			next.Under = text
		case "^":
			next.Header = text
		case "=":
			next.Text = text
			evidence = append(evidence, next)
		default:
			statement, want, _ := strings.Cut(text, " => ")
			alone, judged := ByRule(statement, evidence), check(t, credulous(t), statement, evidence...)
			got, said := "veto", alone.Reason
			switch {
			case alone.Stands:
				got, said = "quote", alone.Text
			case alone.Unchecked:
				got, said = "open", judged.Text
			case alone.Contradicted:
				got = "against"
			}
			if got != mark || want != "" && said != want || judged.Stands != (mark == "quote" || mark == "open") {
				t.Errorf("line %d: %s\ngot %s => %s", n+1, line, got, said)
			}
		}
	}
}

var bridge = Evidence{Text: "Engineers found the Orla bridge sound in 2019."}

func TestWhoDecides(t *testing.T) {
	const reworded = "The Orla bridge was found safe in 2019."
	for _, c := range []struct {
		name, statement string
		judge           float64 // 0 for none
		second          *chat
		stands          bool
		by              string
		calls           int
	}{
		{"nobody", reworded, 0, nil, false, "rules", 0},
		{"a quote needs nobody", "Engineers found the Orla Bridge sound in 2019", 0.001, &chat{Opinion: no}, true, "rules", 0},
		{"the judge is sure", reworded, 0.99, nil, true, "judge", 0},
		{"the judge is in doubt", reworded, 0.9, nil, false, "judge", 0},
		{"the second confirms", reworded, 0.99, &chat{Opinion: yes}, true, "judge", 1},
		{"the second does not", reworded, 0.99, &chat{Opinion: no}, false, "chat", 1},
		{"the second has no opinion", reworded, 0.99, &chat{}, true, "judge", 1},
		{"the second settles a doubt", reworded, 0.5, &chat{Opinion: yes}, true, "chat", 1},
		{"the second is alone", reworded, 0, &chat{Opinion: yes}, true, "chat", 1},
		{"a clear no is final", reworded, 0.07, &chat{Opinion: yes}, false, "judge", 0},
		{"a veto is final", "The Orla bridge was found safe in 2021.", 0.99, &chat{Opinion: yes}, false, "rules", 0},
	} {
		var g Gate
		if c.judge > 0 {
			g = gateOf(t, always(c.judge))
		}
		second := &chat{}
		if c.second != nil {
			second, g.Second = c.second, c.second
		}
		if v := check(t, g, c.statement, bridge); v.Stands != c.stands || v.Judge != c.by || second.calls != c.calls || v.Stands != (v.Reason == "") {
			t.Errorf("%s: got %+v after %d calls", c.name, v, second.calls)
		}
	}
	if v := ByRule(reworded, []Evidence{bridge}); !v.Unchecked || !strings.Contains(v.Reason, "meaning was not checked") {
		t.Errorf("with no judge: got %+v", v)
	}
}

func TestOneCallServesAllCasesAndItsFailureLeavesTheJudgesVerdicts(t *testing.T) {
	g, second := gateOf(t, always(0.99)), &chat{err: errors.New("down")}
	g.Second = second
	tries := [][]Evidence{{bridge}}
	verdicts, err := g.checkTexts(t.Context(), []textCase{{Statement: "The Orla bridge was sound.", Tries: tries}, {Statement: "Engineers saw the bridge.", Tries: tries}})
	if err == nil || second.calls != 1 || !verdicts[0].Stands || !verdicts[1].Stands {
		t.Errorf("got %+v, %v after %d calls", verdicts, err, second.calls)
	}
}

func TestTheFirstEvidenceThatBearsAStatementOutIsCited(t *testing.T) {
	g := gateOf(t, func(premise, _ string) float64 { return 0.3 + 0.69*float64(strings.Count(premise, "toll")) })
	toll := Evidence{Text: "It has no toll."}
	verdicts, err := g.checkTexts(t.Context(), []textCase{{
		Statement: "The Orla bridge is sound and free.", Tries: [][]Evidence{{bridge}, {bridge, toll}, {bridge, toll, {Text: "It rained."}}},
	}})
	if v := verdicts[0]; err != nil || !v.Stands || v.Try != 1 || v.To != 2 || v.Entailment != 0.99 {
		t.Errorf("got %+v, %v", v, err)
	}
}

func TestContradictionNeedsTheSameSubject(t *testing.T) {
	for statement, want := range map[string]bool{
		"Engineers found the Orla bridge unsound.":   true,
		"Engineers found the Tarn bridge unsound.":   false,
		"The railway tunnel was found to be rotten.": false,
	} {
		if v := check(t, gateOf(t, always(0.001)), statement, bridge); v.Contradicted != want || v.Stands {
			t.Errorf("%s: got %+v", statement, v)
		}
	}
}

func TestAFigureThatTheJudgePrefersElsewhereIsRefused(t *testing.T) {
	g := gateOf(t, func(_, statement string) float64 {
		if strings.Contains(statement, "born in 1909") {
			return 0.999
		}
		return 0.98
	})
	life := Evidence{Text: "Marta Quill, a printer from 1930, was born in 1909."}
	if v := check(t, g, "Marta Quill was born in 1930.", life); v.Stands || v.Reason != `says "1930" where the source says "1909"` {
		t.Errorf("got %+v", v)
	}
	if v := check(t, g, "Marta Quill was born in 1909.", life); !v.Stands {
		t.Errorf("got %+v", v)
	}
}

func TestTheJudgeReadsHeadingsOnceAndNothingStruckOut(t *testing.T) {
	got := Premise([]Evidence{
		{Reads: "Tenants must not: keep pets", LeadIn: "Tenants must not:", Under: "Lease: Rules"},
		{Reads: "Tenants must not: smoke", LeadIn: "Tenants must not:", Under: "Lease: Rules"},
		{Text: "[ ] Move in ~~June~~\nJuly", Under: "Tasks"},
	})
	if want := "Lease: Rules: Tenants must not: keep pets smoke Tasks: Not done yet: Move in July"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestTheGateRefusesWhatItCannotJudge(t *testing.T) {
	fact := Evidence{Text: "The plant opened in 1987."}
	for name, v := range map[string]Verdict{
		"empty":            check(t, credulous(t), " \n", Evidence{Text: " \n"}),
		"no terms":         check(t, credulous(t), "It is.", fact),
		"no evidence":      check(t, credulous(t), fact.Text),
		"long":             check(t, credulous(t), strings.Repeat("the plant opened, ", 100_000), fact),
		"long evidence":    check(t, credulous(t), fact.Text, Evidence{Text: strings.Repeat("not 1 and (", 100_000)}),
		"beyond the judge": check(t, gateOf(t, always(0.999)), "The plant is old.", Evidence{Text: strings.Repeat("A remarkably longstanding plant. ", 200)}),
	} {
		if v.Stands || v.Contradicted || v.Reason == "" {
			t.Errorf("%s: stands %v, reason %q", name, v.Stands, v.Reason)
		}
	}
}

func TestResolve(t *testing.T) {
	for _, c := range [][3]string{
		{"The Orla bridge opened in 1932.", "It carries a railway.", "The Orla bridge carries a railway."},
		{"In 1932 Marta Quill, a printer, left.", "Two years later she came back.", "Two years later Marta Quill came back."},
		{"Birch Freight carries loads.", "Its invoices are due net 60.", "Birch Freight's invoices are due net 60."},
		{"Alder Packaging charges monthly interest on late payments.", "It sells cartons.", "Alder Packaging sells cartons."},
		{"The Orla bridge opened in 1932.", "Engineers checked it.", ""},
		{"The Orla bridge opened in 1932.", "It is unwise to cross.", ""},
	} {
		if got := Resolve(c[1], Subject(c[0])); got != c[2] {
			t.Errorf("%q after %q: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}
