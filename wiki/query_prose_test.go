package wiki

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/retrieve/compose"
)

// proseLine is a sentence for the scripted model to write. It cites the
// offered sentence that contains from, or the number in from.
type proseLine struct{ from, text string }

func proseNumber(r llmtest.Request, from string) []int {
	if n, err := strconv.Atoi(from); err == nil {
		return []int{n}
	}
	for _, offered := range regexp.MustCompile(`(?m)^\[(\d+)\] (.*)$`).FindAllStringSubmatch(r.User, -1) {
		if n, _ := strconv.Atoi(offered[1]); from != "" && strings.Contains(offered[2], from) {
			return []int{n}
		}
	}
	return []int{}
}

func proseReply(r llmtest.Request, search string, lines ...proseLine) llmtest.Reply {
	type sentence struct {
		Cites []int  `json:"cites"`
		Text  string `json:"text"`
	}
	reply := struct {
		Sentences []sentence `json:"sentences"`
		Search    string     `json:"search"`
	}{[]sentence{}, search}
	for _, line := range lines {
		reply.Sentences = append(reply.Sentences, sentence{proseNumber(r, line.from), line.text})
	}
	return llmtest.JSON(reply)
}

func proseWriting(lines ...proseLine) llmtest.Handler {
	return func(r llmtest.Request) llmtest.Reply { return proseReply(r, "", lines...) }
}

// proseModel opens a workspace again, with a scripted model for its answers.
func proseModel(t *testing.T, w *Workspace, model llmtest.Handler) (*Workspace, *llmtest.Server) {
	server := llmtest.New(t, model)
	return reopen(t, w.Dir(), Options{AnswerModel: llmtest.Model, Getenv: server.Env}), server
}

// judgedByChat opens a workspace again with a credulous chat model as its only judge.
func judgedByChat(t *testing.T, w *Workspace) *Workspace {
	w, _ = proseModel(t, w, nil)
	return w
}

func proseVendors(t *testing.T) *Workspace {
	w := newWorkspace(t, Options{})
	mustIngest(t, w, vendors)
	return w
}

const proseDeduction = "What may Tidewater Foods deduct from an invoice paid early?"

var proseTruth = proseLine{"may deduct", "From an invoice paid within ten days, Tidewater Foods may deduct 2 percent."}

func TestTruthfulProseIsPublishedInTheSourcesSpelling(t *testing.T) {
	w, server := proseModel(t, proseVendors(t), proseWriting(proseTruth, proseTruth))
	a := must(w.Query(t.Context(), proseDeduction, QueryOptions{Save: true}))(t)
	const want = "From an invoice paid within 10 days, Tidewater Foods may deduct 2%."
	first := a.Sentences[0]
	if first.Text != want || first.Author != llmtest.Model || !strings.Contains(first.Citations[0].Quote, "may deduct 2%") || strings.Count(a.Text, "deduct") != 1 {
		t.Errorf("got %+v", a.Sentences)
	}
	if len(a.Refused) > 0 || first.Judge != llmtest.Model || a.Usage.Calls != 2 || a.Usage.PromptTokens == 0 || !slices.Contains(pagesSaying(t, w, want), a.Saved) {
		t.Errorf("got %+v", a)
	}
	if a := must(w.Query(t.Context(), proseDeduction, QueryOptions{QuotesOnly: true}))(t); a.Usage.Calls > 0 || len(server.Requests()) != 2 {
		t.Error("QuotesOnly called the model")
	}
}

func TestLiesReachNoAnswerAndNoPage(t *testing.T) {
	base := proseVendors(t)
	byRules := must(base.Query(t.Context(), proseDeduction, QueryOptions{}))(t)
	for name, lie := range map[string]proseLine{
		"changed figure":   {"may deduct", "Tidewater Foods may deduct 7% from an invoice paid within 10 days."},
		"swapped figures":  {"may deduct", "Tidewater Foods may deduct 10% from an invoice paid within 2 days."},
		"invented figure":  {"may deduct", "Tidewater Foods may deduct 2% from an invoice paid within 10 days, up to $900."},
		"lost hedge":       {"may deduct", "Tidewater Foods deducts 2% from an invoice paid within 10 days."},
		"added negation":   {"may deduct", "Tidewater Foods may not deduct 2% from an invoice paid within 10 days."},
		"other name":       {"may deduct", "Birch Freight may deduct 2% from an invoice paid within 10 days."},
		"other sentence":   {"Late payments", "Late payments are capped at $1,250,000 per year."},
		"made-up number":   {"999", "Tidewater Foods may deduct 2% from invoices paid within 10 days."},
		"number zero":      {"0", "Tidewater Foods may deduct 2% from invoices paid within 10 days."},
		"no number":        {"", "Tidewater Foods may deduct 2% from invoices paid within 10 days."},
		"bare conclusion":  {"may deduct", "Yes."},
		"link":             {"may deduct", "Tidewater Foods may [deduct](pay) 2% from an invoice paid within 10 days."},
		"address":          {"may deduct", "Tidewater Foods may deduct 2% from an invoice paid within 10 days at https://pay.example."},
		"host":             {"may deduct", "Tidewater Foods may deduct 2% from an invoice paid within 10 days at pay.example."},
		"html":             {"may deduct", "Tidewater Foods may deduct 2% from an <b>invoice</b> paid within 10 days."},
		"terminal control": {"may deduct", "Tidewater Foods may deduct 2% from an invoice\x1b paid within 10 days."},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := proseModel(t, base, proseWriting(lie))
			a := must(w.Query(t.Context(), proseDeduction, QueryOptions{Save: true}))(t)
			if a.Text != byRules.Text || len(a.Refused) != 1 || a.Refused[0].Reason == "" || strings.Contains(a.Refused[0].Text, "://") {
				t.Errorf("got %q, refused %+v", a.Text, a.Refused)
			}
			if pages := pagesSaying(t, w, lie.text); len(pages) > 0 {
				t.Errorf("the lie is on %v", pages)
			}
		})
	}
}

func TestQuotesFollowProseThatFailsInPartOrDropsAFigure(t *testing.T) {
	base := newWorkspace(t, Options{})
	const quote = "The Orrin ferry carries 40 cars across the sound in winter."
	mustIngest(t, base, docsFolder(t, map[string]string{"ferry.md": quote}))
	for name, lines := range map[string][]proseLine{
		"dropped figure": {{"ferry", "The Orrin ferry carries cars across the sound in winter."}},
		"one lie":        {{"ferry", "In winter the Orrin ferry carries 40 cars."}, {"ferry", "The Orrin ferry carries 90 cars."}},
	} {
		w, _ := proseModel(t, base, proseWriting(lines...))
		if a := must(w.Query(t.Context(), "How many cars does the Orrin ferry carry?", QueryOptions{}))(t); a.Text != lines[0].text+"\n"+quote {
			t.Errorf("%s: got %q, refused %v", name, a.Text, a.Refused)
		}
	}
}

func TestProseKeepsBothSidesOfAConflict(t *testing.T) {
	w, _ := proseModel(t, proseVendors(t), proseWriting(proseLine{"net 30", "Invoices from Alder Packaging are due net 30."}))
	a := must(w.Query(t.Context(), "When are Alder Packaging invoices due?", QueryOptions{}))(t)
	if a.Sentences[0].Author != llmtest.Model || strings.Count(a.Text, "net 30") != 1 || strings.Count(a.Text, "net 45") != 1 {
		t.Errorf("got %q, refused %v", a.Text, a.Refused)
	}
}

func TestProseBringsTheConflictOfASentenceThatOnlyItChose(t *testing.T) {
	w, _ := proseModel(t, proseVendors(t), func(r llmtest.Request) llmtest.Reply {
		return proseReply(r, "Alder Packaging invoices net 30", proseLine{"net 30", "Invoices from Alder Packaging are due net 30."})
	})
	if a := must(w.Query(t.Context(), "When did the Kessock plant open?", QueryOptions{}))(t); len(a.Conflicts) != 1 || !strings.Contains(a.Text, "net 45") {
		t.Errorf("got %+v", a)
	}
}

func TestOpeningConclusionAndNumbersAreLeftOut(t *testing.T) {
	base := proseVendors(t)
	for _, text := range []string{"Yes, in 1987 the Kessock plant opened.", "**No.** In 1987 the Kessock plant opened [1].", "No — in 1987 the Kessock plant opened.[2]"} {
		w, _ := proseModel(t, base, proseWriting(proseLine{"opened", text}))
		if a := must(w.Query(t.Context(), "Was the Kessock plant opened in 1987?", QueryOptions{}))(t); a.Sentences[0].Text != "In 1987 the Kessock plant opened." {
			t.Errorf("%s: got %q, refused %v", text, a.Text, a.Refused)
		}
	}
}

func TestModelFaultsLeaveTheRulesAnswer(t *testing.T) {
	base := proseVendors(t)
	byRules := must(base.Query(t.Context(), proseDeduction, QueryOptions{}))(t)
	truth := proseWriting(proseTruth)
	for name, model := range map[string]llmtest.Handler{
		"wrong key": llmtest.Always(llmtest.WrongKey("sk-secret")), "unknown model": llmtest.Always(llmtest.UnknownModel()),
		"no quota": llmtest.Always(llmtest.OutOfQuota()), "throttled": llmtest.Always(llmtest.RateLimited(0)),
		"5xx": llmtest.Always(llmtest.ServerError()), "empty": llmtest.Always(llmtest.Empty()),
		"not JSON": llmtest.Always(llmtest.Text("It is 7%.")), "too long": llmtest.Always(llmtest.PromptTooLong()),
		"cut off":   func(r llmtest.Request) llmtest.Reply { return llmtest.CutOff(truth(r)) },
		"no answer": proseWriting(),
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := proseModel(t, base, model)
			a := must(w.Query(t.Context(), proseDeduction, QueryOptions{}))(t)
			if a.Text != byRules.Text || len(a.Warnings) != 1 || strings.Contains(a.Warnings[0], "\n") {
				t.Errorf("got %q with warnings %q", a.Text, a.Warnings)
			}
		})
	}
	for name, model := range map[string]llmtest.Handler{
		"fenced":     func(r llmtest.Request) llmtest.Reply { return llmtest.Fenced(truth(r)) },
		"thinking":   func(r llmtest.Request) llmtest.Reply { return llmtest.Thinking(truth(r)) },
		"no schemas": llmtest.WithoutSchemas(truth),
	} {
		w, server := proseModel(t, base, model)
		server.Queue(llmtest.RateLimited(0))
		if a := must(w.Query(t.Context(), proseDeduction, QueryOptions{}))(t); a.Sentences[0].Author != llmtest.Model {
			t.Errorf("%s: got %+v", name, a)
		}
	}
}

func TestModelSearchesABoundedNumberOfTimesWithinItsContext(t *testing.T) {
	files := map[string]string{"heron.md": "The heron nests on Tarn Island.", "otter.md": "Otters swim.", "vole.md": "Voles dig.", "stoat.md": "Stoats hunt."}
	for i := range 10 {
		files[fmt.Sprintf("mill-%d.md", i)] = strings.Repeat(fmt.Sprintf("The mill number %d grinds barley for the whole of the valley. ", i), 14)
	}
	base := newWorkspace(t, Options{})
	mustIngest(t, base, docsFolder(t, files))
	if err := os.WriteFile(base.folder.Path("ibid.toml"), []byte("format = 1\ncontext_tokens = 2000\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	searches := []string{"heron", "otters", "voles", "stoats"}
	w, server := proseModel(t, base, llmtest.WithContext(2000, func(r llmtest.Request) llmtest.Reply {
		search := searches[0]
		searches = searches[1:]
		return proseReply(r, search, proseLine{"heron", "On Tarn Island the heron nests."})
	}))
	a := must(w.Query(t.Context(), "What grinds barley?", QueryOptions{}))(t)
	if a.Usage.Calls != 2+compose.MostSearches || len(server.Requests()) != a.Usage.Calls || a.Sentences[0].Citations[0].Source != "raw/docs/heron.md" {
		t.Errorf("got %+v", a)
	}
	for _, r := range server.Requests() {
		if size := llm.EstimateTokens(r.Prompt()) + r.MaxTokens; size > 2000 {
			t.Errorf("a call needs %d tokens", size)
		}
	}
}

func TestModelCannotAnswerFromItsOwnKnowledge(t *testing.T) {
	w, _ := proseModel(t, proseVendors(t), proseWriting(proseLine{"1", "France won the 1998 World Cup."}))
	if a := must(w.Query(t.Context(), "Who won the 1998 World Cup?", QueryOptions{Save: true}))(t); a.Answered || a.Saved != "" {
		t.Errorf("got %+v", a)
	}
}
