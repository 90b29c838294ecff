package wiki

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

const millQuestion = "What does each mill grind?"

// mills returns a workspace, and an answer of many sentences for a model to write.
func mills(t *testing.T) (w *Workspace, lines []proseLine) {
	files := map[string]string{}
	for i := 10; i < 30; i++ {
		files[fmt.Sprintf("mill-%d.md", i)] = fmt.Sprintf("Mill %d grinds barley in spring.", i)
		lines = append(lines, proseLine{fmt.Sprintf("Mill %d ", i), fmt.Sprintf("- In spring, mill %d grinds barley.", i)})
	}
	w = newWorkspace(t, Options{})
	mustIngest(t, w, docsFolder(t, files))
	writeFiles(t, w.Dir(), map[string]string{"ibid.toml": "format = 1\ncontext_tokens = 200000\nparallel = 2\n"})
	return w, lines
}

func TestSentencesAreToldWhileTheModelWritesButAfterTheSecondJudge(t *testing.T) {
	base, lines := mills(t)
	resume := make(chan struct{})
	w, server := proseModel(t, base, func(r llmtest.Request) llmtest.Reply {
		return llmtest.PauseBefore("mill 12", resume, proseReply(r, "", lines...))
	})
	t.Cleanup(func() {
		if !server.Requests()[0].Stream {
			t.Error("no stream was asked for")
		}
	})
	server.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) {
		return llmtest.Judge(func(source, statement string) string {
			return llmtest.SharesWords(source, strings.Replace(statement, "mill 11", "nothing whatsoever, perhaps, anywhere", 1))
		})(r), r.Judging()
	})
	var told []Sentence
	a := must(w.Query(t.Context(), millQuestion, QueryOptions{OnSentence: func(s Sentence) {
		if told = append(told, s); len(told) == 1 {
			close(resume)
		}
	}}))(t)
	if !reflect.DeepEqual(told, a.Sentences) || len(told) < len(lines) || len(a.Refused) != 1 || len(a.Warnings) > 0 {
		t.Fatalf("told %d sentences of %+v", len(told), a)
	}
	if told[1].Text != "Mill 11 grinds barley in spring." || told[1].Form != FormItem || a.Usage.Calls > 4 {
		t.Errorf("in %d calls, the second sentence is %+v", a.Usage.Calls, told[1])
	}
}

func TestAReplyThatStopsEarlyKeepsWhatItFinished(t *testing.T) {
	base, lines := mills(t)
	for name, fault := range map[string]func(llmtest.Reply) llmtest.Reply{
		"cut off": llmtest.CutOff,
		"broken":  func(r llmtest.Reply) llmtest.Reply { return llmtest.BreakBefore("mill 12", r) },
	} {
		w, _ := proseModel(t, base, func(r llmtest.Request) llmtest.Reply { return fault(proseReply(r, "", lines...)) })
		a := must(w.Query(t.Context(), millQuestion, QueryOptions{}))(t)
		if a.Sentences[1].Author != llmtest.Model || a.Usage.Calls != 2 || len(a.Warnings) != 1 || !strings.Contains(a.Warnings[0], "stops early") {
			t.Errorf("%s: got %+v", name, a)
		}
	}
}

func TestAServerThatCannotStreamGivesTheSameAnswer(t *testing.T) {
	base, lines := mills(t)
	for name, model := range map[string]llmtest.Handler{
		"refuses": llmtest.WithoutStreams(proseWriting(lines...)),
		"ignores": func(r llmtest.Request) llmtest.Reply { return llmtest.Unstreamed(proseReply(r, "", lines...)) },
	} {
		w, server := proseModel(t, base, model)
		a := must(w.Query(t.Context(), millQuestion, QueryOptions{}))(t)
		if len(a.Sentences) != len(lines) || slices.ContainsFunc(server.Requests(), func(r llmtest.Request) bool { return r.Format != "json_schema" }) {
			t.Errorf("%s: got %+v", name, a)
		}
	}
}

func TestMaterialIsWhatTheModelIsShown(t *testing.T) {
	base, _ := mills(t)
	w, server := proseModel(t, base, proseWriting())
	small, large := must(w.Material(t.Context(), millQuestion, QueryOptions{}, 100))(t), must(w.Material(t.Context(), millQuestion, QueryOptions{}, 100_000))(t)
	if small.Tokens > 100 || len(small.Citations) == 0 || len(large.Citations) != 20 || len(server.Requests()) > 0 {
		t.Fatalf("got %+v and %+v", small, large)
	}
	if must(w.Query(t.Context(), millQuestion, QueryOptions{}))(t); !strings.Contains(server.Requests()[0].User, ":\n"+large.Text+"\nQuestion") {
		t.Errorf("the model read %s", server.Requests()[0].User)
	}
}
