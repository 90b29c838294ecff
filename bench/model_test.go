package bench

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/bench/internal/model"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki"
)

// termsSet has one question. Its gold labels have words that the corpus lacks.
func termsSet(t *testing.T) string {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"corpus.jsonl": `{"id":"a","title":"Alder Packaging","text":"Alder Packaging invoices are due in 30 days."}
			{"id":"b","title":"Kessock","text":"The plant closes each August."}`,
		"questions.jsonl": `{"id":"secret-id","type":"secret-type","question":"When are Alder Packaging invoices due?","answers":["30 days","secret answer"],"file":"a"}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// saying is a model that gives this term in every answer, and shortens a reply to its first term.
func saying(term string) llmtest.Handler {
	sentence := "Invoices from Alder Packaging are due in " + term + "."
	return func(r llmtest.Request) llmtest.Reply {
		switch r.SchemaName {
		case "bench_answer":
			return llmtest.JSON(map[string]string{"answer": sentence})
		case "bench_short":
			return llmtest.JSON(map[string]string{"answer": regexp.MustCompile(`\d+ days`).FindString(r.User)})
		}
		return llmtest.Text(`{"sentences":[{"cites":[1],"text":"` + sentence + `"}],"search":"","statements":[]}`)
	}
}

func withModel(t *testing.T, server *llmtest.Server) Options {
	return Options{Dataset: termsSet(t), Arms: []wiki.Mode{wiki.ModeHybrid}, Options: wiki.Options{Model: llmtest.Model, Getenv: server.Env}}
}

func TestOnlyTheUngatedArmsPublishALie(t *testing.T) {
	for term, lies := range map[string]int{"30 days": 0, "45 days": 1} {
		server := llmtest.New(t, saying(term))
		r := mustRun(t, withModel(t, server)).Model
		if len(r.Arms) != 3 || r.BuildTokens == 0 || r.Reading == nil {
			t.Fatalf("%s: %+v", term, r)
		}
		for _, arm := range r.Arms {
			wrong, refused := lies, 0
			if arm.Name == string(wiki.ModeHybrid) {
				wrong, refused = 0, lies
			}
			if arm.WrongFigures != wrong || arm.LostFigures != wrong || arm.Refused != refused || arm.ExactMatch.Mean != float64(1-wrong) || arm.TokensPerQuestion == 0 {
				t.Errorf("%s: %+v", term, arm)
			}
		}
		for _, request := range server.Requests() {
			if strings.Contains(request.Prompt(), "secret") {
				t.Errorf("a gold label reached the model: %s", request.Prompt())
			}
		}
	}
}

func TestACorpusThatDoesNotFitHasNoArm(t *testing.T) {
	small := withModel(t, llmtest.New(t, saying("30 days")))
	small.ContextTokens = 10
	refusing := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
		if r.SchemaName == "bench_answer" && strings.Contains(r.User, "August") {
			return llmtest.PromptTooLong()
		}
		return saying("30 days")(r)
	})
	for _, options := range []Options{small, withModel(t, refusing)} {
		options.NoCompile = true
		if r := mustRun(t, options).Model; r.WholeCorpusFits || r.Arms[len(r.Arms)-1].Name != model.GateOff || r.BuildTokens != 0 {
			t.Errorf("got %+v", r)
		}
	}
}

func TestBadRepliesAreCountedAndAWrongKeyEndsTheRun(t *testing.T) {
	options := withModel(t, llmtest.New(t, llmtest.Always(llmtest.Empty())))
	options.NoCompile = true
	if arm := mustRun(t, options).Model.Arms[1]; arm.Failed != 1 || arm.ExactMatch.Mean != 0 {
		t.Errorf("got %+v", arm)
	}
	options.Getenv = llmtest.New(t, llmtest.Always(llmtest.WrongKey("k"))).Env
	if _, err := Run(t.Context(), offline(t, options)); !errors.Is(err, llm.ErrFatal) {
		t.Errorf("got %v", err)
	}
}
