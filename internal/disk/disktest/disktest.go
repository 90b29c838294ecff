// Package disktest opens a test's folder as a disk.Root, and closes it when the test ends.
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
