package browse

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// ReadPage returns the page that a user means by name, and its file. A notice tells of any other that the name may mean.
func ReadPage(w *files.Folder, name string) (found *directory.Page, markdown string, err error) {
	err = w.Search(func(c *catalog.Catalog, index retrieve.Index) error {
		p, err := FindPage(w, c, name)
		var holder *directory.Page
		// In code, case counts: parseOptions is not the type ParseOptions.
		if err != nil || strings.HasPrefix(p.Key, directory.PackageKey) && p.Title != name && strings.EqualFold(p.Title, name) {
			var failed error
			if holder, failed = pageDeclaring(w, c, index, name); failed != nil {
				return failed
			}
		}
		switch {
		case holder != nil:
			p = holder
		case err != nil:
			return err
		default:
			noticeNamesakes(w, c, name, p)
		}
		found = p
		if data, err := w.Root.Read(p.Path()); err == nil {
			markdown = string(data)
		} else { // an ingest has yet to write it
			content := page.Render(c, p)
			markdown = pagefile.File{Type: p.Type, Title: p.Title, Description: p.Description, Aliases: content.Aliases, Sources: content.Sources, Body: content.Body}.String()
		}
		return nil
	})
	return found, markdown, err
}

// noticeNamesakes tells of the other pages with the name by which a page was found.
func noticeNamesakes(w *files.Folder, c *catalog.Catalog, name string, found *directory.Page) {
	var others []string
	for p := range c.Pages.Named(name) {
		if p.Key != found.Key && (p.Type != "source" || found.Type == "source") { // a subject's page links to the source about it
			others = append(others, p.Path())
		}
	}
	if len(others) > 0 {
		w.Notice("this is %s; %q also names %s", found.Path(), name, firstFew(others))
	}
}

// pageDeclaring returns the page that holds the declaration of an identifier, or nil.
func pageDeclaring(w *files.Folder, c *catalog.Catalog, index retrieve.Index, identifier string) (*directory.Page, error) {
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
		w.Notice("%s is declared at %s; this is %s", identifier, firstFew(places), p.Path())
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

// FindPage returns the page that a user means by name.
func FindPage(w *files.Folder, c *catalog.Catalog, name string) (*directory.Page, error) {
	path := strings.TrimSuffix(filepath.ToSlash(name), ".md") + ".md"
	onDisk, _ := filepath.Abs(name)
	inside, _ := filepath.Rel(w.Dir, onDisk)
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
	if s, err := w.FindSource(c, name); err == nil && c.Pages.Get(s.PageKey()) != nil {
		return c.Pages.Get(s.PageKey()), nil
	}
	var like []string
	for _, p := range (PageFilter{Match: name, Limit: 3}).find(c, []string{"entities", "concepts"}) {
		like = append(like, strconv.Quote(p.Title))
	}
	if len(like) > 0 {
		return nil, files.NotFound("there is no page %q; did you mean %s?", name, strings.Join(like, " or "))
	}
	return nil, files.NotFound("there is no page %q; wiki/index.md lists them", name)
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

// PageFilter selects pages. Package wiki documents its fields.
type PageFilter struct {
	Match string
	Type  string
	Limit int
}

// pageFolders gives the folder under wiki/ of each type of page.
var pageFolders = map[string]string{
	"topic": "topics", "entity": "entities", "concept": "concepts", "answer": "answers", "source": "sources", "section": "sources",
}

func (f PageFilter) find(c *catalog.Catalog, folders []string) []*directory.Page {
	found := map[*directory.Page]bool{}
	take := func(pages iter.Seq[*directory.Page], most int) {
		for p := range pages {
			if f.Type == "" || p.Type == f.Type {
				found[p] = p.IsCalled(f.Match)
				if most--; most == 0 {
					return
				}
			}
		}
	}
	most := max(f.Limit, matchesWeighed)
	if f.Match != "" {
		take(c.Pages.Called(f.Match), most)
	}
	for _, folder := range folders {
		if f.Match == "" {
			take(c.Pages.Heaviest(folder), f.Limit)
			take(c.Pages.Under(folder+"/"), f.Limit)
		} else {
			take(c.Pages.Under(folder+"/"+strings.ReplaceAll(f.Match, " ", "-")), most)
		}
	}
	minor := func(p *directory.Page) bool { return p.Type == "section" }
	first := func(a, b bool) int {
		if a == b {
			return 0
		} else if a {
			return -1
		}
		return 1
	}
	pages := slices.SortedFunc(maps.Keys(found), func(a, b *directory.Page) int {
		return cmp.Or(first(found[a], found[b]), first(minor(b), minor(a)), b.Weight-a.Weight, strings.Compare(a.Name, b.Name), strings.Compare(a.Key, b.Key))
	})
	return pages[:min(len(pages), f.Limit)]
}

// ListPages returns the pages that a filter selects: an exact match first, then those with most on them.
func ListPages(w *files.Folder, filter PageFilter) ([]*directory.Page, error) {
	folders := slices.Compact(slices.Sorted(maps.Values(pageFolders)))
	if folder, known := pageFolders[filter.Type]; known {
		folders = []string{folder}
	} else if filter.Type != "" {
		return nil, files.Invalid("there is no type of page %q; use source, section, entity, concept, topic or answer", filter.Type)
	}
	if filter.Limit < 0 {
		return nil, files.Invalid("the number of pages must not be negative, as %d is", filter.Limit)
	}
	filter.Match, filter.Limit = strings.TrimSpace(filter.Match), cmp.Or(filter.Limit, pagesListed)
	return catalog.Get(w.Ledger, func(c *catalog.Catalog) []*directory.Page { return filter.find(c, folders) })
}

// AllPages lists every page, in order of name.
func AllPages(w *files.Folder) ([]*directory.Page, error) {
	return catalog.Get(w.Ledger, func(c *catalog.Catalog) []*directory.Page { return slices.Collect(c.Pages.Under("")) })
}
