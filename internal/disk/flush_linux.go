package disk

import (
	"golang.org/x/sys/unix"
)

// flush syncs a few files one by one, and many with one call for their file system.
func (r *Root) flush(names []string) error {
	if len(names) <= 32 {
		return r.flushEach(names)
	}
	file, err := r.root.Open(names[0])
	if err != nil {
		return err
	}
	defer file.Close()
	return unix.Syncfs(int(file.Fd()))
}
