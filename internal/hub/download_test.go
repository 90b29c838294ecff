package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// whole serves the file with its checksum, and honours Range.
func whole(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Repo-Commit", commit)
	w.Header().Set("Etag", `"`+gitHash+`"`)
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

// trickle passes on so many bytes of a body, then drops the connection.
type trickle struct {
	http.ResponseWriter
	bytes int
}

func (w trickle) Write(p []byte) (int, error) {
	if len(p) <= w.bytes {
		return w.ResponseWriter.Write(p)
	}
	_, _ = w.ResponseWriter.Write(p[:w.bytes])
	w.ResponseWriter.(http.Flusher).Flush()
	panic(http.ErrAbortHandler)
}

// headers records one header of each GET.
type headers struct {
	sync.Mutex
	seen []string
}

func (h *headers) note(r *http.Request, name string) {
	h.Lock()
	defer h.Unlock()
	if r.Method == http.MethodGet {
		h.seen = append(h.seen, r.Header.Get(name))
	}
}

func (h *headers) want(t *testing.T, want ...string) {
	t.Helper()
	h.Lock()
	defer h.Unlock()
	if !slices.Equal(h.seen, want) {
		t.Errorf("sent %q, want %q", h.seen, want)
	}
}

func TestBusyServerIsTriedAgain(t *testing.T) {
	for _, method := range []string{http.MethodHead, http.MethodGet} {
		var calls atomic.Int32
		serve(t, func(w http.ResponseWriter, r *http.Request) {
			if statuses := []int{429, 500, 503}; r.Method == method && int(calls.Add(1)) <= len(statuses) {
				w.WriteHeader(statuses[calls.Load()-1])
				return
			}
			whole(w, r)
		})
		wantFile(t, open(t, "org/model", Options{}), "small")
	}
}

func TestLongPauseIsNotWaitedFor(t *testing.T) {
	for name, value := range map[string]string{"Retry-After": "200", "RateLimit": `"resolvers";r=0;t=200`} {
		var calls atomic.Int32
		serve(t, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			w.Header().Set(name, value)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		if _, err := open(t, "org/model", Options{}).File(t.Context(), "small"); err == nil || calls.Load() != 1 {
			t.Errorf("%s: got %v after %d requests", name, err, calls.Load())
		}
	}
}

func TestBrokenDownloadResumes(t *testing.T) {
	var ranges headers
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		ranges.note(r, "Range")
		whole(trickle{w, 1}, r)
	})
	wantFile(t, open(t, "org/model", Options{}), "small")
	ranges.want(t, "", "bytes=1-", "bytes=2-", "bytes=3-", "bytes=4-", "bytes=5-")
}

func TestNextRunResumes(t *testing.T) {
	for name, c := range map[string]struct {
		first      string // what the interrupted run got
		ignores    bool   // the server knows no Range
		wantRanges []string
	}{
		"sound":    {"hel", false, []string{"", "bytes=3-"}},
		"damaged":  {"jel", false, []string{"", "bytes=3-", ""}},
		"complete": {content, false, []string{"", "bytes=6-", ""}},
		"no Range": {"hel", true, []string{"", "bytes=3-"}},
	} {
		t.Run(name, func(t *testing.T) {
			var ranges headers
			var gets atomic.Int32
			serve(t, func(w http.ResponseWriter, r *http.Request) {
				if ranges.note(r, "Range"); r.Method == http.MethodGet && gets.Add(1) == 1 {
					fmt.Fprint(w, c.first)
					w.(http.Flusher).Flush()
					<-r.Context().Done()
					return
				}
				if c.ignores {
					r.Header.Del("Range")
				}
				whole(w, r)
			})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			interrupted := open(t, "org/model", Options{Progress: func(string, int64, int64) { cancel() }})
			if _, err := interrupted.File(ctx, "small"); !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
			wantFile(t, open(t, "org/model", Options{}), "small")
			ranges.want(t, c.wantRanges...)
		})
	}
}

func TestTokenStaysWithTheHub(t *testing.T) {
	var atHub, atStorage headers
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		atStorage.note(r, "Authorization")
		whole(w, r)
	}))
	defer storage.Close()
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		if atHub.note(r, "Authorization"); r.URL.Path != "/renamed" {
			http.Redirect(w, r, "/renamed", http.StatusTemporaryRedirect)
		} else {
			http.Redirect(w, r, storage.URL, http.StatusFound)
		}
	})
	t.Setenv("HF_TOKEN", "mine\n")
	wantFile(t, open(t, "org/model", Options{}), "small")
	wantFile(t, open(t, "org/other", Options{Anonymous: true}), "small")
	atHub.want(t, "Bearer mine", "Bearer mine", "", "")
	atStorage.want(t, "", "")

	t.Setenv("HF_ENDPOINT", "http://mirror.test") // Open contacts nothing
	if open(t, "org/model", Options{}).token != "" {
		t.Error("the token would cross the network in the clear")
	}
}

func TestExpiredTokenDoesNotBarAPublicModel(t *testing.T) {
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		whole(w, r)
	})
	t.Setenv("HF_TOKEN", "expired")
	wantFile(t, open(t, "org/model", Options{}), "small")
}

func TestTildeIsTheHomeFolder(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for _, c := range []struct{ variable, value, want string }{
		{"XDG_CACHE_HOME", "", filepath.Join(home, ".cache/huggingface/hub")},
		{"XDG_CACHE_HOME", "~/c", filepath.Join(home, "c/huggingface/hub")},
		{"HF_HOME", "~/hf", filepath.Join(home, "hf/hub")},
		{"HF_HOME", "~hf", filepath.Join("~hf", "hub")},
		{"HF_HUB_CACHE", "~", home},
	} {
		t.Setenv("HF_HOME", "")
		t.Setenv("HF_HUB_CACHE", "")
		t.Setenv(c.variable, c.value)
		if got, err := cacheDir(); err != nil || got != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}
