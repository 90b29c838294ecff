package page

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/prose"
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

// Lead is a written lead whose every sentence stands on the sources as they are now.
type Lead struct {
	*journal.Lead
	ID string
	// Cited holds the claims behind each of its Sentences.
	Cited [][]catalog.Claim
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
		shows := c.Shows(id, written.Held)
		if !shows && (waiting != nil || c.Verdict(id) == catalog.Rejected) {
			continue
		}
		cited := anchorLead(c, p, basis, written)
		switch lead := (&Lead{written, id, cited}); {
		case cited == nil:
		case shows:
			return lead, waiting
		default:
			waiting = lead
		}
	}
	return nil, waiting
}

// anchorLead finds each sentence's claims and gates it again. It returns nil if any sentence fails.
func anchorLead(c *catalog.Catalog, p *catalog.Page, basis Basis, lead *journal.Lead) (cited [][]catalog.Claim) {
	for _, s := range lead.Sentences {
		var claims []catalog.Claim
		for _, id := range s.Cites {
			claim, ok := findCited(c, p, basis, id)
			if !ok {
				return nil
			}
			claims = append(claims, claim)
		}
		if j := provenance.Check(s.Text, catalog.WrittenEvidence(claims)); !j.Faithful {
			return nil
		}
		cited = append(cited, claims)
	}
	return cited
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
	lead, _ := LeadsOf(w.c, w.page)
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
		review = "; reviewed"
	}
	w.paragraph("*Written by " + md.Escape(lead.Author) + " and checked against its footnotes" + review + ".*")
	return true
}
