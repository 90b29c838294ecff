package wiki

import "github.com/ibid-wiki/ibid/wiki/internal/catalog"

// writtenClaims lists what models wrote from some sources (nil for any) for a page (nil for any).
func (w *Workspace) writtenClaims(*catalog.Catalog, []*catalog.Source, *catalog.Page, ClaimFilter) []Claim {
	return nil
}

// writtenClaimsByID lists the claims by models whose id starts with prefix.
func (w *Workspace) writtenClaimsByID(_ *catalog.Catalog, prefix string) []Claim { return nil }

// writtenStatus adds to a status what models have written and have yet to read.
func (w *Workspace) writtenStatus(*catalog.Catalog, *Status) {}
