package browse

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
)

const (
	linksListed      = 100
	backlinksChecked = 400
	pagesListed      = 50
	matchesWeighed   = 1000
)

// markdownOf returns a page's text, from its file if an ingest has written that.
func markdownOf(w *files.Folder, c *catalog.Catalog, p *directory.Page) string {
	if data, err := w.Root.Read(p.Path()); err == nil {
		return string(data)
	}
	return page.Render(c, p).Body
}

func Outgoing(w *files.Folder, c *catalog.Catalog, p *directory.Page) (pages []*directory.Page) {
	for _, target := range md.Targets(p.Path(), markdownOf(w, c, p)) {
		to := c.Pages.At(target)
		if to != nil && to != p && len(pages) < linksListed && !slices.Contains(pages, to) {
			pages = append(pages, to)
		}
	}
	return pages
}

// Incoming reads the pages that share most passages with p, and keeps those that do link to it.
func Incoming(w *files.Folder, c *catalog.Catalog, p *directory.Page) (pages []*directory.Page) {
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
			if strings.Contains(markdownOf(w, c, from), "]("+md.Relative(from.Path(), p.Path())+")") {
				pages = append(pages, from)
			}
		}
	}
	return pages
}
