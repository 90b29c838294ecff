// Package disktest opens folders for tests.
package disktest

import (
	"testing"

	"github.com/ibid-wiki/ibid/internal/disk"
)

// Root opens dir until the test ends.
func Root(t testing.TB, dir string) *disk.Root {
	t.Helper()
	root, err := disk.Open(dir, "tmp")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = root.Close() })
	return root
}
