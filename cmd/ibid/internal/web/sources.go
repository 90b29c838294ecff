package web

import (
	"cmp"
	"fmt"
	"html/template"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web/view"
	"github.com/ibid-wiki/ibid/wiki"
)

const (
	// reach is how many bytes of a source are shown on each side of a mark, and added by each "more".
	reach       = 12 << 10
	longestMark = 256 << 10
	claimsShown = 30
)

// numbers reads the request's parameters of those names into the variables. One that is absent is 0.
func numbers(r *http.Request, into map[string]*int) error {
	for name, variable := range into {
		value, err := strconv.ParseUint(cmp.Or(r.URL.Query().Get(name), "0"), 10, 30)
		if err != nil {
			return refuse(http.StatusBadRequest, "%s is %q, and must be a whole number from 0 to a billion", name, r.URL.Query().Get(name))
		}
		*variable = int(value)
	}
	return nil
}

// window is a stretch of a source, with the addresses of the stretches beside it.
type window struct {
	Rows           template.HTML
	Earlier, Later string
}

func windowOf(e *wiki.Excerpt, mark wiki.Citation) window {
	w := window{Rows: view.Rows(e, mark.Start, mark.End)}
	address := fmt.Sprintf("/part/more/%s?version=%s", view.Escape(e.Source.Path), e.Source.Version)
	if e.Start > 0 {
		w.Earlier = fmt.Sprintf("%s&before=%d", address, e.Start)
	}
	if e.End < e.Source.Bytes {
		w.Later = fmt.Sprintf("%s&after=%d", address, e.End)
	}
	return w
}

// source shows a source around ?start= and ?end=, or ?line=, or ?page=.
func (s *server) source(out http.ResponseWriter, r *http.Request) error {
	mark := wiki.Citation{Source: "raw/" + r.PathValue("path")}
	if err := numbers(r, map[string]*int{"start": &mark.Start, "end": &mark.End, "line": &mark.Line, "page": &mark.Page}); err != nil {
		return err
	}
	if mark.End == 0 && mark.Line+mark.Page > 0 {
		cited, err := s.w.Cite([]wiki.Citation{mark})
		if err != nil {
			return err
		}
		mark = cited[0]
	}
	mark.End = min(max(mark.End, mark.Start), mark.Start+longestMark)
	e, err := s.w.Excerpt(mark.Source, max(0, mark.Start-reach), mark.End+reach)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(e.Sentences, func(c wiki.Citation) bool { return c.End > mark.Start }); at >= 0 && mark.End > 0 {
		mark.Heading, mark.Page = e.Sentences[at].Heading, e.Sentences[at].Page
	}
	data := struct {
		window
		Source                      wiki.Source
		Heading, Address            string
		MarkStart, MarkEnd, PDFPage int
	}{windowOf(e, mark), e.Source, mark.Heading, served.Place(mark), mark.Start, mark.End, max(mark.Page, 1)}
	if wantsJSON(r) {
		return part(out, "reader", data)
	}
	return s.show(out, e.Source.Title, "reader", data)
}

// more continues a window ?before= or ?after= an offset of one ?version= of a source.
func (s *server) more(out http.ResponseWriter, r *http.Request) error {
	var before, after int
	if err := numbers(r, map[string]*int{"before": &before, "after": &after}); err != nil {
		return err
	}
	start, end := after, after+reach
	if before > 0 {
		start, end = max(0, before-reach), before
	}
	e, err := s.w.Excerpt(r.PathValue("path"), start, end)
	if err != nil {
		return err
	} else if e.Source.Version != r.URL.Query().Get("version") {
		return refuse(http.StatusConflict, "%s has changed; reload the page to read on", e.Source.Path)
	}
	w := windowOf(e, wiki.Citation{})
	if before > 0 {
		w.Later = ""
	} else {
		w.Earlier = ""
	}
	return part(out, "window", w)
}

func claimFilter(r *http.Request) (wiki.ClaimFilter, error) {
	filter := wiki.ClaimFilter{Source: r.URL.Query().Get("source"), Page: r.URL.Query().Get("page")}
	err := numbers(r, map[string]*int{"start": &filter.Start, "end": &filter.End})
	return filter, err
}

// claimsInRange lists the claims and pages that rest on a range of one source.
func (s *server) claimsInRange(out http.ResponseWriter, r *http.Request) error {
	filter, err := claimFilter(r)
	if err != nil {
		return err
	}
	claims, err := s.w.Claims(filter)
	if err != nil {
		return err
	}
	claims = slices.DeleteFunc(claims, func(claim wiki.Claim) bool { // a filter takes its source as a prefix
		return !slices.ContainsFunc(claim.Citations, func(c wiki.Citation) bool { return c.Source == filter.Source })
	})
	var paths []string
	for _, claim := range first(claimsShown, claims) {
		for _, path := range claim.Pages {
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return part(out, "rests", struct {
		Claims []wiki.Claim
		Total  int
		Pages  []view.Link
	}{first(claimsShown, claims), len(claims), s.linksAt(first(claimsShown, paths))})
}

// file sends a source's own file: a PDF to the browser's viewer, and anything else only as a download.
func (s *server) file(out http.ResponseWriter, r *http.Request) error {
	e, err := s.w.Excerpt(r.PathValue("path"), 0, 0)
	if err != nil {
		return err
	}
	file, err := view.Open(s.w, e.Source.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	kind, disposition := "application/octet-stream", "attachment"
	if view.IsPDF(e.Source) {
		kind, disposition = "application/pdf", "inline"
		out.Header().Set("Content-Security-Policy", "script-src 'none'; frame-ancestors 'self'")
	}
	out.Header().Set("Content-Type", kind)
	out.Header().Set("Content-Disposition", mime.FormatMediaType(disposition, map[string]string{"filename": path.Base(e.Source.Path)}))
	http.ServeContent(out, r, "", time.Time{}, file)
	return nil
}

func (s *server) sources(out http.ResponseWriter, r *http.Request) error {
	sources, err := s.w.Sources("")
	if err != nil {
		return err
	}
	filter := r.URL.Query().Get("q")
	sources = slices.DeleteFunc(sources, func(source wiki.Source) bool {
		return !strings.Contains(strings.ToLower(source.Title+"\n"+source.Path), strings.ToLower(filter))
	})
	sources, shown := paged(r, sources)
	return s.show(out, "Sources", "sources", struct {
		Sources []wiki.Source
		Filter  string
		Pager   pager
	}{sources, filter, shown})
}
