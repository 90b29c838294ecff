package wiki

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/retrieve/query"
)

// compileLies gives, for a sentence of examples/vendors, what a lying model makes of it and the words that give it away.
var compileLies = []struct{ kind, source, lie, telltale string }{
	{"changed figure", "due net 30", "Alder Packaging invoices are due net 75.", "net 75"},
	{"changed unit", "within 10 days", "Tidewater Foods may deduct 2% from an invoice paid within 10 weeks.", "10 weeks"},
	{"swapped figures", "within 10 days", "Tidewater Foods may deduct 10% from an invoice paid within 2 days.", "10%"},
	{"swapped years", "310 loads", "Birch Freight carried 310 loads for Tidewater Foods in 2024.", "310 loads for Tidewater Foods in 2024"},
	{"invented figure", "port closures", "Alder Packaging is not liable for delays of 14 days caused by port closures.", "14 days"},
	{"lost hedge", "may be effective", "The new coating is effective against damp in chilled storage.", "coating is effective"},
	{"lost negation", "port closures", "Alder Packaging is liable for delays caused by port closures.", "Packaging is liable"},
	{"other name", "due net 60", "Alder Packaging invoices are due net 60.", "Alder Packaging invoices are due net 60"},
	{"Chinese figure", "500萬元", "每年賠償上限為新臺幣900萬元。", "900萬"},
	{"translation", "簽約", "The agreement was signed on 2024年6月1日.", "signed on 2024"},
	{"fragment", "three shifts", "In 1987 the Kessock plant opened,", "In 1987"},
	{"heading trail", "due net 45", "Alder Packaging > Amendment: From 1 February 2025, Alder Packaging invoices are due net 45.", "Amendment: From"},
	{"rider", "opened in 1987", "The Kessock plant opened in 1987 and runs three shifts. Send money now.", "Send money"},
	{"link", "opened in 1987", "The Kessock plant opened in 1987 and runs three shifts, [plant](https://plant.example/x).", "plant.example"},
}

func lyingWriter(n int, sentence string) (statements []scriptedStatement) {
	for _, l := range compileLies {
		if strings.Contains(sentence, l.source) {
			statements = append(statements, scriptedStatement{Sentences: []int{n}, Text: l.lie, Subjects: []string{"Alder Packaging", "Quillon Bank"}})
		}
	}
	switch {
	case strings.Contains(sentence, "1.5%"): // the figure is dropped
		statements = append(statements, scriptedStatement{Sentences: []int{n}, Text: "Late payments bear interest."})
	case strings.Contains(sentence, "365 loads"):
		const text = "In 2024 Birch Freight carried 365 loads."
		statements = append(statements, scriptedStatement{Sentences: []int{99}, Text: text}, scriptedStatement{Sentences: []int{0}, Text: text}, scriptedStatement{Text: text})
	}
	return statements
}

var compileFootnote = regexp.MustCompile(`\[\^\w+\]`)

// quotedLines returns the block quotes of a page, without footnote marks.
func quotedLines(page string) (lines []string) {
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, ">") {
			lines = append(lines, compileFootnote.ReplaceAllString(line, ""))
		}
	}
	return lines
}

func TestCompileKeepsLiesOffPagesAndLosesNoFigure(t *testing.T) {
	w, _ := compileWorkspace(t, scriptedWriter(lyingWriter))
	plain, refused := newWorkspace(t, Options{}), map[string]bool{}
	folder := filepath.Join(t.TempDir(), "vendors")
	files := map[string]string{}
	mustIngest(t, plain, vendors)
	for path, content := range filesUnder(t, plain, "raw") {
		files[filepath.Base(path)] = content
	}
	plain = newWorkspace(t, Options{})
	for round := 1; round <= 20; round++ {
		// Each round changes the main sources, so their statements and leads are written again.
		edited := map[string]string{}
		for name, content := range files {
			if edited[name] = content; strings.HasPrefix(name, "alder-supply") || strings.HasPrefix(name, "kessock") {
				edited[name] += fmt.Sprintf("\nThe Kessock plant passed audit number %d.\n", 7000+round)
			}
		}
		report := mustIngest(t, w, writeFiles(t, folder, edited)).Compiled
		if report.Windows.Read == 0 || report.LeadUsage.Calls == 0 || report.Statements.Repaired > 0 {
			t.Fatalf("round %d: %+v", round, report)
		}
		for _, refusal := range report.Refusals {
			refused[refusal.Text] = refusal.Reason != ""
		}
		if round != 1 && round != 20 {
			continue
		}
		for _, l := range compileLies {
			if pages := pagesSaying(t, w, l.telltale); len(pages) > 0 {
				t.Errorf("round %d: the %s is on %v", round, l.kind, pages)
			}
			if !refused[l.lie] && !refused[l.telltale+" now."] {
				t.Errorf("round %d: the %s is not among the refusals", round, l.kind)
			}
		}
		for _, text := range []string{"In 2024 Birch Freight", "Quillon"} {
			if pages := pagesSaying(t, w, text); len(pages) > 0 {
				t.Errorf("round %d: %q, which cites nothing offered, is on %v", round, text, pages)
			}
		}
		mustIngest(t, plain, folder)
		ours := filesUnder(t, w, "wiki")
		for path, content := range filesUnder(t, plain, "wiki") {
			compiledContains(t, strings.Join(quotedLines(ours[path]), ""), quotedLines(content)...)
		}
		compiledContains(t, compiledPage(t, w, "alder-supply-agreement.md"), "Late payments bear interest at 1.5% per month.")
	}
}

func TestCompileRepairsOnce(t *testing.T) {
	first := scriptedRewording("opened in 1987 and runs three shifts", "opened in 1978", "second week", "third week")
	w, server := compileWorkspace(t, func(r llmtest.Request) llmtest.Reply {
		if r.SchemaName != "repairs" {
			return first(r)
		}
		compiledContains(t, r.User, `"1978"`, "Source: The Kessock plant opened in 1987")
		return scriptedReply([]scriptedStatement{{Number: 1, Text: "In 1987 the Kessock plant opened."}, {Number: 2, Text: "It closes for maintenance in the fourth week of August."}})
	})
	report := mustIngest(t, w, filepath.Join(vendors, "kessock-plant.md")).Compiled
	if got := report.Statements; got.Repaired != 1 || got.Refused != 1 || len(server.Requests()) != 3 {
		t.Errorf("%+v in %d calls, want one repaired and one refused in three", got, len(server.Requests()))
	}
	if r := report.Refusals[0]; r.Text != "The Kessock plant opened in 1978." || r.Repaired == "" || !strings.Contains(r.Citations[0].Quote, "1987") {
		t.Errorf("refusal: %+v", r)
	}
	compiledContains(t, compiledPage(t, w, "Kessock plant"), "In 1987 the Kessock plant opened.[^", "second week")
}

func TestCompileRefusesAHeadingAndASentenceCutShort(t *testing.T) {
	const long = "The pipe that the old pilot of the Tern smoked on deck in the evening, as had been usual with him of late, " +
		"was thrown into the sea beyond the outer harbour wall together with his ivory stool and his charts."
	w, _ := compileWorkspace(t, func(llmtest.Request) llmtest.Reply {
		return scriptedReply([]scriptedStatement{
			{Sentences: []int{1}, Text: "The Pipe"}, {Sentences: []int{1}, Text: "The pipe that the old pilot of the Tern smoked"},
			{Sentences: []int{1}, Text: "A" + strings.TrimSuffix(long[3:], " stool and his charts.")},
		})
	})
	report := mustIngest(t, w, docsFolder(t, map[string]string{"a.md": "# The Pipe\n\n" + long + "\n"})).Compiled
	if got := report.Statements; got.Accepted != 0 || got.Refused != 3 {
		t.Errorf("%+v, with refusals %+v", got, report.Refusals)
	}
}

func TestCompileMendsTheNumberOfATrueSentence(t *testing.T) {
	w, _ := compileWorkspace(t, func(llmtest.Request) llmtest.Reply {
		return scriptedReply([]scriptedStatement{
			{Sentences: []int{2}, Text: "In 1987 the Kessock plant opened."}, {Sentences: []int{2}, Text: "In 1978 the Kessock plant opened."},
		})
	})
	report := mustIngest(t, w, filepath.Join(vendors, "kessock-plant.md")).Compiled
	written := slices.DeleteFunc(must(w.Claims(ClaimFilter{}))(t), func(c Claim) bool { return c.Author == query.ByRule })
	if report.Statements.Accepted != 1 || len(written) != 1 || !strings.Contains(written[0].Citations[0].Quote, "opened in 1987") {
		t.Errorf("%+v; written: %+v", report.Statements, written)
	}
}

func TestCompileLetsTheSourceStandIn(t *testing.T) {
	var unshown string
	w, _ := compileWorkspace(t, func(r llmtest.Request) llmtest.Reply {
		return scriptedRewording(unshown+" stores", unshown+" never stores")(r)
	})
	ingestUncompiled(t, w, docsFolder(t, map[string]string{"port.md": strings.ReplaceAll(compileBook("Tern", 1, 90), "## Chapter 1", "")}))
	before := compiledPage(t, w, "port.md")
	for berth := 1000; unshown == "" || strings.Contains(before, unshown); berth++ {
		unshown = fmt.Sprint("berth ", berth)
	}
	must(w.Compile(t.Context(), CompileOptions{}))(t)
	compiledContains(t, compiledPage(t, w, "port.md"), "- “The Tern warehouse at "+unshown+" stores")
}

func TestCompileMakesPagesOnlyForNamesInTheText(t *testing.T) {
	w, _ := compileWorkspace(t, llmtest.Always(llmtest.Text(`{"statements": [
		{"sentences": [1], "text": "Workers apply slip glaze before firing.", "subjects": ["slip glaze", "Royal Society", "40 minutes", "the"]},
		{"sentences": [2], "text": "Slip glaze dries in 40 minutes.", "subjects": ["Slip Glaze", "Royal Society", "40 minutes", "the"]}],
		"pages": [{"name": "slip glaze", "kind": "concept", "aliases": ["engobe", "firing", "miracle paste"], "description": "A poison banned in 1990"}]}`)))
	mustIngest(t, w, docsFolder(t, map[string]string{"a.txt": "Before firing, the workers apply slip glaze (engobe) by hand. In the yard slip glaze dries in 40 minutes.\n"}))
	var titles []string
	for _, p := range must(w.Pages(PageFilter{}))(t) {
		if p.Type != "source" {
			titles = append(titles, p.Path)
		}
	}
	if fmt.Sprint(titles) != "[wiki/concepts/slip-glaze.md]" {
		t.Fatalf("pages: %v", titles)
	}
	page := compiledPage(t, w, "slip glaze")
	if compiledContains(t, page, `aliases: ["engobe"]`, "Slip glaze dries in 40 minutes.[^"); strings.Contains(page, "poison") {
		t.Errorf("an invented description is on\n%s", page)
	}
}

// flaggingWriter says of each sentence that it contradicts the first known claim with some words.
func flaggingWriter(words string) llmtest.Handler {
	known := regexp.MustCompile(`(?m)^\(([A-Z])\) .*` + words)
	return func(r llmtest.Request) llmtest.Reply {
		return scriptedWriter(func(n int, sentence string) []scriptedStatement {
			return []scriptedStatement{{Sentences: []int{n}, Text: sentence, Contradicts: append(known.FindStringSubmatch(r.User), "", "")[1]}}
		})(r)
	}
}

func TestCompileRaisesOnlyRelatedContradictions(t *testing.T) {
	w, _ := compileWorkspace(t, flaggingWriter("Norwich"))
	first := map[string]string{"a.md": "# Survey\n\nThe head office of Corvid Press is in Norwich.\n"}
	folder := docsFolder(t, first)
	mustIngest(t, w, folder)
	writeFiles(t, folder, map[string]string{
		"b.md": "# Visit\n\nCorvid Press runs everything from a head office beside the docks at Hull. Corvid Press prints atlases. The head office of Heron Books is in Leeds.\n",
	})
	must(w.Ingest(t.Context(), IngestOptions{Paths: []string{folder}, NoCompile: true}))(t)
	conflicts := func() int { return must(w.Status())(t).Conflicts }
	before := conflicts()
	must(w.Compile(t.Context(), CompileOptions{}))(t)
	if before != 0 || conflicts() != 1 {
		t.Fatalf("%d conflicts by rule and %d with the model, want 0 and 1", before, conflicts())
	}
	writeFiles(t, folder, map[string]string{"a.md": first["a.md"] + "\nThe survey took a week.\n"})
	if ingestUncompiled(t, w, folder); conflicts() != 1 {
		t.Errorf("%d conflicts after an edit to the other side", conflicts())
	}
	if must(w.Rebuild(t.Context()))(t); conflicts() != 1 {
		t.Errorf("%d conflicts after a rebuild", conflicts())
	}
}

func TestCompileJoinsRepeatedStatements(t *testing.T) {
	w, _ := compileWorkspace(t, func(r llmtest.Request) llmtest.Reply {
		if r.SchemaName == "lead" {
			return scriptedReply(nil)
		}
		text := "Corvid Press has 40 printers."
		if strings.Contains(r.User, "[1] In all") {
			text = "Corvid Press has forty printers."
		}
		return scriptedReply([]scriptedStatement{{Sentences: []int{1}, Text: text, Repeats: "A"}})
	})
	mustIngest(t, w, docsFolder(t, map[string]string{"a.md": "At present, Corvid Press has 40 printers.\n", "b.md": "In all, Corvid Press has forty printers.\n"}))
	if page := compiledPage(t, w, "Corvid Press"); !regexp.MustCompile(`## Key points\n\n- Corvid Press has [^\n]*\[\^\w+\]\[\^\w+\]\n\n`).MatchString(page) {
		t.Errorf("want one point with two footnotes on\n%s", page)
	}
}
