package conflict

import (
	"hash/maphash"
	"slices"
	"sync/atomic"
)

// recent holds the latest readings, by hash of their text, as a statement is
// compared with many others in a row. A reading never changes once made.
var (
	recent [1024]atomic.Pointer[reading]
	seed   = maphash.MakeSeed()
)

// recall is read, remembered.
func recall(s Statement) *reading {
	slot := &recent[maphash.String(seed, s.Text)%uint64(len(recent))]
	r := slot.Load()
	if r == nil || r.Statement.Text != s.Text || r.Statement.Header != s.Header || r.Source != s.Source || r.Title != s.Title || r.Contract != s.Contract || !slices.Equal(r.About, s.About) {
		if r = read(s); r != nil {
			slot.Store(r)
		}
	}
	return r
}
