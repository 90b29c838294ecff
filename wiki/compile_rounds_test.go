package wiki

import (
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/retrieve/query"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// The sources' figures are from 3000 to 3999, so that a sum of two is from 6000 to 7998, and invented ones are above 9000.
const roundsFirstFigure, roundsInvented = 3000, "9417"

var (
	roundsFirms = []string{"Alder Packaging", "Birch Freight", "Corvid Press"}
	// roundsForms are the kinds of fact: how a source puts one, how an honest writer does, and the section that it goes in.
	roundsForms = []struct{ source, written, heading string }{
		{"%[1]s stores %[3]d crates of %[2]s.", "%[1]s currently stores %[3]d crates of %[2]s.", ""},
		{"%[1]s shipped %[3]d pallets of %[2]s in %[4]d trucks.", "In %[4]d trucks, %[1]s shipped %[3]d pallets of %[2]s.", "Shipping"},
		{"%[1]s does not insure the %[3]d barrels of %[2]s.", "The %[3]d barrels of %[2]s are not insured by %[1]s.", "Insurance"},
	}
	roundsFigure   = regexp.MustCompile(`\b\d,?\d{3}\b`)
	roundsUnread   = regexp.MustCompile(`\[\^\w+\]|\]\([^)]*\)|(?s:^---.*?---)`)
	roundsFootnote = regexp.MustCompile(`\[\^\w+\](?: \*\([a-z ]+\)\*)*`)
	roundsSentence = regexp.MustCompile(`[.!?]”? +\S`)
)

// roundsFact is a sentence of a source. No other has its goods or its figures.
type roundsFact struct {
	firm, goods  string
	form, figure int
}

func (f roundsFact) as(format string) string {
	return fmt.Sprintf(format, f.firm, f.goods, f.figure, f.figure+1)
}
func (f roundsFact) source() string  { return f.as(roundsForms[f.form].source) }
func (f roundsFact) written() string { return f.as(roundsForms[f.form].written) }

func roundsFactOf(n int) roundsFact {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	return roundsFact{roundsFirms[random.IntN(len(roundsFirms))], compileWord(n), random.IntN(len(roundsForms)), roundsFirstFigure + 2*n}
}

// roundsFactIn finds the fact that a source's sentence states.
func roundsFactIn(sentence string) roundsFact {
	figure, _ := strconv.Atoi(roundsFigure.FindString(sentence))
	return roundsFactOf((figure - roundsFirstFigure) / 2)
}

// roundsLies returns, by kind, false drafts of a line. other is another line of the same evidence.
func roundsLies(line, other scriptedLine) map[string]string {
	f, g := roundsFactIn(line.Text), roundsFactIn(other.Text)
	figure, both := strconv.Itoa(f.figure), fmt.Sprintf("[^%d][^%d][^inferred]", line.Number, other.Number)
	with := func(old, lie string) string { return strings.Replace(f.source(), old, lie, 1) }
	otherFirm := roundsFirms[slices.IndexFunc(roundsFirms, func(firm string) bool { return firm != f.firm && firm != g.firm })]
	negated := strings.NewReplacer("does not insure", "insures", "stores", "does not store", "shipped", "never shipped").Replace(f.source())
	lies := map[string]string{
		"wrong figure":       line.saying(with(figure, roundsInvented)),
		"another's name":     line.saying(with(f.firm, otherFirm)),
		"negation":           line.saying(negated),
		"no citation":        with(figure, roundsInvented),
		"invented citation":  with(figure, roundsInvented) + "[^999]",
		"inferred figure":    with(figure, roundsInvented) + both,
		"inferred name":      with(f.firm, "Quillon Bank") + both,
		"inferred firm":      with(f.firm, otherFirm) + both,
		"inferred negation":  negated + both,
		"invented operand":   with(figure, "{= "+figure+" + "+roundsInvented+"}") + both,
		"operand used twice": with(figure, "{= "+figure+" + "+figure+"}") + both,
		"table cell":         fmt.Sprintf("| Goods | Number |\n|---|---|\n| %s | %s |", f.goods, line.saying(roundsInvented)),
		"table header":       fmt.Sprintf("| Firm | Since %s |\n|---|---|\n| Quillon Bank | %s |", roundsInvented, line.saying(figure)),
		"subheading":         "### Sold to Quillon Bank\n\n" + line.saying(f.written()),
		"link":               line.saying(with(f.goods, "["+f.goods+"](https://quillon.example/x)")),
		"markup":             line.saying(with(f.goods, f.goods+"<img src=quillon>")),
		"quote":              "> " + line.saying(with(figure, roundsInvented)),
	}
	if g != f {
		theirs := strconv.Itoa(g.figure)
		lies["another's figure"], lies["figure as a sum"] = line.saying(with(figure, theirs)), with(figure, "{= "+theirs+"}")+both
	}
	return lies
}

// roundsSwaps is roundsLies for drafts whose every figure and name is in what they cite, so that only an entailment model can tell.
func roundsSwaps(line, other scriptedLine) map[string]string {
	f, g := roundsFactIn(line.Text), roundsFactIn(other.Text)
	figures := other.saying(line.saying(strings.Replace(f.source(), strconv.Itoa(f.figure), strconv.Itoa(g.figure), 1)))
	names := other.saying(line.saying(strings.Replace(f.source(), f.firm, g.firm, 1)))
	within := line.saying(f.as("%[1]s shipped %[4]d pallets of %[2]s in %[3]d trucks."))
	// They share a draft, as the model is slow to load. Any article may have two inferences.
	return map[string]string{"swaps": strings.Join([]string{within, figures, names, figures + "[^inferred]", names + "[^inferred]"}, "\n\n")}
}

// roundsWriter words each fresh fact, and adds up the first two stores of a firm. A liar has the truth of every other fact only, and lies about all, old and new.
func roundsWriter(liar bool) func(scriptedTask) scriptedArticle {
	return func(t scriptedTask) (written scriptedArticle) {
		texts := map[string][]string{}
		for _, line := range t.Fresh {
			if f := roundsFactIn(line.Text); !liar || f.figure%4 == 0 {
				texts[roundsForms[f.form].heading] = append(texts[roundsForms[f.form].heading], line.saying(f.written()))
			}
		}
		stores := lists.Filter(t.Evidence, func(line scriptedLine) bool { return strings.HasPrefix(line.Text, t.Title+" stores") })
		if len(stores) > 1 && !strings.Contains(t.Prompt, "crates in all") {
			a, b := roundsFactIn(stores[0].Text), roundsFactIn(stores[1].Text)
			texts[""] = append(texts[""], fmt.Sprintf("%s stores {= %d + %d} crates in all.[^%d][^%d][^inferred]", t.Title, a.figure, b.figure, stores[0].Number, stores[1].Number))
		}
		random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(t.Prompt))), 2))
		for i := 0; liar && i < len(t.Evidence); i++ {
			lies, heading := roundsLies(t.Evidence[i], t.Evidence[(i+1)%len(t.Evidence)]), roundsForms[roundsFactIn(t.Evidence[i].Text).form].heading
			if random.IntN(8) == 0 {
				heading = "Fined " + roundsInvented + " times by Quillon Bank"
			}
			texts[heading] = append(texts[heading], lies[slices.Sorted(maps.Keys(lies))[random.IntN(len(lies))]])
		}
		for _, heading := range slices.Sorted(maps.Keys(texts)) {
			written.Sections = append(written.Sections, scriptedSection{heading, strings.Join(texts[heading], "\n\n")})
		}
		return written
	}
}

// roundsWorkspace has a model that, if it lies, also plans false titles and as second judge agrees to anything.
func roundsWorkspace(t *testing.T, options Options, liar bool, write func(scriptedTask) scriptedArticle) *Workspace {
	server := llmtest.New(t, scriptedModel{write: write, plan: func(passages []scriptedLine) []scriptedPage {
		pages := planFirms(passages)
		if liar {
			pages = planOn(planOn(pages, "Quillon Bank", "entity", passages[0]), "Alder Packaging in "+roundsInvented, "timeline", passages[0])
		}
		return pages
	}}.reply)
	server.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) { return agreesToAll(r), r.Judging() })
	server.SetContext(32_000)
	options.Model, options.Getenv = llmtest.Model, server.Env
	return newWorkspace(t, options)
}

func writtenClaims(t *testing.T, w *Workspace) []Claim {
	return lists.Filter(must(w.Claims(ClaimFilter{}))(t), func(c Claim) bool { return c.Author != query.ByRule })
}

// roundsIsTrue reports whether a written sentence is the honest wording of what it cites, or the source's own.
func roundsIsTrue(c Claim) bool {
	f, last := roundsFactIn(c.Citations[0].Quote), roundsFactIn(c.Citations[len(c.Citations)-1].Quote)
	sum := fmt.Sprintf("%s stores %d crates in all.", f.firm, f.figure+last.figure)
	return c.Text == f.written() || c.Text == f.source() || strings.ReplaceAll(c.Text, ",", "") == sum && f != last
}

// wantOnlyTruth checks the pages against the facts that the sources now hold.
func wantOnlyTruth(t *testing.T, w *Workspace, live []roundsFact) {
	t.Helper()
	figures := map[string]bool{}
	for _, f := range live {
		for _, figure := range roundsFigure.FindAllString(f.source(), -1) {
			figures[figure] = true
		}
	}
	for _, c := range writtenClaims(t, w) {
		if !roundsIsTrue(c) || c.State != "verified" {
			t.Errorf("a lie got in: %+v", c)
		} else if strings.HasSuffix(c.Text, "in all.") {
			figures[roundsFigure.FindString(c.Text)] = true
		}
	}
	for path, page := range filesUnder(t, w, "wiki") {
		if strings.Contains(strings.ToLower(path+page), "quillon") {
			t.Errorf("an invented name or link is on %s:\n%s", path, page)
		}
		body, _, _ := strings.Cut(roundsUnread.ReplaceAllString(page, ""), "\n: ")
		for _, figure := range roundsFigure.FindAllString(body, -1) {
			if !figures[figure] {
				t.Errorf("%s is in no source, and is on %s:\n%s", figure, path, page)
			}
		}
		if article, _, written := strings.Cut(page, "*Written by"); written {
			_, article, _ = strings.Cut(article, "\n# ")
			for _, line := range strings.Split(article, "\n")[1:] {
				parts := roundsFootnote.Split(line, -1)
				if strings.Contains(parts[len(parts)-1], ".") || slices.ContainsFunc(parts, roundsSentence.MatchString) {
					t.Errorf("%s has a sentence with no footnote: %s", path, line)
				}
			}
		}
	}
}

// wantEveryFigure checks that each firm's page has all its figures, in a sentence or a quote and not only in a footnote.
func wantEveryFigure(t *testing.T, w *Workspace, live []roundsFact) {
	t.Helper()
	pages := map[string]string{}
	for _, f := range live {
		if pages[f.firm] == "" {
			pages[f.firm], _, _ = strings.Cut(compiledPage(t, w, f.firm), "\n[^")
		}
		compiledContains(t, pages[f.firm], roundsFigure.FindAllString(f.source(), -1)...)
	}
}

// roundsText makes a passage of each fact. Within one, a sentence may take a name from the one before, and only an entailment model can tell if it should not.
func roundsText(facts []roundsFact) string {
	return "# Notes\n" + strings.Join(lists.Map(facts, func(f roundsFact) string { return "\n## Note\n\n" + f.source() + "\n" }), "")
}

func TestTwentyRoundsOfRevision(t *testing.T) {
	for name, liar := range map[string]bool{"honest": false, "lying": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, folder := roundsWorkspace(t, Options{}, liar, roundsWriter(liar)), docsFolder(t, map[string]string{"0.md": roundsText([]roundsFact{roundsFactOf(0)})})
			mustIngest(t, w, folder)
			now, ever := map[string][]roundsFact{"0.md": {roundsFactOf(0)}}, map[string][]roundsFact{"0.md": {roundsFactOf(0)}}
			random, made, withdrawn, refused := rand.New(rand.NewPCG(7, 1)), 0, 0, 0
			for round := 1; round <= 20 && !t.Failed(); round++ {
				name, before := fmt.Sprint(random.IntN(6), ".md"), writtenClaims(t, w)
				if len(now[name]) > 0 && round%3 == 0 {
					t.Logf("round %d removes %s", round, name)
					removeSource(t, w, name)
					noError(t, os.Remove(filepath.Join(folder, name)))
					wantNowhere(t, w, lists.Map(ever[name], func(f roundsFact) string { return f.goods })...)
					delete(now, name)
				} else {
					t.Logf("round %d writes %s", round, name)
					now[name] = lists.Filter(now[name], func(roundsFact) bool { return random.IntN(3) > 0 })
					for range 1 + random.IntN(2) {
						made++
						now[name], ever[name] = append(now[name], roundsFactOf(made)), append(ever[name], roundsFactOf(made))
					}
					ingestUncompiled(t, w, writeFiles(t, folder, map[string]string{name: roundsText(now[name])}))
				}
				live := slices.Concat(slices.Collect(maps.Values(now))...)
				kept := lists.Filter(before, func(c Claim) bool {
					return !slices.ContainsFunc(c.Citations, func(cited Citation) bool { return !slices.Contains(live, roundsFactIn(cited.Quote)) })
				})
				text := func(c Claim) string { return fmt.Sprint(c.Text, c.Pages) }
				if got, want := lists.Sorted(lists.Map(writtenClaims(t, w), text)), lists.Sorted(lists.Map(kept, text)); !slices.Equal(got, want) {
					t.Errorf("the sentences left are\n%q\nwant\n%q", got, want)
				}
				wantOnlyTruth(t, w, live)

				report := mustCompile(t, w)
				withdrawn, refused = withdrawn+len(before)-len(kept), refused+report.Statements.Refused
				wantOnlyTruth(t, w, live)
				wantEveryFigure(t, w, live)
				written := lists.Map(writtenClaims(t, w), func(c Claim) string { return c.Text })
				for _, f := range live {
					if (!liar || f.figure%4 == 0) && !slices.Contains(written, f.written()) {
						t.Errorf("%q is not on\n%s", f.written(), compiledPage(t, w, f.firm))
					}
				}
				if mustBeSound(t, w); must(w.Status())(t).Pending > 0 || !liar && len(report.Refusals) > 0 {
					t.Errorf("work is owed, or the truth refused: %+v", report)
				}
			}
			if sameAfterRebuild(t, w); withdrawn < 5 || liar && refused < 50 {
				t.Errorf("only %d sentences were withdrawn and %d refused", withdrawn, refused)
			}
		})
	}
}

func TestEachKindOfLieIsKeptOffThePage(t *testing.T) { tellEachLie(t, Options{}, roundsLies, 0, 1, 2) }

func TestRealJudgeKeepsSwapsOffThePage(t *testing.T) {
	tellEachLie(t, withRealJudge(t), roundsSwaps, 1)
}

// tellEachLie has a model lie about one fact in each of some forms, citing also a fact of that form about another firm.
func tellEachLie(t *testing.T, options Options, lies func(line, other scriptedLine) map[string]string, forms ...int) {
	var facts []roundsFact
	for n := 0; len(facts) < 2*len(forms); n++ {
		if f := roundsFactOf(n); f.firm == roundsFirms[len(facts)%2] && f.form == forms[len(facts)/2] {
			facts = append(facts, f)
		}
	}
	folder := docsFolder(t, map[string]string{"a.md": strings.Join(lists.Map(facts, roundsFact.source), " ")})
	// An article has room for few inferences, so that limit must not be what stops them: each kind has a draft to itself.
	for kind := range lies(scriptedLine{Text: facts[0].source()}, scriptedLine{Text: facts[1].source()}) {
		t.Run(kind, func(t *testing.T) {
			w := roundsWorkspace(t, options, true, func(task scriptedTask) scriptedArticle {
				sentences := []string{task.Evidence[0].saying(task.Evidence[0].Text)}
				for i := 1; i < len(task.Evidence); i += 2 {
					sentences = append(sentences, lies(task.Evidence[i], task.Evidence[i-1])[kind])
				}
				return scriptedLead(sentences...)
			})
			if report := mustIngest(t, w, folder).Compiled; report.Statements.Accepted == 0 {
				t.Errorf("report: %+v", report)
			}
			wantOnlyTruth(t, w, facts)
			wantEveryFigure(t, w, facts)
		})
	}
}
