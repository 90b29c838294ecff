package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/gate"
)

// leadClaims is how many of a page's claims its lead is written from.
const leadClaims = 10

// Basis is what a page's lead is written from.
type Basis struct {
	// Hash names the claims by their words, so that a renamed source keeps its leads.
	Hash   string
	Claims []catalog.Claim
}

// BasisOf returns a page's main claims, each once, by date, source and place.
func BasisOf(c *catalog.Catalog, p *catalog.Page) Basis {
	claims := Main(c, p, leadClaims)
	if len(claims) == 0 {
		for _, s := range Written(c, p, writtenScanned) {
			claims = append(claims, c.Cited(s.Cites)...)
		}
	}
	var basis Basis
	var ids []string
	for _, claim := range claims {
		if id := claim.ID(); len(ids) < leadClaims && !slices.Contains(ids, id) {
			ids, basis.Claims = append(ids, id), append(basis.Claims, claim)
		}
	}
	slices.Sort(ids)
	slices.SortFunc(basis.Claims, chronological)
	name := p.Type
	if p.Type != "source" { // a source's title may be its file's name
		name += " " + p.Title
	}
	basis.Hash = catalog.WrittenID(name, ids)
	return basis
}

func chronological(a, b catalog.Claim) int {
	if order := strings.Compare(a.Source().Date, b.Source().Date); order != 0 {
		return order
	}
	return catalog.CompareClaims(a, b)
}

// Lead is a written lead whose every sentence is anchored in the sources as they are now.
type Lead struct {
	*journal.Lead
	ID string
	// Cited holds the claims behind each of its Sentences.
	Cited     [][]catalog.Claim
	Standings []catalog.Checked
}

// Judge names a model that judged its sentences, or else the rules. It is "" while any of them waits for one.
func (l *Lead) Judge() string {
	judge := provenance.ByRules
	for _, s := range l.Standings {
		if judge != "" && s.Judge != provenance.ByRules {
			judge = s.Judge
		}
	}
	return judge
}

// Doubt says why the first of its sentences that the gate refuses does not stand, or is "".
func (l *Lead) Doubt() string {
	for i, s := range l.Standings {
		if s.Doubt != "" {
			return fmt.Sprintf("%s, in sentence %d", s.Doubt, i+1)
		}
	}
	return ""
}

// Text is the lead as plain text. A nil lead has none.
func (l *Lead) Text() (text string) {
	if l == nil {
		return ""
	}
	for _, s := range l.Sentences {
		text = prose.Join(text, s.Text)
	}
	return text
}

// LeadsOf returns the lead that a page shows and a better one that waits for
// approval. Either may be nil. A lead written from the page's present main
// claims is preferred, then the newest.
func LeadsOf(c *catalog.Catalog, p *catalog.Page) (shown, waiting *Lead) {
	if !c.HasLeads() {
		return nil, nil
	}
	basis := BasisOf(c, p)
	for _, written := range append(c.LeadsOn(basis.Hash), c.Leads(p.Key)...) {
		id := catalog.LeadID(written)
		if !c.Shows(id, written.Held) && (waiting != nil || c.Verdict(id) == catalog.Rejected) {
			continue
		}
		switch lead := (&Lead{Lead: written, ID: id}); {
		case !lead.anchor(c, p, basis):
		case c.Shows(id, written.Held || lead.Doubt() != ""):
			return lead, waiting
		case waiting == nil:
			waiting = lead
		}
	}
	return nil, waiting
}

// anchor finds each sentence's claims and how it stands, and reports whether they are all there.
func (l *Lead) anchor(c *catalog.Catalog, p *catalog.Page, basis Basis) bool {
	for _, s := range l.Sentences {
		var claims []catalog.Claim
		for _, id := range s.Cites {
			claim, ok := findCited(c, p, basis, id)
			if !ok {
				return false
			}
			claims = append(claims, claim)
		}
		if len(claims) == 0 {
			return false
		}
		l.Cited, l.Standings = append(l.Cited, claims), append(l.Standings, gate.Standing(c, gate.Kept(s.Text, claims, true)))
	}
	return len(l.Cited) > 0
}

func findCited(c *catalog.Catalog, p *catalog.Page, basis Basis, id string) (catalog.Claim, bool) {
	for _, claim := range basis.Claims {
		if claim.ID() == id {
			return claim, true
		}
	}
	for _, claim := range c.ClaimsByID(id) {
		if slices.ContainsFunc(Of(c, claim), func(on *catalog.Page) bool { return on.Key == p.Key }) {
			return claim, true
		}
	}
	return catalog.Claim{}, false
}

// writtenLead writes the lead that a model wrote for the page and reports whether there is one.
func (w *writer) writtenLead() bool {
	if w.trial() {
		return false
	}
	lead, waiting := LeadsOf(w.c, w.page)
	for _, l := range []*Lead{lead, waiting} {
		for i := 0; l != nil && i < len(l.Standings); i++ {
			w.unsettled |= l.Standings[i].Unsettled()
		}
	}
	if lead == nil {
		return false
	}
	var sentences []string
	w.aside(func() {
		for i, s := range lead.Sentences {
			sentences = append(sentences, w.writtenSentence(s.Text, lead.Cited[i]))
		}
	})
	w.paragraph(strings.Join(sentences, " "))
	review := ""
	if w.c.Verdict(lead.ID) == catalog.Approved {
		review = " and reviewed"
	}
	w.paragraph("*Written by " + md.Escape(lead.Author) + review + ". " + checkNote(lead.Standings) + "*")
	return true
}
