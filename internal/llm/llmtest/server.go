// Package llmtest is a scripted OpenAI-compatible server on the loopback interface, for tests.
//
//	server := llmtest.New(t, func(r llmtest.Request) llmtest.Reply { return llmtest.JSON(answerTo(r.User)) })
//	server.Queue(llmtest.RateLimited(0)) // the first call fails
//	client := llm.New(server.Endpoint(), llm.Options{Sleep: llmtest.NoSleep})
package llmtest

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ibid-wiki/ibid/internal/llm"
)

// Model is the bare model name in Server.Env. The server answers to any name.
const Model = "test-model"

const (
	chatPath       = "/v1/chat/completions"
	embeddingsPath = "/v1/embeddings"
)

// Request is a call that the server received.
type Request struct {
	Path, Query string
	Header      http.Header
	Body        []byte
	Model       string

	System, User string
	Format       string // "json_schema", "json_object" or ""
	SchemaName   string
	Schema       json.RawMessage
	MaxTokens    int // under either of its names
	Stream       bool

	Inputs []string // the texts of an embedding call
}

// Prompt is all the text that a chat call shows the model.
func (r Request) Prompt() string { return r.System + "\n" + r.User }

// A Handler plays the model. It may be called concurrently.
type Handler func(Request) Reply

// Server is a running fake. Its methods are safe for concurrent use.
type Server struct {
	BaseURL string // ends in /v1
	Host    string

	http *httptest.Server
	chat Handler

	context, probes atomic.Int64

	mu        sync.Mutex
	requests  []Request
	queue     []Reply
	embed     func(string) []float32
	intercept func(Request) (Reply, bool)
}

// New starts a server that stops when the test ends. A nil handler replies "{}".
// Unless they are intercepted, the second judge's calls go to SharesWords, not to the handler.
func New(t testing.TB, chat Handler) *Server {
	s := Start(chat)
	t.Cleanup(s.Close)
	return s
}

// Start is New for where there is no testing.TB. The caller must Close the server.
func Start(chat Handler) *Server {
	if chat == nil {
		chat = Always(Text("{}"))
	}
	s := &Server{chat: chat, embed: BagOfWords}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.BaseURL, s.Host = s.http.URL+"/v1", s.http.Listener.Addr().String()
	return s
}

// Close stops the server, ending any call that hangs.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// Env is an environment in which every kind of model name leads to this server.
func (s *Server) Env(variable string) string {
	return map[string]string{"IBID_MODEL": Model, "OPENAI_BASE_URL": s.BaseURL, "OLLAMA_HOST": s.Host}[variable]
}

// Endpoint is Model on this server.
func (s *Server) Endpoint() llm.Endpoint {
	return llm.Endpoint{Name: Model, Model: Model, BaseURL: s.BaseURL}
}

// NoSleep is an llm.Options.Sleep that returns at once.
func NoSleep(ctx context.Context, _ time.Duration) error { return ctx.Err() }

// Queue has the next calls, of either kind, answered with these replies.
func (s *Server) Queue(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, replies...)
}

// Intercept shows f each call, of either kind, that the queue does not answer.
// When f returns true, its reply is sent in place of the usual one.
func (s *Server) Intercept(f func(Request) (Reply, bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = f
}

// SetEmbedder replaces BagOfWords.
func (s *Server) SetEmbedder(embed func(text string) []float32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.embed = embed
}

// Requests returns the calls so far, in order of arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if s.serveProbe(w, r) {
		return
	}
	req, err := readRequest(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	reply := s.answer(req)
	switch {
	case reply.hang:
		<-r.Context().Done()
		return
	case reply.disconnect:
		panic(http.ErrAbortHandler) // net/http's way to drop a connection
	case reply.Status == 0 && req.Stream && !reply.unstreamed:
		stream(w, r, req, reply)
		return
	case reply.Status == 0:
		reply.Status, reply.Body = http.StatusOK, completion(req, reply)
	}
	w.Header().Set("Content-Type", "application/json")
	maps.Copy(w.Header(), reply.Header)
	w.WriteHeader(reply.Status)
	_, _ = io.WriteString(w, reply.Body) // the client may have left
}

func (s *Server) answer(req Request) Reply {
	s.mu.Lock()
	s.requests = append(s.requests, req)
	queue, intercept, embed := s.queue, s.intercept, s.embed
	s.queue = queue[min(1, len(queue)):]
	s.mu.Unlock()

	if len(queue) > 0 {
		return queue[0]
	}
	if intercept != nil {
		if reply, ok := intercept(req); ok {
			return reply
		}
	}
	switch req.Path {
	case chatPath:
		if req.Judging() {
			return Judge(SharesWords)(req)
		}
		return s.chat(req)
	case embeddingsPath:
		return embeddings(req.Inputs, embed)
	}
	return Raw(http.StatusNotFound, "404 page not found")
}

func readRequest(r *http.Request) (Request, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return Request{}, err
	}
	var wire struct {
		Model               string
		Input               []string
		Stream              bool
		Messages            []struct{ Role, Content string }
		MaxTokens           int `json:"max_tokens"`
		MaxCompletionTokens int `json:"max_completion_tokens"`
		Format              struct {
			Type       string
			JSONSchema struct {
				Name   string
				Schema json.RawMessage
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := json.Unmarshal(body, &wire); err != nil {
		return Request{}, err
	}
	req := Request{
		Path: r.URL.Path, Query: r.URL.RawQuery, Header: r.Header.Clone(), Body: body, Model: wire.Model, Inputs: wire.Input,
		Format: wire.Format.Type, SchemaName: wire.Format.JSONSchema.Name, Schema: wire.Format.JSONSchema.Schema,
		MaxTokens: cmp.Or(wire.MaxTokens, wire.MaxCompletionTokens), Stream: wire.Stream,
	}
	for _, m := range wire.Messages {
		if m.Role == "system" {
			req.System += m.Content
		} else {
			req.User += m.Content
		}
	}
	return req, nil
}
