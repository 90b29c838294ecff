package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

// TestWriteScripts has a credulous chat model as the only judge, so that what is refused is refused by code.
func TestWriteScripts(t *testing.T) {
	server, judge := llmtest.New(t, nil), llmtest.Judge(func(string, string) string { return "supported" })
	server.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) { return judge(r), r.Judging() })
	scripts(t, "testdata/write", func(env *testscript.Env) error {
		env.Setenv("OPENAI_BASE_URL", server.BaseURL)
		env.Setenv("IBID_ANSWER_MODEL", "judge")
		for _, role := range []string{"AUTHOR", "COMMITTER"} {
			env.Setenv("GIT_"+role+"_NAME", "test")
			env.Setenv("GIT_"+role+"_EMAIL", "test@example.org")
		}
		return nil
	})
}
