package hub

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	commit  = "0123456789abcdef0123456789abcdef01234567"
	content = "hello\n"
	gitHash = "ce013625030ba8dba906f756967f9e9ca394464a"
)

// serve points the package at an empty cache and a local server, and counts the downloads.
func serve(t *testing.T, handler http.HandlerFunc) (*httptest.Server, *atomic.Int32) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			requests.Add(1)
		}
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_CACHE", "")
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("HF_TOKEN", "")
	return server, &requests
}

// likeHub serves small files itself and redirects large ones to storage, which has its own ETags.
func likeHub(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/org/model/resolve/main/small":
		if r.Method == http.MethodHead { // as some mirrors do
			w.Header().Set("X-Repo-Commit", commit)
			w.Header().Set("Etag", `"`+gitHash+`"`)
		}
		fmt.Fprint(w, content)
	case "/org/model/resolve/" + commit + "/sub/large":
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		http.Redirect(w, r, "/storage", http.StatusFound)
	case "/storage", "/org/mirrored/resolve/main/small":
		w.Header().Set("Etag", strings.Repeat("f", 64))
		fmt.Fprint(w, content)
	default:
		http.NotFound(w, r)
	}
}

func open(t *testing.T, name string, opt Options) *Repo {
	repo, err := Open(name, opt)
	if err != nil {
		t.Fatal(err)
	}
	repo.firstPause = time.Millisecond
	return repo
}

func wantFile(t *testing.T, repo *Repo, file string) {
	t.Helper()
	path, err := repo.File(t.Context(), file)
	if got, _ := os.ReadFile(path); err != nil || string(got) != content {
		t.Errorf("%s: got %q, %v", file, got, err)
	}
}

func TestSecondRunMakesNoRequest(t *testing.T) {
	_, requests := serve(t, likeHub)
	var progress string
	opt := Options{Progress: func(file string, done, total int64) { progress = fmt.Sprint(file, " ", done, total) }}
	for range 2 {
		requests.Store(0)
		repo := open(t, "org/model", opt)
		wantFile(t, repo, "small")
		wantFile(t, repo, "sub/large")
		if _, err := repo.File(t.Context(), "absent"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("absent file: got %v", err)
		}
		wantFile(t, open(t, "org/mirrored", Options{}), "small")
	}
	if requests.Load() != 0 || progress != "sub/large 6 6" {
		t.Errorf("%d requests, last progress %q", requests.Load(), progress)
	}
}

func TestUsesPythonsCacheAndLocalFolders(t *testing.T) {
	_, requests := serve(t, likeHub)
	model := filepath.Join(os.Getenv("HF_HOME"), "hub", "models--org--model")
	for file, text := range map[string]string{"refs/main": commit, "snapshots/" + commit + "/small": content} {
		path := filepath.Join(model, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	wantFile(t, open(t, "org/model", Options{}), "small")
	folder := open(t, filepath.Join(model, "snapshots", commit), Options{})
	wantFile(t, folder, "small")
	if _, err := folder.File(t.Context(), "absent"); !errors.Is(err, fs.ErrNotExist) || requests.Load() != 0 {
		t.Errorf("got %v after %d requests", err, requests.Load())
	}
}

func TestOfflineMakesNoRequest(t *testing.T) {
	_, requests := serve(t, likeHub)
	repos := []*Repo{open(t, "org/model", Options{CachedOnly: true})}
	t.Setenv("HF_HUB_OFFLINE", "TRUE")
	for _, repo := range append(repos, open(t, "org/model", Options{})) {
		if _, err := repo.File(t.Context(), "small"); !errors.Is(err, ErrNotCached) || requests.Load() != 0 {
			t.Errorf("got %v after %d requests", err, requests.Load())
		}
	}
}

func TestRivalsShareOneDownload(t *testing.T) {
	_, requests := serve(t, likeHub)
	var rivals sync.WaitGroup
	for range 4 {
		repo := open(t, "org/model", Options{})
		rivals.Go(func() { wantFile(t, repo, "small") })
	}
	rivals.Wait()
	if requests.Load() != 1 {
		t.Errorf("%d requests, want 1", requests.Load())
	}
}

func TestFailedDownloadsLeaveNothing(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	send := func(body, header, value string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("X-Repo-Commit", commit)
			w.Header().Set(header, value)
			fmt.Fprint(w, body)
		}
	}
	stall := func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "hel")
		if r.Method == http.MethodGet {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    string
	}{
		"unknown":      {status(404), "no such model"},
		"private":      {status(401), "if the model is private"},
		"busy":         {status(503), "try again later"},
		"sign-in page": {send("<html>", "Content-Type", "text/html"), "sent a web page"},
		"wrong SHA-1":  {send("jello\n", "Etag", gitHash), "checksum"},
		"wrong SHA-2":  {send(content, "X-Linked-Etag", strings.Repeat("0", 64)), "checksum"},
		"short":        {send("hel", "Content-Length", "6"), "unexpected EOF"},
		"stalled":      {stall, "not responding"},
		"silent":       {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "not responding"},
	} {
		t.Run(name, func(t *testing.T) {
			serve(t, c.handler)
			repo := open(t, "org/model", Options{})
			if c.want == "not responding" {
				repo.stallTimeout = 50 * time.Millisecond
			}
			if _, err := repo.File(t.Context(), "small"); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			if _, err := repo.cached("small"); !errors.Is(err, ErrNotCached) {
				t.Errorf("the cache has word of the file: %v", err)
			}
		})
	}
}

func TestCancelledOrUnreachable(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server, _ := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	repo := open(t, "org/model", Options{})
	if _, err := repo.File(ctx, "small"); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	server.Close()
	if _, err := repo.File(t.Context(), "small"); err == nil || !strings.Contains(err.Error(), "check the network") {
		t.Errorf("unreachable: got %v", err)
	}
}

func TestBadNames(t *testing.T) {
	for _, name := range []string{"", "./no/such/folder", "a/b/c", "../model", "org/model?x", "two words"} {
		if _, err := Open(name, Options{}); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
