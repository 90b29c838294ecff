package broad

import (
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/internal/corpustest"
)

func TestRead(t *testing.T) {
	for question, want := range map[string]reading{
		"Please summarise chapter 3.":        {intent: summary, names: []string{"chapter 3"}},
		"What are the main themes of Emma?":  {intent: themes, names: []string{"Emma"}},
		"How is Ahab related to Starbuck?":   {intent: relation, names: []string{"Ahab", "Starbuck"}},
		"刘备和关羽是什么关系？":                        {intent: relation, names: []string{"刘备", "关羽"}},
		"What calls `Server.Close()`?":       {intent: calls, names: []string{"Server.Close"}},
		"How many harpoons does Ahab forge?": {},
	} {
		got, ok := Read(question)
		if ok != (want.names != nil) || ok && (got[0].intent != want.intent || !slices.Equal(got[0].names, want.names)) {
			t.Errorf("%s reads as %+v", question, got)
		}
	}
}

func TestAChapterIsTheSameHoweverItsNumberIsWritten(t *testing.T) {
	for _, name := range []string{"chapter 24", "Chapter XXIV", "chapter twenty-four", "第二十四回", "第 24 章"} {
		if labels, rest := cutLabels(name); !slices.Equal(labels, []label{{"chapter", 24}}) || rest != "" {
			t.Errorf("%s gives %v and %q", name, labels, rest)
		}
	}
}

// ask puts a question to the first source.
func ask(t *testing.T, e retrieve.Engine, text string) (reply Reply) {
	question, _ := Read(text)
	err := e.View(func(c *retrieve.Corpus, index retrieve.Index) (err error) {
		reply, err = question.Answer(t.Context(), c.Within(provenance.Only(1)), index)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func TestASummaryKeepsToItsChapter(t *testing.T) {
	e := corpustest.Engine(t, "book.md", "# Voyage\n\n## Chapter I\n\nThe ship left the harbour with forty men on a cold morning.\n\n"+
		"## Chapter II\n\nA storm broke the mast in the night and the crew worked at the pumps.\n")
	if got := corpustest.Quotes(ask(t, e, "What happens in chapter two?").Claims); len(got) != 1 || !strings.HasPrefix(got[0], "A storm") {
		t.Errorf("got %q", got)
	}
	if reply := ask(t, e, "Summarise chapter 9"); !reply.Missing || len(reply.Claims) > 0 {
		t.Errorf("a chapter that is not there gives %+v", reply)
	}
}

func TestOnlyCodeInScopeCalls(t *testing.T) {
	const code = "package p\n\nfunc flushAll() {}\n\nfunc save() {\n\tflushAll()\n}\n\nfunc note() {\n\t// flushAll() is slow.\n\tprintln(\"flushAll()\")\n}\n"
	e := corpustest.Engine(t, "a.go", code, "b.go", "package p\n\nfunc quit() {\n\tflushAll() // at the end\n}\n")
	got := strings.Join(corpustest.Quotes(ask(t, e, "What calls flushAll?").Claims), "\n")
	if !strings.Contains(got, "\nflushAll()") && !strings.HasPrefix(got, "flushAll()") || strings.Contains(got, "println") || strings.Contains(got, "slow") || strings.Contains(got, "the end") {
		t.Errorf("got\n%s", got)
	}
}
