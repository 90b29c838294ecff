package wiki

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ibid-wiki/ibid/internal/bert"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/memo"
	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/retrieve"
)

const (
	// readableShare is how much of a text's letters a model must know for its opinion to count.
	readableShare = 0.6

	defaultTimeout = time.Minute
	// embeddingTimeout is the default for one batch of chunks on a server.
	embeddingTimeout = 5 * time.Minute
)

// timeout is the longest that a person is kept waiting for models.
func (w *Workspace) timeout() time.Duration {
	return cmp.Or(time.Duration(w.settings.Timeout), defaultTimeout)
}

// embedderShare is the part of the timeout that a question's vector may take, so that some is left for the answer.
func (w *Workspace) embedderShare() time.Duration { return w.timeout() / 3 }

// embedder is a loaded embedding model.
type embedder struct {
	// embed is for questions, and gives up sooner than embedChunks.
	embed, embedChunks func(ctx context.Context, texts []string) ([][]float32, error)
	// local is nil for a server's model.
	local *bert.Model
}

// reads reports whether the model knows the script that text is written in.
func (e *embedder) reads(text string) bool {
	return e.local == nil || e.local.Known(text) >= readableShare
}

// models holds the embedder, the reranker and the judges, which are loaded when first
// needed, and the work that outlasts the call which started it.
type models struct {
	mutex                        sync.Mutex
	localEmbedder, localReranker localModel
	judge, multilingualJudge     judgeSlot
	embedder                     *embedder
	reranked                     *memo.File
	offlineUntil                 time.Time
	awaited                      atomic.Bool // background work waits for the embedder to load

	life       context.Context // ends at close
	end        context.CancelFunc
	background sync.WaitGroup
}

// open reports whether close has yet to be called. The mutex must be held.
func (m *models) open() bool {
	if m.life == nil {
		m.life, m.end = context.WithCancel(context.Background())
	}
	return m.life.Err() == nil
}

// start runs work in the background, unless the workspace is closed. The mutex must be held.
func (m *models) start(work func(life context.Context)) bool {
	if !m.open() {
		return false
	}
	m.background.Go(func() { work(m.life) })
	return true
}

// inBackground starts work whose context ends with ctx or at Close, which waits for it.
func (w *Workspace) inBackground(ctx context.Context, work func(context.Context)) (started bool) {
	w.models.mutex.Lock()
	defer w.models.mutex.Unlock()
	return w.models.start(func(life context.Context) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(life, cancel)()
		work(ctx)
	})
}

func (m *models) close() (err error) {
	m.mutex.Lock()
	if m.open() {
		m.end()
	}
	m.mutex.Unlock()
	m.background.Wait()
	for _, model := range []*bert.Model{m.localEmbedder.model, m.localReranker.model, m.judge.model, m.multilingualJudge.model} {
		if model != nil {
			err = errors.Join(err, model.Close())
		}
	}
	return err
}

// newClient prepares for calls to a named model, without asking whether they
// are allowed. Unless the user has set a timeout, one may take as long as
// patience, or if that is 0, as suits the server.
func (w *Workspace) newClient(name string, patience time.Duration) (*llm.Client, error) {
	endpoint, err := llm.Resolve(name, w.options.Getenv, w.settings.BaseURL)
	if err != nil {
		return nil, invalid("%w", err)
	}
	return llm.New(endpoint, llm.Options{
		Parallel: w.settings.Parallel, Timeout: cmp.Or(time.Duration(w.settings.Timeout), patience),
		Announce: func(host string) { w.notice("sending text to %s for %s", host, endpoint.Model) },
		Warn:     func(message string) { w.notice("%s", message) },
	}), nil
}

// client connects to a chat model, or fails with ErrUntrusted. Nothing is sent until its first call.
func (w *Workspace) client(ctx context.Context, name string) (*llm.Client, error) {
	if err := w.CheckTrust(ctx, name); err != nil {
		return nil, err
	}
	return w.newClient(name, 0)
}

// optionalClient is client for work that can go on without the model. It returns nil if that is not trusted.
func (w *Workspace) optionalClient(ctx context.Context, name string) (*llm.Client, error) {
	client, err := w.client(ctx, name)
	if w.goWithout(name, err) {
		return nil, nil
	}
	return client, err
}

func onServer(embedder string) bool {
	return strings.HasPrefix(embedder, "openai:") || strings.HasPrefix(embedder, "ollama:")
}

// embedder returns the workspace's embedder, or nil if there is none to be had for now.
func (w *Workspace) embedder(ctx context.Context) (*embedder, error) {
	name := w.settings.Embedder
	if onServer(name) {
		return w.serversEmbedder(ctx, name)
	}
	if name != off {
		if model := w.load(ctx, &w.models.localEmbedder, name, "going on with keywords alone, and a later `ibid ingest` adds the vectors"); model != nil {
			return &embedder{embed: model.Embed, embedChunks: model.Embed, local: model}, ctx.Err()
		}
	}
	return nil, ctx.Err()
}

func (w *Workspace) serversEmbedder(ctx context.Context, name string) (*embedder, error) {
	if err := w.CheckTrust(ctx, name); w.goWithout(name, err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	m := &w.models
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.embedder != nil {
		return m.embedder, nil
	}
	client, err := w.newClient(name, embeddingTimeout)
	if err != nil {
		return nil, err
	}
	m.embedder = &embedder{embedChunks: client.Embed, embed: func(ctx context.Context, texts []string) (vectors [][]float32, err error) {
		err = client.Within(ctx, w.embedderShare(), func(ctx context.Context) error {
			vectors, err = client.Embed(ctx, texts)
			return err
		})
		return vectors, err
	}}
	return m.embedder, nil
}

// reranker returns what scores passages for a question, or nil if no model that reads it is to be had for now.
func (w *Workspace) reranker(ctx context.Context, question string) func(context.Context, string, []string) ([]float32, error) {
	m, name := &w.models, w.settings.Reranker
	if name == off || w.settings.Embedder == off {
		return nil
	}
	model := w.load(ctx, &m.localReranker, name, "going on without the reranker")
	if model == nil || model.Known(question) < readableShare {
		return nil
	}
	if w.scores == nil || len(model.Labels()) != 1 {
		return model.Score
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.reranked == nil {
		m.reranked = &memo.File{Root: w.scores, Name: settings.FolderFor(name), Width: 1, Model: model.Classify}
	}
	return m.reranked.Score
}

// vectors is where the embedder's vectors are kept. Each model has its own folder.
func (w *Workspace) vectors() retrieve.VectorFile {
	folder := settings.FolderFor(w.settings.Embedder)
	if w.cache != nil {
		return retrieve.VectorFile{Root: w.cache, Name: folder}
	}
	return retrieve.VectorFile{Root: w.root, Name: ".ibid/vectors/" + folder}
}
