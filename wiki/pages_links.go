package wiki

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
)

const (
	linksListed      = 100
	backlinksChecked = 400
	pagesListed      = 50
	matchesWeighed   = 1000
)

// Links are a page's neighbours in the wiki, at most 100 each way.
type Links struct {
	// From are the pages that link to it, the most closely tied first.
	From []PageInfo `json:"from"`
	// To are the pages that it links to, in the order of its text.
	To []PageInfo `json:"to"`
}

// Links returns the links to and from a page, which is named as for Workspace.Page.
func (w *Workspace) Links(page string) (*Links, error) {
	links := &Links{From: []PageInfo{}, To: []PageInfo{}}
	err := w.view(func(c *catalog.Catalog) error {
		p, err := w.findPage(c, page)
		if err != nil {
			return err
		}
		for _, to := range w.outgoing(c, p) {
			links.To = append(links.To, describePage(to))
		}
		for _, from := range w.incoming(c, p) {
			links.From = append(links.From, describePage(from))
		}
		return nil
	})
	return links, err
}

// markdownOf returns a page's text, from its file if an ingest has written that.
func (w *Workspace) markdownOf(c *catalog.Catalog, p *directory.Page) string {
	if data, err := w.root.Read(p.Path()); err == nil {
		return string(data)
	}
	return page.Render(c, p).Body
}

func (w *Workspace) outgoing(c *catalog.Catalog, p *directory.Page) (pages []*directory.Page) {
	for _, target := range md.Targets(p.Path(), w.markdownOf(c, p)) {
		to := c.Pages.At(target)
		if to != nil && to != p && len(pages) < linksListed && !slices.Contains(pages, to) {
			pages = append(pages, to)
		}
	}
	return pages
}

// incoming reads the pages that share most passages with p, and keeps those that do link to it.
func (w *Workspace) incoming(c *catalog.Catalog, p *directory.Page) (pages []*directory.Page) {
	shared := map[string]int{}
	for _, key := range page.Linking(c, p.Key, math.MaxUint32) {
		shared[key]++
	}
	keys := slices.SortedFunc(maps.Keys(shared), func(a, b string) int { return cmp.Or(shared[b]-shared[a], strings.Compare(a, b)) })
	checked := map[*directory.Page]bool{nil: true, p: true}
	for _, key := range keys {
		if len(pages) == linksListed || len(checked) > backlinksChecked {
			break
		}
		if from := c.Pages.Of(key); !checked[from] {
			checked[from] = true
			if strings.Contains(w.markdownOf(c, from), "]("+md.Relative(from.Path(), p.Path())+")") {
				pages = append(pages, from)
			}
		}
	}
	return pages
}

// PageFilter selects pages. The zero value selects the 50 main ones.
type PageFilter struct {
	// Match is the start of a title, an alias or a file's name, in any case, with or without accents.
	Match string
	// Type is source, section, entity, concept, topic or answer; "" is any of them.
	Type string
	// Limit is the most pages to return; 0 means 50.
	Limit int
}

// pageFolders gives the folder under wiki/ of each type of page.
var pageFolders = map[string]string{
	"topic": "topics", "entity": "entities", "concept": "concepts", "answer": "answers", "source": "sources", "section": "sources",
}

// Pages lists pages: an exact match first, then those with most on them. It is
// quick enough to call at each keystroke, as it weighs only the first thousand
// matches by name, or as many as Limit.
func (w *Workspace) Pages(filter PageFilter) ([]PageInfo, error) {
	folders := slices.Compact(slices.Sorted(maps.Values(pageFolders)))
	if folder, known := pageFolders[filter.Type]; known {
		folders = []string{folder}
	} else if filter.Type != "" {
		return nil, invalid("there is no type of page %q; use source, section, entity, concept, topic or answer", filter.Type)
	}
	if filter.Limit < 0 {
		return nil, invalid("the number of pages must not be negative, as %d is", filter.Limit)
	}
	filter.Match, filter.Limit = strings.TrimSpace(filter.Match), cmp.Or(filter.Limit, pagesListed)
	return catalog.Get(w.ledger, func(c *catalog.Catalog) []PageInfo {
		list := []PageInfo{}
		for _, p := range filter.find(c, folders) {
			list = append(list, describePage(p))
		}
		return list
	})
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
