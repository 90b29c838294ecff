package llm

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

// clientOf is a client of a loopback server, with a key in its environment.
func clientOf(t *testing.T, name string, options Options, serve http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(serve)
	t.Cleanup(server.Close)
	e, err := Resolve(name, environment{"OPENAI_BASE_URL": server.URL + "/v1", "OLLAMA_HOST": server.URL, "OPENAI_API_KEY": secretKey}.get, "")
	if err != nil {
		t.Fatal(err)
	}
	return New(e, options)
}

// site is a server's replies, by path.
type site map[string]string

func (s site) serve(w http.ResponseWriter, r *http.Request) {
	if reply, ok := s[r.URL.Path]; ok {
		_, _ = io.WriteString(w, reply)
	} else {
		http.NotFound(w, r)
	}
}

func TestLimitsFromTheServer(t *testing.T) {
	listing := func(cards string) site { return site{"/v1/models": `{"data":[` + cards + `]}`} }
	unknown := Limits{DefaultContext, DefaultContext / 2}
	const maximum = `"model_info":{"general.architecture":"llama","llama.context_length":131072}`
	for name, c := range map[string]struct {
		model string
		site  site
		want  Limits
	}{
		"llama.cpp": {"any", site{
			"/v1/models": `{"data":[{"id":"m","owned_by":"llamacpp","meta":{"n_ctx_train":131072}}]}`, "/props": `{"default_generation_settings":{"n_ctx":8192}}`,
		}, Limits{8192, 4096}},
		"vLLM":                  {"m", listing(`{"id":"other","max_model_len":2048},{"id":"m","max_model_len":32768}`), Limits{32768, 16384}},
		"OpenRouter":            {"a/m:nitro", listing(`{"id":"b"},{"id":"a/m","context_length":1000000,"top_provider":{"context_length":200000,"max_completion_tokens":8192}}`), Limits{200000, 8192}},
		"OpenRouter, a variant": {"m:free", listing(`{"id":"m","context_length":64000},{"id":"m:free","context_length":8000,"top_provider":{"max_completion_tokens":null}}`), Limits{8000, 4000}},
		"Groq":                  {"m", listing(`{"id":"m","context_window":131072,"max_completion_tokens":65536}`), Limits{131072, longestReply}},
		"Mistral":               {"m-latest", listing(`{"id":"b"},{"id":"m-2","aliases":["m-latest"],"max_context_length":32000}`), Limits{32000, 16000}},
		"LM Studio":             {"m", site{"/api/v0/models": `{"data":[{"id":"m","state":"loaded","max_context_length":131072,"loaded_context_length":6000}]}`}, Limits{6000, 3000}},
		"LM Studio, not loaded": {"m", site{"/api/v0/models": `{"data":[{"id":"m","state":"not-loaded","max_context_length":131072}]}`}, unknown},
		"Ollama":                {"ollama:m", site{"/api/ps": `{"models":[{"name":"m:7b","context_length":2048},{"name":"m:latest","context_length":16384}]}`}, Limits{16384, 8192}},
		"Ollama, as a base URL": {"m:7b", site{"/api/ps": `{"models":[{"name":"m:7b","context_length":2048}]}`}, Limits{2048, 1024}},
		"Ollama, a Modelfile":   {"ollama:m", site{"/api/ps": `{"models":[]}`, "/api/show": `{"parameters":"stop \"x\"\nnum_ctx     12000",` + maximum + `}`}, Limits{12000, 6000}},
		"Ollama, not loading":   {"ollama:m", site{"/api/ps": `{"models":[]}`, "/api/show": `{` + maximum + `}`}, unknown},
		"Ollama's cloud":        {"ollama:m:cloud", site{"/api/ps": `{"models":[]}`, "/api/show": `{` + maximum + `}`}, Limits{131072, usualReply}},
		"another model":         {"m", listing(`{"id":"a","max_model_len":9000},{"id":"b","max_model_len":9000}`), unknown},
		"a field of other type": {"m", listing(`{"id":"m","context_length":"8k","max_model_len":9000}`), Limits{9000, 4500}},
		"absurd sizes":          {"m", listing(`{"id":"m","context_length":-1,"max_model_len":1000000000000}`), unknown},
		"not JSON":              {"m", site{"/v1/models": "<html>", "/props": "<html>"}, unknown},
		"a borrowed name":       {"gpt-4o", site{}, unknown},
	} {
		if got := clientOf(t, c.model, Options{}, c.site.serve).Limits(t.Context()); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestLimitsHaveOllamaLoadTheModel(t *testing.T) {
	t.Parallel()
	var loaded atomic.Bool
	finish := make(chan struct{})
	client := clientOf(t, "ollama:m", Options{}, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "":
			t.Error("Ollama was sent the key")
		case r.URL.Path == "/api/generate":
			<-finish
			loaded.Store(true)
		case loaded.Load():
			site{"/api/ps": `{"models":[{"name":"m:latest","context_length":32768}]}`}.serve(w, r)
		default:
			site{"/api/ps": `{"models":[]}`, "/api/show": `{}`}.serve(w, r)
		}
	})
	if got := client.Limits(t.Context()); got.Context != DefaultContext {
		t.Errorf("got %+v while the model loads", got)
	}
	close(finish)
	for start := time.Now(); client.Limits(t.Context()).Context != 32768; time.Sleep(time.Millisecond) {
		if time.Since(start) > 10*time.Second {
			t.Fatal("the loaded model's context was not learned")
		}
	}
}

func TestLimitsAreAskedForOnceAndWithTheKey(t *testing.T) {
	var asked atomic.Int32
	client := clientOf(t, "m", Options{}, func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1); r.Header.Get("Authorization") == "Bearer "+secretKey {
			site{"/v1/models": `{"data":[{"id":"m","max_model_len":9000}]}`}.serve(w, r)
		}
	})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if client.Limits(cancelled).Context != DefaultContext || client.KnownLimits(0).Context != DefaultContext || asked.Load() > 0 {
		t.Error("the server was asked too early")
	}
	if client.Limits(t.Context()).Context != 9000 || client.Limits(t.Context()) != client.KnownLimits(0) || asked.Load() != 1 {
		t.Errorf("%+v after %d requests", client.KnownLimits(0), asked.Load())
	}
}

func TestLimitsFailInSilence(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect to another server was followed") }))
	defer elsewhere.Close()
	for name, serve := range map[string]http.HandlerFunc{
		"hung":       func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"redirected": http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
		"refused":    func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) },
	} {
		client := clientOf(t, "m", Options{Timeout: 100 * time.Millisecond, Warn: func(message string) { t.Error(message) }}, serve)
		if got := client.Limits(t.Context()); got.Context != DefaultContext {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestLimitsByName(t *testing.T) {
	hosted := func(model string) *Client {
		return New(Endpoint{Model: model, BaseURL: "https://models.test/v1"}, Options{})
	}
	for model, want := range map[string]Limits{
		"gpt-4":                           {8192, 4096},
		"ft:gpt-4o-mini:org":              {128_000, 16_384},
		"gpt-4.1-mini":                    {1_000_000, longestReply},
		"openai/gpt-5.1":                  {272_000, longestReply},
		"gpt-5-chat-latest":               {128_000, 16_384},
		"o3-mini":                         {200_000, longestReply},
		"claude-3-5-haiku-latest":         {200_000, 8192},
		"us.anthropic.claude-sonnet-4-5":  {200_000, longestReply},
		"models/gemini-2.0-flash":         {1_000_000, 8192},
		"gemini-2.5-pro":                  {1_000_000, longestReply},
		"deepseek-chat":                   {64_000, 8192},
		"DeepSeek-R1-Distill-Qwen-1.5B":   {DefaultContext, 2048},
		"openai/gpt-oss-20b":              {DefaultContext, 2048},
		"someone/tiny-distilled-claude-4": {DefaultContext, 2048},
	} {
		if got := hosted(model).KnownLimits(0); got != want {
			t.Errorf("%s: got %+v, want %+v", model, got, want)
		}
	}
	var none *Client
	for _, c := range [][2]Limits{
		{none.KnownLimits(0), {DefaultContext, 2048}}, {hosted("gpt-4o").KnownLimits(6000), {6000, 3000}}, {hosted("m").KnownLimits(100_000), {100_000, usualReply}},
	} {
		if c[0] != c[1] {
			t.Errorf("got %+v, want %+v", c[0], c[1])
		}
	}
}
