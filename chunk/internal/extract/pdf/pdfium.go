package pdf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// pdfiumEngine runs pdfium as WebAssembly, with no access to files or to our
// output. Each document gets an instance of its own.
type pdfiumEngine struct {
	cacheDir string
	timeout  time.Duration // for opening the file, and for each page
}

// shared is compiled when the first PDF is read, and kept for the process.
var shared struct {
	once  sync.Once
	ready chan struct{}
	pool  pdfium.Pool
	err   error
}

func (e pdfiumEngine) instance(ctx context.Context) (pdfium.Pdfium, error) {
	shared.once.Do(func() {
		shared.ready = make(chan struct{})
		go func() {
			defer close(shared.ready)
			cache := diskCache(e.cacheDir)
			if shared.pool, shared.err = startPool(cache); shared.err != nil && cache != nil {
				shared.pool, shared.err = startPool(nil) // the cache is damaged or read-only
			}
		}()
	})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-shared.ready:
	}
	if shared.err != nil {
		return nil, shared.err
	}
	return shared.pool.GetInstanceWithContext(ctx)
}

// diskCache returns nil when there is no folder to keep compiled code in.
func diskCache(dir string) wazero.CompilationCache {
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil
		}
		dir = filepath.Join(user, "ibid")
	}
	cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "pdfium"))
	if err != nil {
		return nil
	}
	return cache
}

func startPool(cache wazero.CompilationCache) (pdfium.Pool, error) {
	const memoryPages = 1 << 15 // of 64 KB: 2 GB
	// The context checks halve pdfium's speed. Without them a loop in
	// WebAssembly can be neither stopped nor preempted, and the next garbage
	// collection would freeze the whole program that embeds us.
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCloseOnContextDone(true).
		WithMemoryLimitPages(memoryPages)
	if cache != nil {
		config = config.WithCompilationCache(cache)
	}
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal:      runtime.GOMAXPROCS(0),
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(),
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}

func (e pdfiumEngine) read(ctx context.Context, data []byte, emit func([]word) error) error {
	lib, err := e.instance(ctx)
	if err != nil {
		return fmt.Errorf("start pdfium: %w; try the light PDF engine", err)
	}
	ctx, progress, release := watchdog(ctx, e.timeout)
	defer release()
	keep := context.AfterFunc(ctx, func() { _ = lib.Kill() })
	err = readDocument(lib, data, func(words []word) error {
		progress()
		return emit(words)
	})
	if !keep() {
		return context.Cause(ctx)
	}
	_ = lib.Kill() // frees the instance without running any more of its code
	return err
}

// watchdog returns a context that ends with errSlow unless progress is called within every timeout.
func watchdog(parent context.Context, timeout time.Duration) (ctx context.Context, progress, release func()) {
	ctx, cancel := context.WithCancelCause(parent)
	timer := time.AfterFunc(timeout, func() { cancel(errSlow) })
	return ctx, func() { timer.Reset(timeout) }, func() { timer.Stop(); cancel(nil) }
}

func readDocument(lib pdfium.Pdfium, data []byte, emit func([]word) error) error {
	doc, err := lib.OpenDocument(&requests.OpenDocument{File: &data})
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return errEncrypted
	case errors.Is(err, pdfiumerrors.ErrFormat):
		return damaged("cut short, or its structure is broken")
	case err != nil:
		return damaged(err)
	}
	count, err := lib.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})
	switch {
	case err != nil:
		return damaged(err)
	case count.PageCount == 0:
		return damaged("it has no pages")
	case count.PageCount > maxPages:
		return errTooLarge
	}
	for i := range count.PageCount {
		words, err := pageWords(lib, requests.Page{ByIndex: &requests.PageByIndex{Document: doc.Document, Index: i}})
		if errors.Is(err, errTooLarge) {
			return err
		} else if err != nil {
			return damaged(fmt.Sprintf("page %d cannot be read", i+1))
		}
		if err := emit(words); err != nil {
			return err
		}
	}
	return nil
}
