package wiki

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/bert"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/settings"
)

// readableShare is how much of a text's letters a model must know for its opinion to count.
const readableShare = 0.6

// embedder is a loaded embedding model.
type embedder struct {
	embed func(ctx context.Context, texts []string) ([][]float32, error)
	// local is nil for a server's model.
	local *bert.Model
}

// reads reports whether the model knows the script that text is written in.
func (e *embedder) reads(text string) bool {
	return e.local == nil || e.local.Known(text) >= readableShare
}

// models loads the embedder and the reranker when they are first needed. One
// that cannot be had is reported once, and work goes on without it.
type models struct {
	mutex                        sync.Mutex
	embedder                     *embedder
	reranker                     *retrieve.Reranker
	triedEmbedder, triedReranker bool
	offline                      bool
	loaded                       []*bert.Model
}

func (m *models) close() (err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, model := range m.loaded {
		err = errors.Join(err, model.Close())
	}
	m.loaded = nil
	return err
}

// loadLocal must be called with the models' mutex held.
func (w *Workspace) loadLocal(ctx context.Context, name, without string) *bert.Model {
	model, err := bert.Load(ctx, name, bert.Options{
		CachedOnly: w.models.offline,
		Progress: func(file string, done, total int64) {
			w.progress("downloading "+name+"/"+file, "bytes", int(done), int(total))
		},
	})
	if err != nil {
		if !w.models.offline && ctx.Err() == nil {
			w.notice("%v; %s", err, without)
			w.models.offline = true
		}
		return nil
	}
	w.models.loaded = append(w.models.loaded, model)
	return model
}

// client connects to a named model. Nothing is sent until its first call.
func (w *Workspace) client(name string) (*llm.Client, error) {
	endpoint, err := llm.Resolve(name, w.options.Getenv, w.settings.BaseURL)
	if err != nil {
		return nil, invalid("%w", err)
	}
	return llm.New(endpoint, llm.Options{
		Parallel: w.settings.Parallel,
		Announce: func(host string) { w.notice("sending text to %s for %s", host, endpoint.Model) },
		Warn:     func(message string) { w.notice("%s", message) },
	}), nil
}

// embedder returns the workspace's embedder, or nil if there is none to be had.
func (w *Workspace) embedder(ctx context.Context) (*embedder, error) {
	m, name := &w.models, w.settings.Embedder
	m.mutex.Lock()
	defer m.mutex.Unlock()
	switch {
	case m.triedEmbedder || name == off:
	case strings.HasPrefix(name, "openai:") || strings.HasPrefix(name, "ollama:"):
		client, err := w.client(name)
		if err != nil {
			return nil, err
		}
		m.embedder = &embedder{embed: client.Embed}
	default:
		if model := w.loadLocal(ctx, name, "going on with keywords alone, and a later `ibid ingest` adds the vectors"); model != nil {
			m.embedder = &embedder{embed: model.Embed, local: model}
		}
	}
	m.triedEmbedder = m.embedder != nil || ctx.Err() == nil
	return m.embedder, ctx.Err()
}

// reranker returns the workspace's reranker, or nil if there is none to be had.
func (w *Workspace) reranker(ctx context.Context) *retrieve.Reranker {
	m, name := &w.models, w.settings.Reranker
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if !m.triedReranker && name != off && w.settings.Embedder != off {
		if model := w.loadLocal(ctx, name, "going on without the reranker"); model != nil {
			m.reranker = &retrieve.Reranker{Model: model}
			if w.options.CacheDir != "" {
				m.reranker.CacheFile = filepath.Join(w.options.CacheDir, "scores", settings.FolderFor(name))
			}
		}
	}
	m.triedReranker = m.reranker != nil || ctx.Err() == nil
	return m.reranker
}

// vectors is where the embedder's vectors are kept. Each model has its own folder.
func (w *Workspace) vectors() retrieve.Vectors {
	folder := settings.FolderFor(w.settings.Embedder)
	if w.cache != nil {
		return retrieve.Vectors{Root: w.cache, Name: folder}
	}
	return retrieve.Vectors{Root: w.root, Name: ".ibid/vectors/" + folder}
}
