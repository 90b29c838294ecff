package wiki

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// PageInfo describes a page.
type PageInfo struct {
	Path        string `json:"path"`
	Type        string `json:"type"`
	Title       string `json:"title"`
	Description string `json:"description"`
}

func describePage(p *directory.Page) PageInfo {
	return PageInfo{Path: p.Path(), Type: p.Type, Title: p.Title, Description: p.Description}
}

// Page is a page of the wiki.
type Page struct {
	PageInfo
	Aliases []string `json:"aliases"`
	// Markdown is its file, frontmatter and Notes included.
	Markdown string `json:"markdown"`
}

// Page returns a page by its path, title or alias, or by the name of its source or of a declaration that it holds.
// A notice tells of any other that the name may mean.
func (w *Workspace) Page(name string) (*Page, error) {
	result := &Page{}
	err := w.search(func(c *catalog.Catalog, index retrieve.Index) error {
		p, err := w.findPage(c, name)
		var holder *directory.Page
		// In code, case counts: parseOptions is not the type ParseOptions.
		if err != nil || strings.HasPrefix(p.Key, directory.PackageKey) && p.Title != name && strings.EqualFold(p.Title, name) {
			var failed error
			if holder, failed = w.pageDeclaring(c, index, name); failed != nil {
				return failed
			}
		}
		switch {
		case holder != nil:
			p = holder
		case err != nil:
			return err
		default:
			w.noticeNamesakes(c, name, p)
		}
		result.PageInfo = describePage(p)
		if data, err := w.root.Read(p.Path()); err == nil {
			result.Markdown = string(data)
		} else { // an ingest has yet to write it
			content := page.Render(c, p)
			result.Markdown = pagefile.File{Type: p.Type, Title: p.Title, Description: p.Description, Aliases: content.Aliases, Sources: content.Sources, Body: content.Body}.String()
		}
		return nil
	})
	file := pagefile.Parse(result.Markdown)
	result.Aliases = append(append([]string{}, file.Aliases...), file.Own.Aliases...)
	return result, err
}

// noticeNamesakes tells of the other pages with the name by which a page was found.
func (w *Workspace) noticeNamesakes(c *catalog.Catalog, name string, found *directory.Page) {
	var others []string
	for p := range c.Pages.Named(name) {
		if p.Key != found.Key && (p.Type != "source" || found.Type == "source") { // a subject's page links to the source about it
			others = append(others, p.Path())
		}
	}
	if len(others) > 0 {
		w.notice("this is %s; %q also names %s", found.Path(), name, firstFew(others))
	}
}

// pageDeclaring returns the page that holds the declaration of an identifier, or nil.
func (w *Workspace) pageDeclaring(c *catalog.Catalog, index retrieve.Index, identifier string) (*directory.Page, error) {
	if strings.ContainsAny(identifier, " /") {
		return nil, nil
	}
	declared, _, err := excerpt.Declarations(context.Background(), c.Corpus, index, strings.TrimSuffix(identifier, "()"))
	if len(declared) == 0 {
		return nil, err
	}
	var places []string
	for _, d := range declared {
		places = append(places, d.Place())
	}
	p := declared[0].Page(c.Corpus)
	if p != nil {
		w.notice("%s is declared at %s; this is %s", identifier, firstFew(places), p.Path())
	}
	return p, err
}

func firstFew(items []string) string {
	const listed = 5
	if len(items) > listed {
		items = append(items[:listed], display.Count(len(items)-listed, "other"))
	}
	return md.Series(items)
}

// findPage returns the page that a user means by name.
func (w *Workspace) findPage(c *catalog.Catalog, name string) (*directory.Page, error) {
	path := strings.TrimSuffix(filepath.ToSlash(name), ".md") + ".md"
	onDisk, _ := filepath.Abs(name)
	inside, _ := filepath.Rel(w.dir, onDisk)
	key := subject.Key(name)
	candidates := []*directory.Page{c.Pages.At(path), c.Pages.At("wiki/" + path), c.Pages.At(filepath.ToSlash(inside)), c.Pages.Of(key), c.Pages.Of(strings.ToLower(key))}
	candidates = append(candidates, pageCalled(c, name))
	for _, other := range c.Names.AlsoCalled(key) {
		candidates = append(candidates, c.Pages.Of(other))
	}
	for _, folder := range []string{"entities", "concepts", "topics", "answers", "sources"} {
		candidates = append(candidates, c.Pages.At("wiki/"+folder+"/"+md.Slug(name)+".md"))
	}
	for _, p := range candidates {
		if p != nil {
			return p, nil
		}
	}
	if s, err := w.findSource(c, name); err == nil && c.Pages.Get(s.PageKey()) != nil {
		return c.Pages.Get(s.PageKey()), nil
	}
	var like []string
	for _, p := range (PageFilter{Match: name, Limit: 3}).find(c, []string{"entities", "concepts"}) {
		like = append(like, strconv.Quote(p.Title))
	}
	if len(like) > 0 {
		return nil, notFound("there is no page %q; did you mean %s?", name, strings.Join(like, " or "))
	}
	return nil, notFound("there is no page %q; wiki/index.md lists them", name)
}

// pageCalled returns the page with a title or an alias, or nil. Of several, it
// takes one whose title is in the same case, then the one with most on it.
func pageCalled(c *catalog.Catalog, name string) (best *directory.Page) {
	for p := range c.Pages.Named(name) {
		if exact := p.Title == name; best == nil || exact && best.Title != name || exact == (best.Title == name) && p.Weight > best.Weight {
			best = p
		}
	}
	return best
}
