package browse

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/retrieve/query"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

// ClaimFilter selects claims. Package wiki documents its fields.
type ClaimFilter struct {
	Source, Page string
	Start, End   int
}

// Claim is a statement and the spans that bear it out. Package wiki documents its fields.
type Claim struct {
	ID, Text             string
	Pages                []string
	Citations            []provenance.Citation
	Author, Judge, State string
}

func (c *Claim) addPages(pages []*directory.Page) {
	for _, p := range pages {
		if path := p.Path(); !slices.Contains(c.Pages[:min(len(c.Pages), 64)], path) { // bounded, for a line that every source repeats
			c.Pages = append(c.Pages, path)
		}
	}
}

func (f ClaimFilter) overlaps(start, end int) bool {
	return f.End == 0 || start < f.End && end > f.Start
}

// markChanged marks the claims whose sentences have all been edited out of their files in raw/.
func markChanged(ws *files.Folder, list []Claim, sentences []provenance.Claim) {
	fresh, lost := ws.Freshness(nil), map[string]int{}
	for _, sentence := range sentences {
		if fresh.Lost(context.Background(), sentence) != nil {
			lost[sentence.ID()]++
		}
	}
	for i, claim := range list {
		if claim.Author == query.ByRule && lost[claim.ID] == len(claim.Citations) {
			list[i].State = "changed"
		}
	}
}

func ruleClaims(c *catalog.Catalog, sources []*provenance.Source, only *directory.Page, filter ClaimFilter) (claims []provenance.Claim) {
	if only != nil {
		claims = gate.InOrder(append(excerpt.Claims(c.Corpus, only), c.Articles.Evidence(only.Key)...))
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

// DescribeClaims gathers sentences into claims, one for each id.
func DescribeClaims(ws *files.Folder, c *catalog.Catalog, sentences []provenance.Claim) []Claim {
	list, places := []Claim{}, map[string]int{}
	for _, sentence := range sentences {
		id := sentence.ID()
		at, seen := places[id]
		if !seen {
			at, places[id] = len(list), len(list)
			list = append(list, Claim{ID: id, Text: sentence.Text(), Pages: []string{}, Author: query.ByRule, State: Verified})
		}
		claim := &list[at]
		claim.Citations = append(claim.Citations, sentence.Citation())
		claim.addPages(excerpt.PagesOf(c.Corpus, sentence))
		if state := ws.Disputes(c.Corpus).State(sentence); state != Verified {
			claim.State = state
		}
	}
	return list
}

// Claims lists claims by source and place. A statement that several places
// make is one claim with several citations.
func Claims(ws *files.Folder, filter ClaimFilter) ([]Claim, error) {
	var list []Claim
	var sentences []provenance.Claim
	err := ws.View(func(c *catalog.Catalog) error {
		var sources []*provenance.Source
		var only *directory.Page
		var err error
		if filter.Page == "" || filter.Source != "" {
			sources, err = files.SourcesUnder(c.Sources, filter.Source)
		}
		if err == nil && filter.Page != "" {
			only, err = FindPage(ws, c, filter.Page)
		}
		if err != nil {
			return err
		}
		sentences = ruleClaims(c, sources, only, filter)
		list = append(DescribeClaims(ws, c, sentences), WrittenClaims(ws, c, sources, only, filter)...)
		return nil
	})
	markChanged(ws, list, sentences)
	return list, err
}

// Verified is the state of a claim that nothing speaks against.
const Verified = dispute.Stands
