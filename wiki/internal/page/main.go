package page

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Main returns up to n of a page's main claims, best first, spread over its sources or its extent.
func Main(c *catalog.Catalog, p *catalog.Page, n int) (claims []catalog.Claim) {
	if path, ok := strings.CutPrefix(p.Key, catalog.SourceKey); ok {
		if s := c.SourceAt(path); s != nil {
			all := Claims(c, p)
			for i := range min(n, len(all)) {
				claims = append(claims, all[i*len(all)/min(n, len(all))])
			}
		}
		return claims
	}
	mentions := c.Mentions(p.Key)
	slices.SortFunc(mentions, catalog.ByRank)
	for _, m := range mentions[:min(n, len(mentions))] {
		claims = append(claims, about(c.Passage(m.Chunk), m.Key)...)
	}
	return claims[:min(n, len(claims))]
}
