//go:build !linux

package disk

func (r *Root) flush(names []string) error { return r.flushEach(names) }
