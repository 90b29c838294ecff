package modelwork

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/models"
	"github.com/ibid-wiki/ibid/wiki/internal/publish"
	"github.com/ibid-wiki/ibid/wiki/internal/upkeep"
)

// work is work that waits for models. It is the workspace's writer only
// while it stores a result, so other writers come and go in between, and it must
// check each time that what the result was made from is still there.
type work struct {
	*models.Set
	job string

	storing  sync.Mutex // guards changes
	changes  publish.Changes
	warnings []string
}

// store runs do as the writer.
func (m *work) store(ctx context.Context, do func(*derive.Writer) error) error {
	m.storing.Lock()
	defer m.storing.Unlock()
	return upkeep.Write(ctx, m.Set.Folder, m.job, func(w *derive.Writer) error {
		defer func() { m.changes.Add(w.Changes) }()
		return do(w)
	})
}

func (m *work) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
	m.Notice(format, args...)
}

// A shift is the right to give one model the work that a workspace owes, so
// that nothing is paid for twice. Whoever finds it taken need not wait for a
// model that may hang: they leave a request, and the holder goes round again.
type shift struct {
	*files.Folder
	model string
}

// The requests that can be left, which are empty files beside the shift's lock.
const (
	again     = "again"
	againHeld = "again-held" // what the model writes must wait for approval
)

func (s shift) file(suffix string) string {
	return ".ibid/shifts/" + settings.FolderFor(s.model) + "." + suffix
}

// requested removes the requests that were left, and returns the one that counts, or "".
func (s shift) requested() (request string) {
	for _, name := range []string{again, againHeld} {
		if !s.Root.Gone(s.file(name)) && s.Root.RemoveAll(s.file(name)) == nil {
			request = name
		}
	}
	return request
}

// run calls work with "", and then with each request that is left meanwhile. If
// the shift is taken, it leaves a request unless that is "", and calls nothing.
func (s shift) run(leave string, work func(request string) error) (taken bool, err error) {
	if err := s.Root.MkdirAll(".ibid/shifts"); err != nil {
		return false, err
	}
	lock, err := s.Root.Lock(s.file("lock"))
	if err != nil {
		return false, err
	}
	defer lock.Close()
	ours, err := lock.TryLock()
	if err == nil && !ours && leave != "" {
		var file *os.File
		if file, err = s.Root.OpenFile(s.file(leave), os.O_CREATE|os.O_WRONLY); err == nil {
			_ = file.Close()           // it is empty
			ours, err = lock.TryLock() // the holder may have gone without seeing it
		}
	}
	if err != nil || !ours {
		return err == nil, err
	}
	s.requested() // any are from before this work
	for request := ""; ; {
		if err := errors.Join(work(request), lock.Unlock()); err != nil {
			return false, err
		}
		if s.Root.Gone(s.file(again)) && s.Root.Gone(s.file(againHeld)) {
			return false, nil
		}
		if ours, err := lock.TryLock(); err != nil || !ours {
			return false, err
		}
		if request = s.requested(); request == "" {
			return false, nil
		}
	}
}
