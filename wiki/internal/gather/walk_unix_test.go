//go:build unix

package gather

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestWalkOpensNoPipe(t *testing.T) {
	dir := plant(t, t.TempDir(), "a.md")
	for _, name := range []string{"pipe.md", ".gitignore"} {
		if err := syscall.Mkfifo(filepath.Join(dir, name), 0o666); err != nil {
			t.Skip(err)
		}
	}
	if got, reasons := walked(t, dir, Options{}); got != "a.md" || !strings.Contains(reasons["pipe.md"], "pipe") {
		t.Errorf("got %q, skipping %q", got, reasons)
	}
}
