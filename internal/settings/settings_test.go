package settings

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTemplateGivesTheDefaults(t *testing.T) {
	s, unknown, err := Load("ibid.toml", string(Template))
	if err != nil || unknown != nil || s.Format != Format || s.Embedder != DefaultEmbedder || s.Conflicts.Policy != KeepBoth {
		t.Errorf("got %+v, unknown keys %q, error %v", s, unknown, err)
	}
}

func TestLoad(t *testing.T) {
	s, unknown, err := Load("ibid.toml", "timeout = 90\nembeder = 'x'\n[conflicts]\npolicy = 'newer'\n")
	if err != nil || s.Timeout != Timeout(90*time.Second) || s.Conflicts.Policy != Newer || !slices.Equal(unknown, []string{"embeder"}) {
		t.Errorf("got %+v, unknown keys %q, error %v", s, unknown, err)
	}
}

func TestLoadRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"format = 99\ntimeout = 'soon'":  "upgrade ibid",
		"timeout = 'soon'":               "not a time above zero",
		"context_tokens = -1":            "or 0 to have it found out",
		"model =":                        "correct that line",
		"[conflicts]\npolicy = 'oldest'": `conflicts.policy is "oldest"`,
	} {
		if _, _, err := Load("ibid.toml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestFolderForTellsModelsOfOneNameApart(t *testing.T) {
	if a, b := FolderFor("one/MiniLM"), FolderFor("two/MiniLM"); a == b || !strings.HasPrefix(a, "minilm-") {
		t.Errorf("got %q and %q", a, b)
	}
}
