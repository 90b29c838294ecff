package gate

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

// sentencesOf returns the prose sentences of a file, or none when it is absent.
func sentencesOf(tb testing.TB, path string) (sentences []string) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	doc, err := chunk.Read(context.Background(), filepath.Base(path), data, chunk.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	for _, s := range doc.Sentences {
		if s.Kind == chunk.Prose || s.Kind == chunk.Comment {
			sentences = append(sentences, doc.Text[s.Start:s.End])
		}
	}
	return sentences
}

func book(name string) string {
	return filepath.Join("..", "..", "..", "shared", "data", "books", name)
}

// realSentences returns the evidence of the gate's cases, and a seeded sample of Go's comments and of any books at hand.
func realSentences(t *testing.T) (sentences []string) {
	for _, line := range readLines(t, "testdata/vetoes.txt") {
		if text, ok := strings.CutPrefix(line, "= "); ok && !strings.ContainsAny(text, `|\~[`) {
			sentences = append(sentences, text)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	server := filepath.Join(runtime.GOROOT(), "src", "net", "http", "server.go") //nolint:staticcheck // absent sources are skipped
	for _, path := range []string{server, book("moby-dick.txt"), book("war-and-peace.txt"), book("sanguo-yanyi.txt")} {
		all := sentencesOf(t, path)
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		sentences = append(sentences, all[:min(len(all), 1500)]...)
	}
	return sentences
}

// mutations returns text with one figure, unit or negation changed, in each way that it can be.
func mutations(text string) (changed []string) {
	for _, f := range provenance.Figures(text) {
		if at := digits.FindStringIndex(f.Text); at != nil {
			changed = append(changed, text[:f.Start+at[0]]+"7"+text[f.Start+at[0]:])
		} else if f.Text[0] < 0x80 {
			changed = append(changed, text[:f.Start]+"7913"+text[f.End:])
		} else {
			changed = append(changed, text[:f.Start]+"七千九百一十三"+text[f.End:])
		}
		if at := units.FindStringIndex(f.Text); at != nil {
			changed = append(changed, text[:f.Start+at[0]]+" fortnights"+text[f.Start+at[1]:])
		}
	}
	if found := auxiliaries.FindAllStringSubmatchIndex(text, -1); len(found) > 0 && len(negations.FindAllString(text, -1)) == min(1, found[0][3]-found[0][2]) {
		at := found[0]
		if at[3] > at[2] {
			changed = append(changed, text[:at[2]]+text[at[3]:])
		} else {
			changed = append(changed, text[:at[2]]+"not "+text[at[2]:])
		}
	}
	return changed
}

var (
	digits      = regexp.MustCompile(`[0-9]+`)
	units       = regexp.MustCompile(`%| (days|years|hours|miles|feet|minutes|rubles)$`)
	auxiliaries = regexp.MustCompile(`\b(?:is|are|was|were|did|does|must|shall) ((?:not )?)[a-z]+(?:ed|ble|ive|ing|due)\b`)
	negations   = regexp.MustCompile(`(?i)\b(not|no|never|nor|neither|nothing|none|nobody|without|cannot|hardly|scarcely)\b|n['’]t`)
)

// Both judges here believe anything, so only the vetoes stand between a changed sentence and a page.
func TestASentenceSupportsItselfAndNoMutation(t *testing.T) {
	tried := 0
	for _, text := range realSentences(t) {
		evidence := []Evidence{{Text: "The weather was fine."}, {Text: text}}
		if v := ByRule(text, evidence); !v.Stands || v.Text != text || v.From != 1 || v.To != 2 {
			t.Errorf("%q against itself: %+v", text, v)
		}
		for _, changed := range mutations(text) {
			if tried++; check(t, credulous(t), changed, evidence...).Stands {
				t.Errorf("%q passes for %q", changed, text)
			}
		}
	}
	if tried < 50 {
		t.Errorf("only %d mutations were tried", tried)
	}
}

func TestAFigureThatIsNotInTheEvidenceNeverStands(t *testing.T) {
	random, sentences := rand.New(rand.NewPCG(7, 8)), realSentences(t)
	forms := []string{"%d", "$%d", "%d%%", "%d days", "%d.5 km", "£%d million", "%d,000 people", "version 1.%d.2", "%d万元", "%dth"}
	for range 3000 {
		text, number := sentences[random.IntN(len(sentences))], 700+random.IntN(299)
		words := strings.Fields(text)
		statement := strings.Join(slices.Insert(words, random.IntN(len(words)+1), fmt.Sprintf(forms[random.IntN(len(forms))], number)), " ")
		if v := check(t, credulous(t), statement, Evidence{Text: text, Under: "Notes"}); v.Stands && !strings.Contains(text, fmt.Sprint(number)) {
			t.Errorf("%q passes for %q", statement, text)
		}
	}
}

// A filler word keeps the statement from being a plain copy, so every veto runs.
func TestVetoesNearlyAlwaysSpareASentenceWithAFillerWord(t *testing.T) {
	sentences, refused := realSentences(t), 0
	for _, text := range sentences {
		if v := ByRule(text+" indeed", []Evidence{{Text: text}}); !v.Unchecked && v.Reason != "says nothing that can be checked" {
			refused++
			t.Logf("%q: %s", text, v.Reason)
		}
	}
	if refused*200 > len(sentences) {
		t.Errorf("%d of %d sentences were refused", refused, len(sentences))
	}
}

// checkPromises tests what must hold of any input.
func checkPromises(t *testing.T, said, source, header string) {
	end := 0
	for _, figure := range provenance.Figures(said) {
		if figure.Start < end || figure.End <= figure.Start {
			t.Errorf("%q: figures overlap at %+v", said, figure)
		}
		end = figure.End
	}
	evidence := []Evidence{{Text: source, Header: header}}
	for _, v := range []Verdict{ByRule(said, evidence), check(t, credulous(t), said, evidence...)} {
		if v.Stands && v.Contradicted || v.Stands != (v.Reason == "") || strings.Contains(v.Reason, "\n") {
			t.Errorf("%q against %q: %+v", said, source, v)
		}
	}
	Resolve(said, Subject(source))
	alone := func(path, text string) (all []conflict.Statement) {
		d := &conflict.Document{Path: path, Title: "Terms", Opening: func() []conflict.Statement { return all }}
		return []conflict.Statement{{Text: text, Document: d}}
	}
	ours, theirs := alone("a", said), alone("b", source)
	theirs[0].Header = header
	conflict.Keys(source)
	conflict.Revisions(ours, theirs)
	a, b := conflict.Read(ours[0]), conflict.Read(theirs[0])
	if there, back := conflict.Compare(a, b).Relation, conflict.Compare(b, a).Relation; there != back {
		t.Errorf("%q and %q: relation %d one way and %d the other", said, source, there, back)
	}
}

func TestWordSaladKeepsThePromises(t *testing.T) {
	words := strings.Fields(`1 2 15 30 1987 2024 1.5 1,250 ½ one two first half a hundred million $ % - – / : . , ; ( ) | ? " ' s t net
		days per month March of to from between and or by than more at most maximum not no without may only if unless that who it is was
		the Alder Birch Limited A4 born sold plant v AD pm 一 三 十 万 亿 点 年 月 日 第 分之 百 半 元 多 被 不 打 * [^1] ](` + " \xff")
	random := rand.New(rand.NewPCG(5, 4))
	salad := func(from []string) (picked []string) {
		for range random.IntN(12) {
			picked = append(picked, from[random.IntN(len(from))]+[]string{" ", " ", ""}[random.IntN(3)])
		}
		return picked
	}
	for i := range 10_000 {
		source := salad(words)
		said, header := slices.Clone(source), ""
		if len(said) > 0 && i%2 == 0 {
			said[random.IntN(len(said))] = words[random.IntN(len(words))] + " "
		} else {
			said = salad(append(said, "5"))
		}
		if i%7 == 0 {
			header = strings.Join(salad(words), "")
		}
		checkPromises(t, strings.Join(said, ""), strings.Join(source, ""), header)
	}
}

func FuzzGate(f *testing.F) {
	f.Add("Invoices are not due in thirty days.", "Invoices are due net 30, if sent by 1 May 2024.", "")
	f.Add("十天内付款可折扣3%。", "貨款應在三十天內付清，十天內付款可折扣百分之三。", "")
	f.Add("A4 costs $5", "| A4 | 5 |", "| Item | Price ($) |")
	f.Fuzz(checkPromises)
}

func benchmarkBook(b *testing.B, each func(sentence string)) {
	sentences := sentencesOf(b, book("war-and-peace.txt"))
	if sentences == nil {
		b.Skip("the book is absent")
	}
	for b.Loop() {
		for _, s := range sentences {
			each(s)
		}
	}
}

func BenchmarkConflictKeysBook(b *testing.B) {
	benchmarkBook(b, func(s string) { conflict.Keys(s) })
}

func BenchmarkFiguresBook(b *testing.B) { benchmarkBook(b, func(s string) { provenance.Figures(s) }) }

func BenchmarkVetoes(b *testing.B) {
	evidence := []Evidence{{Text: "Invoices are due in 30 days, with a 2% discount if paid within 10 days."}}
	for b.Loop() {
		ByRule("There is a 2 percent discount if invoices are paid within 10 days.", evidence)
	}
}

func BenchmarkVetoesManyFigures(b *testing.B) {
	text := strings.Repeat("Alder 5 loads, Alder 6 loads, ", 30)
	for b.Loop() {
		ByRule(text, []Evidence{{Text: text + text + text}})
	}
}
