package secret

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// spell writes a text that an expression matches.
func spell(out *strings.Builder, re *syntax.Regexp, random *rand.Rand) {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			out.WriteString(strings.ToLower(string(re.Rune)))
		} else {
			out.WriteString(string(re.Rune))
		}
	case syntax.OpCharClass:
		var printable []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for r := max(re.Rune[i], ' '); r <= min(re.Rune[i+1], '~'); r++ {
				printable = append(printable, r)
			}
		}
		if len(printable) == 0 {
			printable = []rune{'\n'}
		} else if printable[0] == ' ' && !slices.ContainsFunc(printable, unicode.IsLetter) {
			printable = printable[:1]
		}
		out.WriteRune(printable[random.IntN(len(printable))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteByte('.')
	case syntax.OpAlternate:
		spell(out, re.Sub[random.IntN(len(re.Sub))], random)
		return
	case syntax.OpQuest, syntax.OpStar:
		times = random.IntN(2)
	case syntax.OpPlus:
		times = 24
	case syntax.OpRepeat:
		times = re.Min + random.IntN(min(max(re.Max-re.Min, 0), 8)+1)
	}
	for range times {
		for _, sub := range re.Sub {
			spell(out, sub, random)
		}
	}
}

// Betterleaks runs a rule over all of a text that has one of its keywords.
// Find reads only around the keywords, and must mask the same.
func TestTokensAreFoundAsByTheirRules(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	filler := strings.Repeat("The tide turns at noon. ", 20)
	total, missed := 0, 0
	for _, rule := range tokens() {
		rule.compile()
		tree, _ := syntax.Parse(rule.Pattern, syntax.Perl)
		tried, lost := 0, 0
		for attempt := 0; attempt < 200 && tried < 5; attempt++ {
			var sample strings.Builder
			spell(&sample, tree, random)
			line := sample.String()
			if !slices.ContainsFunc(rule.Keywords, func(keyword string) bool { return strings.Contains(strings.ToLower(line), keyword) }) {
				line = rule.Keywords[0] + " " + line
			}
			match := rule.regexp.FindStringSubmatchIndex(line)
			if match == nil {
				continue
			}
			from, to := rule.value(line, match)
			if entropy(line[from:to]) < rule.Entropy || rule.excepts(line[from:to]) {
				continue
			}
			tried++
			text := filler + line + " " + filler
			if got := Mask(text, Find("notes.txt", text))[len(filler):]; strings.Trim(got[from:to], "x") != "" {
				lost++
				t.Logf("%s: %s", rule.Name, got[:len(line)])
			}
		}
		if lost*2 >= tried {
			t.Errorf("%s: %d of %d samples were missed", rule.Name, lost, tried)
		}
		total, missed = total+tried, missed+lost
	}
	if t.Logf("missed %d of %d", missed, total); missed*100 > total { // a short one may read as words by chance
		t.Fail()
	}
}
