package wiki

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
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

func (f ClaimFilter) overlaps(start, end int) bool {
	return f.End == 0 || start < f.End && end > f.Start
}

// Claims lists claims by source and place. A statement that several places
// make is one claim with several citations.
func (w *Workspace) Claims(filter ClaimFilter) ([]Claim, error) {
	list := []Claim{}
	var sentences []provenance.Claim
	err := w.view(func(c *catalog.Catalog) error {
		var sources []*provenance.Source
		var only *directory.Page
		var err error
		if filter.Page == "" || filter.Source != "" {
			sources, err = sourcesUnder(c, filter.Source)
		}
		if err == nil && filter.Page != "" {
			only, err = w.findPage(c, filter.Page)
		}
		if err != nil {
			return err
		}
		sentences = ruleClaims(c, sources, only, filter)
		list = append(w.describeClaims(c, sentences), w.writtenClaims(c, sources, only, filter)...)
		return nil
	})
	w.markChanged(list, sentences)
	return list, err
}

// markChanged marks the claims whose sentences have all been edited out of their files in raw/.
func (w *Workspace) markChanged(list []Claim, sentences []provenance.Claim) {
	files, lost := map[string]*provenance.Drift{}, map[string]int{}
	for _, sentence := range sentences {
		if w.editedOut(context.Background(), sentence, files, func(string) {}) {
			lost[sentence.ID()]++
		}
	}
	for i, claim := range list {
		if claim.Author == byRule && lost[claim.ID] == len(claim.Citations) {
			list[i].State = "changed"
		}
	}
}

func ruleClaims(c *catalog.Catalog, sources []*provenance.Source, only *directory.Page, filter ClaimFilter) (claims []provenance.Claim) {
	if only != nil {
		claims = excerpt.Claims(c.Corpus, only)
	}
	wanted := map[*provenance.Source]bool{}
	for _, s := range sources {
		wanted[s] = true
		if only != nil {
			continue
		}
		for p := c.Claims.PassageAt(s, filter.Start); p != nil && p.Source == s && filter.overlaps(p.Start, p.End); p = c.Claims.Passage(p.ID + 1) {
			claims = append(claims, p.Claims()...)
		}
	}
	return slices.DeleteFunc(claims, func(claim provenance.Claim) bool {
		return sources != nil && !wanted[claim.Source()] || !filter.overlaps(claim.Start, claim.End)
	})
}

// describeClaims gathers sentences into claims, one for each id.
func (w *Workspace) describeClaims(c *catalog.Catalog, sentences []provenance.Claim) []Claim {
	list, places := []Claim{}, map[string]int{}
	for _, sentence := range sentences {
		id := sentence.ID()
		at, seen := places[id]
		if !seen {
			at, places[id] = len(list), len(list)
			list = append(list, Claim{ID: id, Text: sentence.Text(), Pages: []string{}, Author: byRule, State: verified})
		}
		claim := &list[at]
		claim.Citations = append(claim.Citations, sentence.Citation())
		for _, p := range excerpt.PagesOf(c.Corpus, sentence) {
			if path := p.Path(); !slices.Contains(claim.Pages[:min(len(claim.Pages), 64)], path) { // bounded, for a line that every source repeats
				claim.Pages = append(claim.Pages, path)
			}
		}
		if state := w.stateOf(c.Corpus, sentence); state != verified {
			claim.State = state
		}
	}
	return list
}
