package wiki

import (
	"errors"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

func TestLimitsComeFromTheServerUnlessSet(t *testing.T) {
	for _, c := range []struct {
		model, toml   string
		known, asking int
	}{
		{llmtest.Model, "", 4096, 20_000},
		{"ollama:m", "", 4096, 20_000},
		{llmtest.Model, "context_tokens = 6000", 6000, 6000},
	} {
		server := llmtest.New(t, nil)
		server.SetContext(20_000)
		set := withSettings(t, c.toml, Options{Model: c.model, Getenv: server.Env}).models
		if got := set.KnownLimits(must(set.Client(t.Context(), c.model))(t)).Context; got != c.known || server.Probes() > 0 {
			t.Errorf("%+v: %d tokens are known, after %d probes", c, got, server.Probes())
		}
		first, probes := set.Limits(t.Context(), must(set.Client(t.Context(), c.model))(t)), server.Probes()
		if first.Context != c.asking || (probes > 0) != (c.toml == "") || len(server.Requests()) > 0 {
			t.Errorf("%+v: got %+v, after %d probes", c, first, probes)
		}
		next := must(set.Client(t.Context(), c.model))(t)
		if set.KnownLimits(next) != first || set.Limits(t.Context(), next) != first || server.Probes() != probes {
			t.Errorf("%+v: a second client did not learn from the first", c)
		}
	}
}

func TestOnlyARealAndTrustedRunAsksForLimits(t *testing.T) {
	server := llmtest.New(t, nil)
	server.SetContext(512)
	w := withSettings(t, "model = 'm'\nbase_url = '"+server.BaseURL+"'", Options{})
	mustIngest(t, w, docsFolder(t, harbourDocs()))
	must(w.Query(t.Context(), "What does dredging cost?", QueryOptions{}))(t)
	w = reopen(t, w.Dir(), Options{Model: llmtest.Model, Getenv: server.Env})
	if must(w.Compile(t.Context(), CompileOptions{DryRun: true}))(t); server.Probes() > 0 {
		t.Errorf("%d probes", server.Probes())
	}
	if _, err := w.Compile(t.Context(), CompileOptions{}); !errors.Is(err, ErrInvalid) {
		t.Errorf("compiling in 512 tokens: %v", err)
	}
}
