package wiki

import (
	"context"
	"errors"
	"time"

	"github.com/ibid-wiki/ibid/internal/bert"
)

const (
	// A model that failed to load is tried again after a pause, which doubles each time.
	firstLoadPause   = 2 * time.Second
	longestLoadPause = 2 * time.Minute
	// retryWait is how long a question waits for such a try, which goes on without it.
	retryWait = 2 * time.Second
)

// localModel is a model that runs in this process. The models' mutex guards it.
type localModel struct {
	model   *bert.Model
	loading chan struct{} // closed when the try under way ends; nil if there is none
	pause   time.Duration // after the last try; 0 if none has failed
	nextTry time.Time
}

// load returns a model, or nil if it cannot be had for now. without says how work then goes on.
func (w *Workspace) load(ctx context.Context, slot *localModel, name, without string) *bert.Model {
	m := &w.models
	if share := shareOf(name); share != "" && !w.userNamed(name) {
		if err := w.requireTrust(ctx, name, share); err != nil {
			w.goWithout(name, err)
			return nil
		}
	}
	m.mutex.Lock()
	if slot.model == nil && slot.loading == nil && !time.Now().Before(slot.nextTry) {
		// When one model has just failed, the other is spared the same wait, and unless it is a judge the same warning.
		cachedOnly := slot.pause == 0 && time.Now().Before(m.offlineUntil)
		if m.start(func(life context.Context) { w.tryLoad(life, slot, name, without, cachedOnly) }) {
			slot.loading = make(chan struct{})
		}
	}
	model, loading, retrying := slot.model, slot.loading, slot.pause > 0
	m.mutex.Unlock()
	if loading == nil {
		return model
	}
	var patience <-chan time.Time
	if retrying {
		patience = time.After(retryWait)
	}
	select {
	case <-loading:
	case <-patience:
	case <-ctx.Done():
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slot.model
}

// tryLoad reports the first failure of a model, and its success after that.
func (w *Workspace) tryLoad(ctx context.Context, slot *localModel, name, without string, cachedOnly bool) {
	// A stranger's ibid.toml must not reach a repository in the user's name.
	anonymous := !w.userNamed(name) && !isDefaultModel(name) && !w.Trusted()
	model, err := bert.Load(ctx, name, bert.Options{
		CachedOnly: cachedOnly, Anonymous: anonymous,
		Progress: func(file string, done, total int64) {
			w.progress("downloading "+name+"/"+file, "bytes", int(done), int(total))
		},
	})
	switch first := slot.pause == 0; { // only the try under way changes it
	case err == nil && !first:
		w.notice("%s has now loaded", name)
	case err == nil, !first, cachedOnly && (slot == &w.models.localEmbedder || slot == &w.models.localReranker), ctx.Err() != nil:
	case anonymous && errors.Is(err, bert.ErrDenied):
		w.notice("%v, and run `ibid trust`, as only %s names it; %s", err, settingsFile, without)
	default:
		w.notice("%v; %s", err, without)
	}
	m := &w.models
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if slot.model = model; err != nil {
		slot.pause = min(max(2*slot.pause, firstLoadPause), longestLoadPause)
		slot.nextTry, m.offlineUntil = time.Now().Add(slot.pause), time.Now().Add(longestLoadPause)
	}
	close(slot.loading)
	slot.loading = nil
}
