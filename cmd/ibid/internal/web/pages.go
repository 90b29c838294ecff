package web

import (
	"cmp"
	"errors"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web/graph"
	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web/view"
	"github.com/ibid-wiki/ibid/wiki"
)

const (
	listed          = 100 // items of a long list on one screen
	neighboursDrawn = 28
)

var served view.Served

// pager is one screen of a long list, chosen by ?offset=.
type pager struct {
	First, Last, Total int
	Previous, Next     string
}

// paged returns the items of a list that a request asks for.
func paged[T any](r *http.Request, list []T) ([]T, pager) {
	query, total := r.URL.Query(), len(list)
	offset, _ := strconv.Atoi(query.Get("offset"))
	offset = max(0, min(offset, total-1))
	at := func(offset int) string {
		query.Set("offset", strconv.Itoa(offset))
		return "?" + query.Encode()
	}
	p := pager{First: offset + 1, Last: min(offset+listed, total), Total: total}
	if offset > 0 {
		p.Previous = at(max(0, offset-listed))
	}
	if p.Last < total {
		p.Next = at(p.Last)
	}
	return list[offset:p.Last], p
}

func first[T any](n int, list []T) []T { return list[:min(n, len(list))] }

func linksTo(pages []wiki.PageInfo) (links []view.Link) {
	for _, p := range pages {
		links = append(links, view.LinkTo(served, p))
	}
	return links
}

// linksAt describes the pages at some paths, leaving out those that have since gone.
func (s *server) linksAt(paths []string) (links []view.Link) {
	for _, path := range paths {
		if p, err := s.w.Page(path); err == nil {
			links = append(links, view.LinkTo(served, p.PageInfo))
		}
	}
	return links
}

func (s *server) article(p *wiki.Page) (*view.Article, error) {
	document := view.Parse(p.Path, p.Markdown)
	cited, err := s.w.Cite(document.Places)
	if err != nil {
		return nil, err
	}
	a := &view.Article{PageInfo: p.PageInfo, Outline: document.Outline, Live: true}
	a.Title = cmp.Or(a.Title, document.Title)
	a.Body, err = document.HTML(served, cited)
	return a, err
}

// backlinks follow their page, which need not wait while a much-mentioned name's are found.
func (s *server) backlinks(out http.ResponseWriter, r *http.Request) error {
	links, err := s.w.Links(r.PathValue("path"))
	if err != nil {
		return err
	}
	shown := linksTo(first(view.BacklinksShown, links.From))
	if len(links.From) > len(shown) {
		shown = append(shown, view.Link{Address: "/graph/" + view.Escape(r.PathValue("path")) + "#all", Title: "More →"})
	}
	return part(out, "backlinks", shown)
}

func (s *server) home(out http.ResponseWriter, _ *http.Request) error {
	status, err := s.w.Status()
	if err != nil {
		return err
	}
	data := struct {
		Status   *wiki.Status
		Index    *view.Article
		ReadOnly bool
	}{Status: status, ReadOnly: s.ReadOnly}
	if status.Sources > 0 {
		index, err := view.Page(s.w, view.IndexPath)
		if err != nil {
			return err
		}
		if data.Index, err = s.article(index); err != nil {
			return err
		}
	}
	return s.show(out, "", "home", data)
}

// page shows a page. /wiki/TITLE leads to it too.
func (s *server) page(out http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("path")
	if name == "" || "wiki/"+name == view.IndexPath {
		http.Redirect(out, r, "/", http.StatusFound)
		return nil
	} else if strings.HasSuffix(name, ".md") {
		name = "wiki/" + name
	}
	p, err := view.Page(s.w, name)
	if err != nil {
		return err
	} else if p.Path != name {
		http.Redirect(out, r, served.Page(p.Path), http.StatusFound)
		return nil
	}
	article, err := s.article(p)
	if err != nil {
		return err
	}
	return s.show(out, article.Title, "article", article)
}

func (s *server) claims(out http.ResponseWriter, r *http.Request) error {
	p, err := s.w.Page(r.PathValue("path"))
	if err != nil {
		return err
	}
	claims, err := s.w.Claims(wiki.ClaimFilter{Page: p.Path})
	if err != nil {
		return err
	}
	claims, shown := paged(r, claims)
	return s.show(out, "Claims of "+p.Title, "claims", struct {
		Page   wiki.PageInfo
		Claims []wiki.Claim
		Pager  pager
	}{p.PageInfo, claims, shown})
}

func (s *server) graph(out http.ResponseWriter, r *http.Request) error {
	p, err := s.w.Page(r.PathValue("path"))
	if err != nil {
		return err
	}
	links, err := s.w.Links(p.Path)
	if err != nil {
		return err
	}
	drawn := first(neighboursDrawn, neighboursOf(links.To, links.From))
	slices.SortStableFunc(drawn, func(a, b wiki.PageInfo) int { return cmp.Compare(a.Type, b.Type) })
	data := struct {
		Page                wiki.PageInfo
		Drawing             template.HTML
		Drawn               int
		Types               []string
		Backlinks, Outgoing []view.Link
	}{Page: p.PageInfo, Drawn: len(drawn), Backlinks: linksTo(links.From), Outgoing: linksTo(links.To)}
	data.Drawing = template.HTML(s.graphOf(append([]wiki.PageInfo{p.PageInfo}, drawn...)).Ring())
	for _, neighbour := range drawn {
		data.Types = slices.Compact(append(data.Types, neighbour.Type))
	}
	return s.show(out, "Graph of "+p.Title, "graph", data)
}

// neighboursOf lists each linked page once: those linked both ways first, and a source's sections last.
func neighboursOf(outgoing, backlinks []wiki.PageInfo) (pages []wiki.PageInfo) {
	closeness := map[string]int{}
	for _, p := range slices.Concat(outgoing, backlinks) {
		if closeness[p.Path]++; closeness[p.Path] == 1 {
			if pages = append(pages, p); p.Type != "section" {
				closeness[p.Path] += 2
			}
		}
	}
	slices.SortStableFunc(pages, func(a, b wiki.PageInfo) int { return closeness[b.Path] - closeness[a.Path] })
	return pages
}

// graphOf joins the first page to the others, and those to each other where their text links them.
func (s *server) graphOf(pages []wiki.PageInfo) (g graph.Graph) {
	g.Nodes = []graph.Node{{Label: pages[0].Title, Class: pages[0].Type, Address: served.Page(pages[0].Path)}}
	for from := 1; from < len(pages); from++ {
		p := pages[from]
		g.Nodes = append(g.Nodes, graph.Node{Label: p.Title, Class: p.Type, Address: "/graph" + served.Page(p.Path)})
		g.Edges = append(g.Edges, graph.Edge{To: from})
		markdown, _ := view.Read(s.w, p.Path) // a page that is not there yet links to nothing
		for _, path := range view.Parse(p.Path, markdown).Pages {
			to := slices.IndexFunc(pages, func(other wiki.PageInfo) bool { return other.Path == path })
			if to > 0 && !slices.Contains(g.Edges, graph.Edge{From: to, To: from}) {
				g.Edges = append(g.Edges, graph.Edge{From: from, To: to})
			}
		}
	}
	return g
}

// logEntry is a heading of log.md, "## [2026-12-25] ingest | Title", and the lines below it.
type logEntry struct {
	Date, Action, Title string
	Details             []string
}

func parseLog(text string) (entries []logEntry) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "## "); ok {
			var entry logEntry
			if date, rest, ok := strings.Cut(heading, "] "); ok && strings.HasPrefix(date, "[") {
				entry.Date, heading = date[1:], rest
			}
			if action, rest, ok := strings.Cut(heading, " | "); ok {
				entry.Action, heading = action, rest
			}
			entry.Title = view.Unescape(heading)
			entries = append(entries, entry)
		} else if line != "" && len(entries) > 0 {
			last := &entries[len(entries)-1]
			last.Details = append(last.Details, view.Unescape(strings.TrimPrefix(line, "- ")))
		}
	}
	return entries
}

func (s *server) log(out http.ResponseWriter, r *http.Request) error {
	text, err := view.Read(s.w, "log.md")
	if err != nil && !errors.Is(err, view.ErrNoFile) {
		return err
	}
	entries := parseLog(text)
	slices.Reverse(entries)
	entries, shown := paged(r, entries)
	return s.show(out, "Log", "log", struct {
		Entries []logEntry
		Pager   pager
	}{entries, shown})
}
