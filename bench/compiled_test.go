package bench

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/bench/internal/articles"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/wiki"
)

func TestCompiledCallsOnlyAModelThatIsNamedAndTrusted(t *testing.T) {
	server, dir := llmtest.New(t, nil), t.TempDir()
	options := Options{Workspace: dir, Options: wiki.Options{Embedder: "none", CacheDir: t.TempDir(), ConfigDir: t.TempDir(), Getenv: func(string) string { return "" }}}
	_, err := wiki.Init(dir)
	err = errors.Join(err,
		os.WriteFile(filepath.Join(dir, "ibid.toml"), []byte("model = 'm'\nbase_url = '"+server.BaseURL+"'"), 0o644),
		os.WriteFile(filepath.Join(dir, "raw", "leave.md"), []byte("Employees get 15 days of vacation each year."), 0o644),
		os.WriteFile(filepath.Join(dir, "questions.jsonl"), []byte(`{"question": "How much vacation do employees get?", "answers": ["15 days"]}`), 0o644))
	w, opening := wiki.Open(dir, options.Options)
	if err = errors.Join(err, opening); err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	if _, err := w.Ingest(t.Context(), wiki.IngestOptions{NoCompile: true}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		model string
		trust func() error
		asked bool
	}{{"m", w.Distrust, false}, {"", w.Trust, false}, {"m", w.Trust, true}} {
		options.Model = c.model
		if err := c.trust(); err != nil {
			t.Fatal(err)
		}
		report, err := Compiled(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		paying := 0
		for _, s := range report.result.(compiledResult).Scores {
			if s.Stage == articles.Prose && s.TokensPerQuestion > 0 {
				paying++
			}
		}
		if told := strings.Contains(fmt.Sprint(report.Sections()), "quotes stood in"); told != c.asked {
			t.Errorf("model %q, which writes nothing: %v", c.model, report.Sections())
		}
		if sent := len(server.Requests()) + server.Probes(); (sent > 0) != c.asked || (paying == 3) != c.asked {
			t.Errorf("model %q: %d requests, and %d arms spent tokens", c.model, sent, paying)
		}
	}
}
