package wiki

import (
	"github.com/ibid-wiki/ibid/wiki/internal/browse"
)

// Claim is a statement and the spans that bear it out.
type Claim struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Pages are the paths of the pages that it is about.
	Pages     []string   `json:"pages"`
	Citations []Citation `json:"citations"`
	// Author is "rule" for a source's own sentence, else the model's name.
	Author string `json:"author"`
	// Judge is who checked a model's words: "rules" or a model's name. It is empty while they wait for that.
	Judge string `json:"judge,omitempty"`
	// State is "verified", "disputed", "superseded", "changed", "pending" or "approved".
	State string `json:"state"`
}

// ClaimFilter selects claims. The zero value selects all of them.
type ClaimFilter struct {
	// Source is a prefix, as in Scope. Page is a name, as for Workspace.Page.
	Source, Page string
	// Start and End, if End is not zero, keep the claims that cite part of that range of a source's text.
	Start, End int
}

// Claims lists claims by source and place. A statement that several places
// make is one claim with several citations.
func (w *Workspace) Claims(filter ClaimFilter) ([]Claim, error) {
	list, err := browse.Claims(w.folder, browse.ClaimFilter(filter))
	return convert(list, func(c browse.Claim) Claim { return Claim(c) }), err
}
