package models

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

func TestTrustHoldsUntilTheServerChanges(t *testing.T) {
	dir, config := t.TempDir(), t.TempDir()
	naming := func(server string) *Set {
		t.Helper()
		if err := os.WriteFile(filepath.Join(dir, files.SettingsFile), []byte("model = 'm'\nbase_url = '"+server+"'\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		ws, err := files.Open(dir, files.Options{Embedder: files.Off, ConfigDir: config})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = ws.Close() })
		return New(ws, func(string) string { return "" }, func(context.Context, string) bool { return false })
	}
	set := naming("https://one.invalid/v1")
	if err := set.CheckTrust(t.Context()); !errors.Is(err, ErrUntrusted) {
		t.Errorf("before Trust: %v", err)
	}
	if err := errors.Join(set.Trust(), set.CheckTrust(t.Context())); err != nil {
		t.Errorf("after Trust: %v", err)
	}
	if err := naming("https://two.invalid/v1").CheckTrust(t.Context()); !errors.Is(err, ErrUntrusted) {
		t.Errorf("with another server: %v", err)
	}
}
