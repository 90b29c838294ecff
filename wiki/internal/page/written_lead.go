package page

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// leadClaims is how many of a page's claims its lead is written from.
const leadClaims = 10

// Basis is what a page's lead is written from.
type Basis struct {
	// Hash names the claims by their words, so that a renamed source keeps its leads.
	Hash   string
	Claims []provenance.Claim
}

// BasisOf returns a page's main claims, each once, by date, source and place.
func BasisOf(c *catalog.Catalog, p *directory.Page) Basis {
	claims := excerpt.Main(c.Corpus, p, leadClaims)
	if len(claims) == 0 {
		for _, s := range statementsShown(c, p, writtenScanned) {
			claims = append(claims, c.Claims.Cited(s.Cites)...)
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
	basis.Hash = written.ID(name, ids)
	return basis
}

func chronological(a, b provenance.Claim) int {
	if order := strings.Compare(a.Source().Date, b.Source().Date); order != 0 {
		return order
	}
	return provenance.CompareClaims(a, b)
}

// Lead is a written lead whose every sentence is anchored in the sources as they are now.
type Lead struct {
	*journal.Lead
	ID string
	// Cited holds the claims behind each of its Sentences.
	Cited     [][]provenance.Claim
	Standings []written.Checked
}

// Judge names a model that judged its sentences, or else the rules. It is "" while any of them waits for one.
func (l *Lead) Judge() string {
	judge := gate.ByRules
	for _, s := range l.Standings {
		if judge != "" && s.Judge != gate.ByRules {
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
// approval. Either may be nil. A lead event from the page's present main
// claims is preferred, then the newest.
func LeadsOf(c *catalog.Catalog, p *directory.Page) (shown, waiting *Lead) {
	if !c.Leads.Any() {
		return nil, nil
	}
	basis := BasisOf(c, p)
	for _, event := range append(c.Leads.On(basis.Hash), c.Leads.Of(p.Key)...) {
		id := written.LeadID(event)
		if !c.Verdicts.Shows(id, event.Held) && (waiting != nil || c.Verdicts.Get(id) == written.Rejected) {
			continue
		}
		switch lead := (&Lead{Lead: event, ID: id}); {
		case !lead.anchor(c, p, basis):
		case c.Verdicts.Shows(id, event.Held || lead.Doubt() != ""):
			return lead, waiting
		case waiting == nil:
			waiting = lead
		}
	}
	return nil, waiting
}

// anchor finds each sentence's claims and how it stands, and reports whether they are all there.
func (l *Lead) anchor(c *catalog.Catalog, p *directory.Page, basis Basis) bool {
	for _, s := range l.Sentences {
		var claims []provenance.Claim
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
		l.Cited, l.Standings = append(l.Cited, claims), append(l.Standings, gate.Standing(c.Verdicts, gate.Kept(s.Text, claims, true)))
	}
	return len(l.Cited) > 0
}

func findCited(c *catalog.Catalog, p *directory.Page, basis Basis, id string) (provenance.Claim, bool) {
	for _, claim := range basis.Claims {
		if claim.ID() == id {
			return claim, true
		}
	}
	for _, claim := range c.Claims.ByID(id) {
		if slices.ContainsFunc(excerpt.PagesOf(c.Corpus, claim), func(on *directory.Page) bool { return on.Key == p.Key }) {
			return claim, true
		}
	}
	return provenance.Claim{}, false
}

// writtenLead writes the lead that a model wrote for the page, if there is one.
func (w *writer) writtenLead() {
	if w.trial() {
		return
	}
	lead, waiting := LeadsOf(w.c, w.page)
	for _, l := range []*Lead{lead, waiting} {
		for i := 0; l != nil && i < len(l.Standings); i++ {
			w.unsettled |= l.Standings[i].Unsettled()
		}
	}
	if lead == nil {
		return
	}
	var sentences []string
	w.aside(func() {
		for i, s := range lead.Sentences {
			sentences = append(sentences, w.writtenSentence(s.Text, lead.Cited[i]))
		}
	})
	w.paragraph(strings.Join(sentences, " "))
	review := ""
	if w.c.Verdicts.Get(lead.ID) == written.Approved {
		review = " and reviewed"
	}
	w.paragraph("*Written by " + md.Escape(lead.Author) + review + ". " + checkNote(lead.Standings) + "*")
}

// checkNote tells a reader what was checked of some written sentences, and how often that is wrong.
func checkNote(standings []written.Checked) string {
	judges, unjudged, doubted := map[string]bool{}, false, false
	for _, s := range standings {
		if s.Doubt == "" && s.Judge != "" && s.Judge != gate.ByRules {
			judges[s.Judge] = true
		}
		unjudged, doubted = unjudged || s.Unsettled() == directory.Unjudged, doubted || s.Doubt != ""
	}
	var parts []string
	switch measured := judges[settings.DefaultJudge] || judges[settings.MultilingualJudge]; {
	case unjudged:
		return "Figures and names were found in the footnotes, but the meaning has not been checked yet."
	case measured:
		parts = append(parts, "Figures and names were found in the footnotes, and a model checked the meaning; in tests "+settings.JudgeError+".")
		delete(judges, settings.DefaultJudge)
		delete(judges, settings.MultilingualJudge)
		if len(judges) > 0 {
			parts = append(parts, "Where it was in doubt, "+md.Escape(md.Series(slices.Sorted(maps.Keys(judges))))+" decided.")
		}
	case len(judges) > 0:
		parts = append(parts, "Figures and names were found in the footnotes, and "+md.Escape(md.Series(slices.Sorted(maps.Keys(judges))))+
			" checked the meaning; how often that is wrong has not been measured.")
	case !doubted:
		return "Each sentence repeats its footnote."
	}
	if doubted {
		parts = append(parts, "A person approved wording that did not pass the check.")
	}
	return strings.Join(parts, " ")
}

// Unjudged returns the sentences of a page's lead or saved answer that wait for a judge.
func Unjudged(c *catalog.Catalog, p *directory.Page) (cases []gate.Case) {
	if a := c.Answers.Get(p.Key); a != nil {
		for _, s := range c.Answers.Resolve(a.Answer) {
			if s.Text != "" && len(s.Claims) > 0 && s.Unsettled() == directory.Unjudged {
				cases = append(cases, s.Case())
			}
		}
		return cases
	}
	shown, waiting := LeadsOf(c, p)
	for _, lead := range []*Lead{shown, waiting} {
		for i := 0; lead != nil && i < len(lead.Standings); i++ {
			if lead.Standings[i].Unsettled() == directory.Unjudged {
				cases = append(cases, gate.Kept(lead.Sentences[i].Text, lead.Cited[i], true))
			}
		}
	}
	return cases
}
