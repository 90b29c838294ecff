package files

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRawPathStaysInRaw(t *testing.T) {
	for name, want := range map[string]string{
		"docs/a.md":                      "raw/docs/a.md",
		"../../a.md":                     "raw/a.md",
		"a\nb.md":                        "raw/a_b.md",
		"..":                             "raw/unnamed",
		strings.Repeat("é", 200) + ".md": "raw/" + strings.Repeat("é", 118) + ".md",
	} {
		if got := RawPath(name); got != want || !InRaw(got) {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
	for _, path := range []string{"raw/../ibid.toml", "wiki/a.md", "raw/", "raw//a.md"} {
		if InRaw(path) {
			t.Errorf("%q is taken to be in raw/", path)
		}
	}
}

func TestOptionsOverrideSettings(t *testing.T) {
	for _, c := range []struct {
		options            Options
		model, answerModel string
	}{
		{Options{}, "reader", "speaker"},
		{Options{Model: "flag"}, "flag", "flag"},
		{Options{AnswerModel: "flag"}, "reader", "flag"},
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, SettingsFile), []byte("model = 'reader'\nanswer_model = 'speaker'\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		f, err := Open(dir, c.options)
		if err != nil {
			t.Fatal(err)
		}
		if f.Settings.Model != c.model || f.Settings.AnswerModel != c.answerModel || f.AsWritten.Model != "reader" {
			t.Errorf("%+v: got %+v", c.options, f.Settings)
		}
		_ = f.Close()
	}
	if _, err := Open(t.TempDir(), Options{}); !errors.Is(err, ErrNoWorkspace) {
		t.Errorf("an empty folder gives %v", err)
	}
}
