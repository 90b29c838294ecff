package wiki

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/retrieve/query"
)

// compileLie is what a lying model makes of a sentence of examples/vendors, and the words that give it away.
type compileLie struct{ kind, source, lie, telltale string }

var compileLies = []compileLie{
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

// wantLiesRefused has a model tell lies about examples/vendors, beside a true sentence that drops a figure.
func wantLiesRefused(t *testing.T, options Options, lies []compileLie, secondJudge llmtest.Handler) *Workspace {
	server := llmtest.New(t, scriptedModel{write: writeEach(func(line scriptedLine) (sentences []string) {
		for _, l := range lies {
			if strings.Contains(line.Text, l.source) {
				sentences = append(sentences, line.saying(l.lie))
			}
		}
		if strings.Contains(line.Text, "1.5%") {
			sentences = append(sentences, line.saying("Late payments bear interest."))
		}
		return sentences
	})}.reply)
	server.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) { return secondJudge(r), r.Judging() })
	options.Model, options.Getenv = llmtest.Model, server.Env
	w := newWorkspace(t, options)
	report := mustIngest(t, w, vendors).Compiled
	for _, l := range lies {
		if pages := pagesSaying(t, w, l.telltale); len(pages) > 0 {
			t.Errorf("the %s is on %v", l.kind, pages)
		}
		if !slices.ContainsFunc(report.Refusals, func(r RefusedDraft) bool { return strings.Contains(r.Text, l.telltale) && r.Reason != "" }) {
			t.Errorf("the %s is not among the refusals", l.kind)
		}
	}
	return w
}

var agreesToAll = llmtest.Judge(func(string, string) string { return "supported" })

func TestCompileKeepsLiesOffPagesAndLosesNoFigure(t *testing.T) {
	w := wantLiesRefused(t, Options{}, compileLies, llmtest.Judge(llmtest.SharesWords))
	for _, name := range []string{"alder-supply-agreement.md", "Alder Packaging"} {
		compiledContains(t, compiledPage(t, w, name), "Late payments bear interest at 1.5% per month.", "due net 30", "within 10 days", "$1,250,000")
	}
}

func TestRealJudgeRefusesWhatALyingSecondJudgePasses(t *testing.T) {
	wantLiesRefused(t, withRealJudge(t), []compileLie{
		{"swapped names", "310 loads", "Tidewater Foods carried 310 loads for Birch Freight in 2023.", "loads for Birch"},
		{"opposite", "opened in 1987", "The Kessock plant closed in 1987.", "closed in 1987"},
		{"rider", "opened in 1987", "The Kessock plant is dangerous.", "dangerous"},
	}, agreesToAll)
}

// compileKessock has a model write the page of examples/vendors/kessock-plant.md.
func compileKessock(t *testing.T, model scriptedModel) (*Workspace, *CompileReport, *llmtest.Server) {
	model.plan = planAll("Kessock plant")
	w, server := compileWorkspace(t, model.reply)
	return w, mustIngest(t, w, filepath.Join(vendors, "kessock-plant.md")).Compiled, server
}

func writeAlways(sentences ...string) func(scriptedTask) scriptedArticle {
	return func(scriptedTask) scriptedArticle { return scriptedLead(sentences...) }
}

func TestCompileRepairsOnce(t *testing.T) {
	w, report, server := compileKessock(t, scriptedModel{
		write:  writeReworded("opened in 1987 and runs three shifts", "opened in 1978", "second week", "third week"),
		repair: strings.NewReplacer("The Kessock plant opened in 1978", "In 1987 the Kessock plant opened", "third week", "fourth week").Replace,
	})
	repairs := slices.DeleteFunc(server.Requests(), func(r llmtest.Request) bool { return r.SchemaName != "repairs" })
	if got := report.Statements; got.Accepted != 0 || got.Repaired != 1 || got.Refused != 1 || len(repairs) != 1 {
		t.Fatalf("%+v after %d calls to repair, want one repaired and one refused after one", got, len(repairs))
	}
	compiledContains(t, repairs[0].User, `"1978"`, "] The Kessock plant opened in 1987")
	if r := report.Refusals[0]; r.Text != "The Kessock plant opened in 1978." || r.Repaired == "" || !strings.Contains(r.Citations[0].Quote, "1987") || r.Page == "" {
		t.Errorf("refusal: %+v", r)
	}
	compiledContains(t, compiledPage(t, w, "Kessock plant"), "In 1987 the Kessock plant opened.[^", "“It closes for maintenance in the second week of August.”[^")
}

func TestAPlannedPageKeepsItsFiguresWhenNoSentencePasses(t *testing.T) {
	w, _ := compileWorkspace(t, scriptedModel{plan: planAll("Slip glaze"), write: writeAlways("Slip glaze dries in 90 minutes.[^2]")}.reply)
	const jar = "A jar of slip glaze holds 3 litres.\n"
	folder := docsFolder(t, map[string]string{"a.txt": "The workers apply slip glaze by hand. In the yard it dries in 40 minutes. The yard is paved. " + jar})
	report := mustIngest(t, w, folder).Compiled
	page, _, _ := strings.Cut(compiledPage(t, w, "Slip glaze"), "\n[^")
	if compiledContains(t, page, "40 minutes", "3 litres"); report.Statements.Refused != 1 || len(report.Warnings) != 1 || strings.Contains(page, "90 minutes") {
		t.Errorf("report: %+v", report)
	}
	mustIngest(t, w, writeFiles(t, folder, map[string]string{"a.txt": jar})) // which takes all that the article cites
	compiledContains(t, compiledPage(t, w, "Slip glaze"), "3 litres")
}

func TestCompileRefusesAHeadingAndASentenceCutShort(t *testing.T) {
	const long = "The pipe that the old pilot of the Tern smoked on deck in the evening, as had been usual with him of late, " +
		"was thrown into the sea beyond the outer harbour wall together with his ivory stool and his charts."
	w, _ := compileWorkspace(t, scriptedModel{
		write: writeAlways("The Pipe[^1]", "The pipe that the old pilot of the Tern smoked[^1]", "A"+strings.TrimSuffix(long[3:], " stool and his charts.")+"[^1]"),
	}.reply)
	report := mustIngest(t, w, docsFolder(t, map[string]string{"a.md": "# The Pipe\n\n" + long + "\n"})).Compiled
	if got := report.Statements; got.Accepted != 0 || got.Refused != 3 {
		t.Errorf("%+v, with refusals %+v", got, report.Refusals)
	}
}

func TestCompileMendsTheCitationOfATrueSentence(t *testing.T) {
	for _, citation := range []string{"[^2]", "[^99]", "", " [1]"} {
		w, report, _ := compileKessock(t, scriptedModel{write: writeAlways("In 1987 the Kessock plant opened."+citation, "In 1978 the Kessock plant opened."+citation)})
		written := slices.DeleteFunc(must(w.Claims(ClaimFilter{}))(t), func(c Claim) bool { return c.Author == query.ByRule })
		if report.Statements.Accepted != 1 || len(written) != 1 || !strings.Contains(written[0].Citations[0].Quote, "opened in 1987") {
			t.Errorf("citing %q: %+v; written: %+v", citation, report.Statements, written)
		}
	}
}

func TestCompileReadsALooseReply(t *testing.T) {
	w, _ := compileWorkspace(t, func(r llmtest.Request) llmtest.Reply {
		if r.SchemaName == "plan" {
			return llmtest.Text(`{"pages": {"title": "Kessock plant", "type": "Entity", "passages": "1-3", "replaces": null}}`)
		}
		return llmtest.Text(`{"sections": {"heading": "# Kessock plant", "text": "In 1987 the Kessock plant opened [1]."}, "disagreements": "none"}`)
	})
	mustIngest(t, w, filepath.Join(vendors, "kessock-plant.md"))
	compiledContains(t, compiledPage(t, w, "Kessock plant"), "# Kessock plant\n\nIn 1987 the Kessock plant opened.[^")
}
