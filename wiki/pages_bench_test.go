package wiki

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
)

// BenchmarkPages plans, ties and renders every page, without writing files.
// IBID_BENCH_SOURCE adds a file or folder of your own.
func BenchmarkPages(b *testing.B) {
	small := map[string]string{}
	for i := range 5000 {
		small[fmt.Sprintf("%d.md", i)] = fmt.Sprintf("# Depot report %d\n\nHarlow Mills shipped order %d on time. The driver signed for it at the gate. Nothing was damaged.\n", i, i)
	}
	for _, input := range []struct{ name, path string }{
		{"book", docsFolder(b, map[string]string{"crossing.txt": pagesNovel(200)})},
		{"small sources", docsFolder(b, small)},
		{"your own", os.Getenv("IBID_BENCH_SOURCE")},
	} {
		b.Run(input.name, func(b *testing.B) {
			if input.path == "" {
				b.Skip("IBID_BENCH_SOURCE is not set")
			}
			w := newWorkspace(b, Options{})
			mustIngest(b, w, input.path)
			pages := must(catalog.Get(w.folder.Ledger, func(c *catalog.Catalog) []*directory.Page { return slices.Collect(c.Pages.Under("")) }))(b)
			slices.SortFunc(pages, func(p, q *directory.Page) int { return strings.Compare(p.Key, q.Key) })
			for b.Loop() {
				for _, step := range []func(*catalog.Catalog, *directory.Page){
					func(c *catalog.Catalog, p *directory.Page) { page.Plan(c, p.Key) },
					func(c *catalog.Catalog, p *directory.Page) { page.TieOf(c.Corpus, p.Key) },
					func(c *catalog.Catalog, p *directory.Page) { page.Render(c, p) },
				} {
					for group := range slices.Chunk(pages, min(256, len(pages)/8+1)) { // as publishing does
						must(catalog.Get(w.folder.Ledger, func(c *catalog.Catalog) bool {
							for _, p := range group {
								step(c, p)
							}
							return true
						}))(b)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(pages)), "µs/page")
		})
	}
}
