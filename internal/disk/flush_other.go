//go:build !linux

package disk

func flush(paths []string) error { return flushEach(paths) }
