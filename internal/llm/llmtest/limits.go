package llmtest

import (
	"fmt"
	"net/http"
	"strings"
)

// SetContext has the server report this context for any model. Until then it reports none.
func (s *Server) SetContext(tokens int) { s.context.Store(int64(tokens)) }

// Probes counts the requests for the model's limits, which Requests leaves out.
func (s *Server) Probes() int { return int(s.probes.Load()) }

// serveProbe answers a request for the model's limits, as vLLM or Ollama would, and reports whether r was one.
func (s *Server) serveProbe(w http.ResponseWriter, r *http.Request) bool {
	if r.Method != http.MethodGet && !strings.HasPrefix(r.URL.Path, "/api/") {
		return false
	}
	s.probes.Add(1)
	switch tokens := s.context.Load(); {
	case tokens > 0 && r.URL.Path == "/v1/models":
		_, _ = fmt.Fprintf(w, `{"data":[{"id":%q,"max_model_len":%d}]}`, Model, tokens)
	case tokens > 0 && r.URL.Path == "/api/ps":
		_, _ = fmt.Fprint(w, `{"models":[]}`)
	case tokens > 0 && r.URL.Path == "/api/show":
		_, _ = fmt.Fprintf(w, `{"parameters":"num_ctx %d"}`, tokens)
	default:
		http.NotFound(w, r)
	}
	return true
}
