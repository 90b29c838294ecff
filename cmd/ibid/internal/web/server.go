// Package web serves a workspace to a browser and as a JSON API; its caller opens the socket. It
// reaches the workspace through package wiki, as the command line does, and so holds no database
// between requests. Packages view and graph make its HTML.
package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web/view"
	"github.com/ibid-wiki/ibid/wiki"
)

// Config says who may do what.
type Config struct {
	// Token, if set, is asked of every request.
	Token string
	// Hosts are the names that requests may use, beside localhost.
	Hosts    []string
	ReadOnly bool
	// MaxUpload is the most bytes that one request may add.
	MaxUpload int64
	// Activity should receive the workspace's progress and notices.
	Activity *Activity
	// MCP, if set, answers at /mcp behind the same guards.
	MCP http.Handler
}

type server struct {
	Config
	w *wiki.Workspace
	// serving ends when the server stops. Writes follow it and not their request, so that closing a tab cuts none short.
	serving context.Context
	// uploads admits few uploads at a time, as each is held in memory: one may
	// be waiting for the embedder and one for the chat model while a third goes in.
	uploads chan struct{}
}

// Handler serves a workspace. When ctx ends, so do the writes in progress.
func Handler(ctx context.Context, w *wiki.Workspace, config Config) http.Handler {
	if config.Activity == nil {
		config.Activity = &Activity{}
	}
	s := &server{Config: config, w: w, serving: ctx, uploads: make(chan struct{}, 3)}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(http.ResponseWriter, *http.Request) error{
		"/":                             s.unknown,
		"GET /assets/{name}":            s.asset,
		"POST /sign-in":                 s.signIn,
		"GET /{$}":                      s.home,
		"GET /wiki/{path...}":           s.page,
		"GET /claims/{path...}":         s.claims,
		"GET /graph/{path...}":          s.graph,
		"GET /part/backlinks/{path...}": s.backlinks,
		"GET /sources":                  s.sources,
		"GET /raw/{path...}":            s.source,
		"GET /part/raw/{path...}":       s.source,
		"GET /part/more/{path...}":      s.more,
		"GET /part/rests":               s.claimsInRange,
		"GET /file/{path...}":           s.file,
		"GET /search":                   s.search,
		"GET /part/found":               s.found,
		"GET /part/hits":                s.hits,
		"GET /ask":                      s.ask,
		"POST /part/answer":             s.answer,
		"POST /part/ingest":             s.ingested,
		"GET /review":                   s.review,
		"GET /part/cards":               s.cards,
		"GET /lint":                     s.lint,
		"GET /log":                      s.log,
	} {
		mux.HandleFunc(pattern, s.reporting(handle))
	}
	for pattern, call := range s.api() {
		mux.HandleFunc(pattern, s.reporting(func(out http.ResponseWriter, r *http.Request) error {
			result, err := call(r)
			if err != nil {
				return err
			}
			writeJSON(out, http.StatusOK, result)
			return nil
		}))
	}
	if config.MCP != nil {
		mux.Handle("/mcp", config.MCP)
	}
	return s.guarded(mux)
}

// refusal is an error with its HTTP status.
type refusal struct {
	status int
	error
}

func (r refusal) Unwrap() error { return r.error }

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

func (s *server) reporting(handle func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) {
		if err := handle(out, r); err != nil {
			s.fail(out, r, err)
		}
	}
}

func wantsJSON(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, "/api/") || strings.HasPrefix(r.URL.Path, "/part/") || r.URL.Path == "/mcp"
}

func (s *server) fail(out http.ResponseWriter, r *http.Request, err error) {
	status := http.StatusInternalServerError
	var refused refusal
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &tooLarge):
		status, err = http.StatusRequestEntityTooLarge, fmt.Errorf("the request is over the limit of %d MB; use the command line for this much", tooLarge.Limit>>20)
	case errors.As(err, &refused):
		status = refused.status
	case errors.Is(err, view.ErrNotPlain):
		status = http.StatusForbidden
	case errors.Is(err, wiki.ErrNotFound), errors.Is(err, view.ErrNoFile):
		status = http.StatusNotFound
	case errors.Is(err, wiki.ErrInvalid):
		status = http.StatusBadRequest
	}
	if wantsJSON(r) {
		writeJSON(out, status, map[string]string{"error": err.Error()})
		return
	}
	problem := struct{ Title, Message string }{http.StatusText(status), err.Error()}
	frame := s.frame(problem.Title, "")
	if status == http.StatusForbidden || status == http.StatusUnauthorized {
		frame = signedOutFrame(problem.Title)
	}
	_ = screen(out, status, frame, "error", problem) // nothing is left to tell it with
}

func writeJSON(out http.ResponseWriter, status int, value any) {
	out.Header().Set("Content-Type", "application/json")
	out.WriteHeader(status)
	_ = json.NewEncoder(out).Encode(value) // it fails only when the client has gone
}

func (s *server) frame(title, tab string) view.Frame {
	return view.Frame{Title: title, Tab: tab, Name: filepath.Base(s.w.Dir()), Root: "/", ReadOnly: s.ReadOnly}
}

// signedOutFrame tells nothing of the workspace, not even its name.
func signedOutFrame(title string) view.Frame {
	return view.Frame{Title: title, Name: "ibid", Root: "/", Bare: true}
}

// show replies with a whole screen.
func (s *server) show(out http.ResponseWriter, title, name string, data any) error {
	return screen(out, http.StatusOK, s.frame(title, name), name, data)
}

func screen(out http.ResponseWriter, status int, frame view.Frame, name string, data any) error {
	return writeHTML(out, status, func(page io.Writer) error { return view.Screen(page, frame, name, data) })
}

// part replies with a piece of HTML for a script to place.
func part(out http.ResponseWriter, name string, data any) error {
	return writeHTML(out, http.StatusOK, func(piece io.Writer) error { return view.Part(piece, name, data) })
}

// writeHTML sends nothing unless render succeeds, so that its error can be the reply.
func writeHTML(out http.ResponseWriter, status int, render func(io.Writer) error) error {
	var html bytes.Buffer
	if err := render(&html); err != nil {
		return err
	}
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	out.WriteHeader(status)
	_, _ = html.WriteTo(out) // it fails only when the client has gone
	return nil
}

func (s *server) unknown(_ http.ResponseWriter, r *http.Request) error {
	return refuse(http.StatusNotFound, "nothing here answers %s %s", r.Method, r.URL.Path)
}

func (s *server) asset(out http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("name")
	data, err := fs.ReadFile(view.Assets(), name)
	if err != nil {
		return s.unknown(out, r)
	}
	// Named here, since Windows lets its registry call a script plain text.
	out.Header().Set("Content-Type", map[string]string{
		".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
	}[filepath.Ext(name)])
	out.Header().Set("ETag", fmt.Sprintf(`"%.8x"`, sha256.Sum256(data)))
	http.ServeContent(out, r, name, time.Time{}, bytes.NewReader(data))
	return nil
}
