package wiki

import (
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// verified is the state of a claim that nothing speaks against.
const verified = "verified"

// ClaimDetail answers "why does the wiki say this?".
type ClaimDetail struct {
	Claim
	// Context holds, for each citation, the passage around it.
	Context []Citation `json:"context"`
}

// Claim returns the claim whose id starts with id.
func (w *Workspace) Claim(id string) (*ClaimDetail, error) {
	detail := &ClaimDetail{}
	err := w.view(func(c *catalog.Catalog) error {
		sentences := c.ClaimsByID(id)
		claims := w.describeClaims(c, sentences)
		if len(claims) == 0 {
			claims = w.writtenClaimsByID(c, id)
		}
		if len(claims) != 1 {
			return notFound("%d claims have an id that starts with %q; `ibid claims` lists them", len(claims), id)
		}
		detail.Claim = claims[0]
		for _, cited := range detail.Citations {
			if p := c.PassageAt(c.SourceAt(cited.Source), cited.Start); p != nil {
				detail.Context = append(detail.Context, p.Cite(0, len(p.Pointers)))
			}
		}
		return nil
	})
	return detail, err
}

// stateOf returns the state of a source's sentence.
func (w *Workspace) stateOf(*catalog.Catalog, catalog.Claim) string { return verified }
