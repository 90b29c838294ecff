package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

// Each script has a server at $SERVER, which makes the file "called" at
// each call, and a cloned.toml that names it. A model's name says how it behaves.
func TestModelScripts(t *testing.T) {
	scripts(t, "testdata/models", func(env *testscript.Env) error {
		server := llmtest.Start(compileModel)
		env.Defer(server.Close)
		server.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) {
			if err := os.WriteFile(filepath.Join(env.WorkDir, "called"), nil, 0o644); err != nil {
				t.Error(err)
			}
			switch {
			case r.Model == "hung", r.Model == "hung-on-questions" && strings.HasSuffix(r.Inputs[0], "?"):
				return llmtest.Hang(), true
			case r.Model == "throttled":
				return llmtest.RateLimited(200), true
			}
			return llmtest.Reply{}, false
		})
		env.Setenv("SERVER", server.BaseURL)
		env.Setenv("OLLAMA_HOST", server.Host)
		env.Setenv("AppData", filepath.Join(env.WorkDir, ".home"))
		return os.WriteFile(filepath.Join(env.WorkDir, "cloned.toml"),
			[]byte("model = 'honest'\nembedder = 'openai:words'\nreranker = 'none'\nbase_url = "+strconv.Quote(server.BaseURL)+"\n"), 0o644)
	})
}
