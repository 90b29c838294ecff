package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// flush syncs a few files one by one, and many with one call for their file system.
func flush(paths []string) error {
	if len(paths) <= 32 {
		return flushEach(paths)
	}
	file, err := os.Open(paths[0])
	if err != nil {
		return err
	}
	defer file.Close()
	return unix.Syncfs(int(file.Fd()))
}
