package web

import (
	"encoding/json"
	"errors"
	"net/http"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/reply"
	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web/view"
	"github.com/ibid-wiki/ibid/wiki"
)

// api returns the JSON routes. Each replies as the command of its name does under --json.
func (s *server) api() map[string]func(*http.Request) (any, error) {
	lint := func(r *http.Request) (any, error) { return s.findings(r) }
	return map[string]func(*http.Request) (any, error){
		"GET /api/status":   func(*http.Request) (any, error) { return s.w.Status() },
		"GET /api/activity": func(*http.Request) (any, error) { return s.Activity.report(), nil },
		"GET /api/sources":  s.apiSources,
		"GET /api/pages":    s.apiPages,
		"GET /api/links":    func(r *http.Request) (any, error) { return s.w.Links(r.URL.Query().Get("page")) },
		"GET /api/show":     s.apiShow,
		"GET /api/text":     s.apiText,
		"GET /api/claims":   s.apiClaims,
		"GET /api/search":   s.apiSearch,
		"GET /api/review":   s.apiReview,
		"POST /api/review":  s.apiDecide,
		"GET /api/lint":     lint,
		"POST /api/lint":    lint,
		"POST /api/query":   func(r *http.Request) (any, error) { return s.query(r) },
		"POST /api/verify":  s.apiVerify,
		"POST /api/ingest":  func(r *http.Request) (any, error) { return s.ingest(r) },
	}
}

func decode(r *http.Request, into any) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return refuse(http.StatusBadRequest, "the body is not the JSON object that %s takes: %w", r.URL.Path, err)
	}
	return nil
}

func (s *server) apiSources(r *http.Request) (any, error) {
	sources, err := s.w.Sources(r.URL.Query().Get("source"))
	return reply.List("sources", sources), err
}

func (s *server) apiPages(r *http.Request) (any, error) {
	filter := wiki.PageFilter{Match: r.URL.Query().Get("q"), Type: r.URL.Query().Get("type")}
	if err := numbers(r, map[string]*int{"limit": &filter.Limit}); err != nil {
		return nil, err
	}
	pages, err := s.w.Pages(filter)
	return reply.List("pages", pages), err
}

func (s *server) apiShow(r *http.Request) (any, error) {
	query := r.URL.Query()
	if query.Get("claim") != "" {
		return s.w.Claim(query.Get("claim"))
	} else if query.Get("page") == "" {
		return nil, refuse(http.StatusBadRequest, "name what to show with ?page= or ?claim=")
	}
	p, err := view.Page(s.w, query.Get("page"))
	if err != nil {
		return nil, err
	}
	claims := []wiki.Claim{}
	if !view.IsIndex(p.Path) {
		claims, err = s.w.Claims(wiki.ClaimFilter{Page: p.Path})
	}
	return reply.Page{Page: p, Claims: claims}, err
}

func (s *server) apiText(r *http.Request) (any, error) {
	var start, end int
	if err := numbers(r, map[string]*int{"start": &start, "end": &end}); err != nil {
		return nil, err
	}
	source, text, err := s.w.Text(r.URL.Query().Get("source"))
	if end == 0 || end > len(text) {
		end = len(text)
	}
	return reply.Text{Source: source.Path, Text: text[min(start, end):end]}, err
}

func (s *server) apiClaims(r *http.Request) (any, error) {
	filter, err := claimFilter(r)
	if err != nil {
		return nil, err
	}
	claims, err := s.w.Claims(filter)
	return reply.List("claims", claims), err
}

func (s *server) apiSearch(r *http.Request) (any, error) {
	options := wiki.SearchOptions{Scope: scopeOf(r), Mode: wiki.Mode(r.URL.Query().Get("mode"))}
	if err := numbers(r, map[string]*int{"k": &options.K}); err != nil {
		return nil, err
	}
	hits, err := s.w.Search(r.Context(), r.URL.Query().Get("q"), options)
	return reply.List("hits", hits), err
}

// scope is wiki.Scope in a request's body.
type scope struct {
	Source string `json:"source"`
	AsOf   string `json:"as_of"`
}

func (s *server) query(r *http.Request) (*wiki.Answer, error) {
	var asked struct {
		scope
		Question string    `json:"question"`
		Mode     wiki.Mode `json:"mode"`
		Each     bool      `json:"each"`
		Save     bool      `json:"save"`
		Quotes   bool      `json:"quotes"`
	}
	ctx, err := r.Context(), decode(r, &asked)
	if asked.Save {
		ctx, err = s.serving, errors.Join(err, s.mayWrite())
	}
	if err != nil {
		return nil, err
	}
	defer s.Activity.begin()()
	return s.w.Query(ctx, asked.Question, wiki.QueryOptions{Scope: wiki.Scope(asked.scope), Mode: asked.Mode, Each: asked.Each, Save: asked.Save, QuotesOnly: asked.Quotes})
}

func (s *server) apiVerify(r *http.Request) (any, error) {
	var asked struct {
		scope
		Text string `json:"text"`
	}
	if err := decode(r, &asked); err != nil {
		return nil, err
	}
	results, err := s.w.Verify(r.Context(), asked.Text, wiki.VerifyOptions{Scope: wiki.Scope(asked.scope)})
	return reply.VerdictsOf(results), err
}
