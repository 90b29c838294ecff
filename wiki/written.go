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

// heldText is something that a model wrote and that waits for approval.
type heldText struct {
	// ID is what a verdict on it is recorded under.
	ID, Author string
	// PageKeys are the pages that would show it.
	PageKeys []string
	// Text is the new text, and Replaces what the page says in its place now, if anything.
	Text, Replaces string
	Citations      []Citation
}

// heldTexts lists what waits for approval.
func (w *Workspace) heldTexts(*catalog.Catalog) []heldText { return nil }

// forgetWritten deletes from the journal what models wrote from these sources.
// It is called while they are still in the ledger.
func (w *writer) forgetWritten([]*catalog.Source) error { return nil }
