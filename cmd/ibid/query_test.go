package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

// answerModel replies with what the script's file "model/NAME" has, where NAME is that of the request's schema.
// There, «words» stand for the number of the offered sentence that has them.
func answerModel(dir string) llmtest.Handler {
	return func(r llmtest.Request) llmtest.Reply {
		_ = os.WriteFile(filepath.Join(dir, "prompt"), []byte(r.Prompt()), 0o644) // a script that needs it fails without it
		reply, _ := os.ReadFile(filepath.Join(dir, "model", r.SchemaName))
		return llmtest.Text(regexp.MustCompile(`«.*?»`).ReplaceAllStringFunc(string(reply), func(words string) string {
			for _, offered := range compileSentence.FindAllStringSubmatch(r.User, -1) {
				if strings.Contains(offered[2], strings.Trim(words, "«»")) {
					return offered[1]
				}
			}
			return "0"
		}))
	}
}

func TestAnswerScripts(t *testing.T) {
	scripts(t, "testdata/answer", func(env *testscript.Env) error {
		server := llmtest.Start(answerModel(env.WorkDir))
		env.Defer(server.Close)
		env.Setenv("OPENAI_BASE_URL", server.BaseURL)
		env.Setenv("OLLAMA_HOST", server.Host)
		return nil
	})
}
