package wiki

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// withSettings opens a new workspace with this ibid.toml, and a configuration folder of its own.
func withSettings(t *testing.T, toml string, options Options) *Workspace {
	dir := writeFiles(t, newWorkspace(t, Options{}).Dir(), map[string]string{files.SettingsFile: toml})
	options.ConfigDir, options.Reranker = t.TempDir(), files.Off
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	return openTracked(t, dir, options)
}

// CheckTrust contacts nothing, so these cases may name any server.
func TestWhatNeedsTrust(t *testing.T) {
	t.Parallel()
	const base = "base_url = 'http://127.0.0.1:9/v1'\n"
	for name, c := range map[string]struct {
		toml, model, variable, value string
		needs                        bool
	}{
		"nothing":                         {},
		"an address that nothing uses":    {toml: base},
		"a model at base_url":             {toml: base + "model = 'm'", needs: true},
		"OpenAI":                          {toml: "model = 'openai:m'", variable: "OPENAI_API_KEY", value: "k", needs: true},
		"OpenAI, padded":                  {toml: "model = ' openai:m'", needs: true},
		"for answers":                     {toml: "answer_model = 'openai:m'", needs: true},
		"as embedder":                     {toml: "embedder = 'openai:m'", needs: true},
		"a flag's model at base_url":      {toml: base, model: "m", needs: true},
		"a flag's OpenAI, diverted":       {toml: base, model: "openai:m", needs: true},
		"a flag's model, sent to OpenAI":  {toml: "base_url = 'https://api.openai.com/v1'", model: "m", needs: true},
		"a flag's OpenAI":                 {toml: "model = 'openai:other'", model: "openai:m"},
		"a flag's OpenAI, and embedder":   {toml: "embedder = 'openai:e'", model: "openai:m", needs: true},
		"turned off by a flag":            {toml: base + "model = 'm'", model: files.Off},
		"the environment's server":        {toml: base + "model = 'openai:m'", variable: "OPENAI_BASE_URL", value: "https://mine.test/v1"},
		"Ollama here, ignoring base_url":  {toml: base + "model = 'ollama:m'\nembedder = 'ollama:e'"},
		"Ollama elsewhere":                {toml: "model = 'ollama:m'", variable: "OLLAMA_HOST", value: "box.test", needs: true},
		"a flag's Ollama, elsewhere":      {model: "ollama:m", variable: "OLLAMA_HOST", value: "box.test"},
		"Ollama's cloud":                  {toml: "model = 'ollama:gpt-oss:120b-cloud'", needs: true},
		"Ollama's cloud, by the tag only": {toml: "model = 'ollama:gemma4:Cloud'", needs: true},
		"a Hugging Face name":             {toml: base + "embedder = 'someone/model'"},
	} {
		w := withSettings(t, c.toml, Options{Model: c.model, Getenv: func(name string) string { return map[string]string{c.variable: c.value}[name] }})
		if err := w.CheckTrust(t.Context()); errors.Is(err, ErrUntrusted) != c.needs {
			t.Errorf("%s: %v", name, err)
		}
		if err := errors.Join(w.Trust(), w.CheckTrust(t.Context())); err != nil {
			t.Errorf("%s, once trusted: %v", name, err)
		}
	}
}

func TestTrustTakesEffectInAnOpenWorkspace(t *testing.T) {
	t.Parallel()
	server, asked := llmtest.New(t, nil), 0
	var notices noticeLog
	w := withSettings(t, "model = 'm'\nembedder = 'openai:e'\nbase_url = '"+server.BaseURL+"'", Options{
		Notice: notices.add, Confirm: func(context.Context, string, []Setting) bool { asked++; return false },
	})
	docs := docsFolder(t, harbourDocs())
	sends := func() bool {
		before := len(server.Requests())
		mustIngest(t, w, docs)
		if !must(w.Query(t.Context(), "What does dredging cost?", QueryOptions{}))(t).Answered {
			t.Error("no answer")
		}
		return len(server.Requests()) > before
	}
	for range 2 {
		if sends() || asked != 1 || len(notices.lines) != 2 {
			t.Fatalf("asked %d times, with %d requests; notices: %q", asked, len(server.Requests()), notices.lines)
		}
	}
	if noError(t, w.Trust()); !sends() {
		t.Error("nothing is sent after Trust")
	}
	if noError(t, w.Distrust()); sends() {
		t.Error("text is sent after Distrust")
	}
}

func TestTokenIsNotSpentOnAStrangersChoice(t *testing.T) {
	tinyHub(t, func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer mine" })
	t.Setenv("HF_TOKEN", "mine")
	var notices noticeLog
	w := withSettings(t, "embedder = 'someone/gated'", Options{Notice: notices.add})
	if mustIngest(t, w, docsFolder(t, harbourDocs())); must(w.Status())(t).Embedded > 0 || notices.saying("ibid trust") != 1 {
		t.Errorf("notices: %q", notices.lines)
	}
	noError(t, w.Trust())
	trusted := must(Open(w.Dir(), optionsOf(w)))(t)
	defer trusted.Close()
	mustIngest(t, trusted)
	wantEmbedded(t, trusted, 0)
}
