package browse

import (
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
)

// WrittenClaims lists what models wrote from some sources (nil for any) for a
// page (nil for any). A lead is listed only for its page.
func WrittenClaims(ws *files.Folder, c *catalog.Catalog, sources []*provenance.Source, only *directory.Page, filter ClaimFilter) []Claim {
	if c.Windows.Reached() == 0 {
		return nil
	}
	var statements []*written.Statement
	var leads []Claim
	wanted := map[string]bool{}
	for _, s := range sources {
		if wanted[s.Path] = true; only == nil {
			statements = slices.AppendSeq(statements, c.Written.From(s))
		}
	}
	if only != nil {
		statements, leads = page.Filed(c, only, math.MaxInt), describeLeads(ws, c, only)
	}
	return slices.DeleteFunc(append(leads, describeWritten(ws, c, statements)...), func(claim Claim) bool {
		return !slices.ContainsFunc(claim.Citations, func(cited provenance.Citation) bool {
			return (sources == nil || wanted[cited.Source]) && filter.overlaps(cited.Start, cited.End)
		})
	})
}

// WrittenClaimsByID lists the claims by models whose id starts with prefix.
func WrittenClaimsByID(ws *files.Folder, c *catalog.Catalog, prefix string) []Claim {
	const shortest = 4
	if len(prefix) < shortest {
		return nil
	}
	claims := describeWritten(ws, c, slices.Collect(c.Written.ByID(prefix)))
	for _, lead := range c.Leads.ByID(prefix) {
		for _, p := range leadPages(c, lead) {
			for _, claim := range describeLeads(ws, c, p) {
				if claim.ID == written.LeadID(lead) && !slices.ContainsFunc(claims, func(other Claim) bool { return other.ID == claim.ID }) {
					claims = append(claims, claim)
				}
			}
		}
	}
	return claims
}

// describeWritten gathers statements into claims, one for each id. It leaves
// out those that were rejected and those that a source's sentence stands in for.
func describeWritten(ws *files.Folder, c *catalog.Catalog, statements []*written.Statement) (list []Claim) {
	places := map[string]int{}
	for _, s := range statements {
		if s.Text == "" || s.Hidden() && !s.Changed || c.Verdicts.Get(s.ID) == written.Rejected {
			continue
		}
		cited := c.Claims.Cited(s.Cites)
		at, seen := places[s.ID]
		if !seen {
			at, places[s.ID] = len(list), len(list)
			list = append(list, Claim{ID: s.ID, Text: s.Text, Pages: []string{}, Author: s.Author, Judge: s.Judge, State: writtenState(ws, c, s.ID, s.Held, cited)})
		}
		claim := &list[at]
		if claim.Citations = append(claim.Citations, provenance.CiteAll(cited)...); s.Changed {
			claim.State = "changed"
			continue
		}
		claim.addPages(writtenPages(c, s))
	}
	return list
}

// writtenPages returns the pages that a statement is filed on, its subjects' first.
func writtenPages(c *catalog.Catalog, s *written.Statement) (pages []*directory.Page) {
	for _, about := range s.Subjects {
		if p := c.Pages.Of(about.Key); p != nil {
			pages = append(pages, p)
		}
	}
	for _, claim := range c.Claims.Cited(s.Cites[:1]) {
		pages = append(pages, slices.DeleteFunc(excerpt.PagesOf(c.Corpus, claim), func(p *directory.Page) bool { return p.Type != "source" && p.Type != "section" })...)
	}
	return pages
}

func describeLeads(ws *files.Folder, c *catalog.Catalog, p *directory.Page) (list []Claim) {
	shown, waiting := page.LeadsOf(c, p)
	for _, lead := range []*page.Lead{shown, waiting} {
		if lead != nil {
			cited := leadClaims(lead)
			list = append(list, Claim{
				ID: lead.ID, Text: lead.Text(), Pages: []string{p.Path()}, Citations: provenance.CiteAll(cited),
				Author: lead.Author, Judge: lead.Judge(), State: writtenState(ws, c, lead.ID, lead.Held || lead.Doubt() != "", cited),
			})
		}
	}
	return list
}

func leadClaims(lead *page.Lead) []provenance.Claim {
	cited := slices.Concat(lead.Cited...)
	slices.SortFunc(cited, provenance.CompareClaims)
	return slices.CompactFunc(cited, func(a, b provenance.Claim) bool { return a.Ref() == b.Ref() })
}

// leadPages returns the pages that may show a lead: its own or, after a rename, those of a sentence that it cites.
func leadPages(c *catalog.Catalog, lead *journal.Lead) (pages []*directory.Page) {
	if p := c.Pages.Get(lead.Page); p != nil {
		return []*directory.Page{p}
	}
	if len(lead.Sentences) == 0 || len(lead.Sentences[0].Cites) == 0 {
		return nil
	}
	const enough = 8
	claims := c.Claims.ByID(lead.Sentences[0].Cites[0])
	for _, claim := range claims[:min(len(claims), enough)] {
		pages = append(pages, excerpt.PagesOf(c.Corpus, claim)...)
	}
	return pages
}

// writtenState is the state of a model's text, which is no better than that of the claims it cites.
func writtenState(ws *files.Folder, c *catalog.Catalog, id string, held bool, cited []provenance.Claim) string {
	if !c.Verdicts.Shows(id, held) {
		return "pending"
	}
	for _, claim := range cited {
		if state := ws.Disputes(c.Corpus).State(claim); state != Verified {
			return state
		}
	}
	if c.Verdicts.Get(id) == written.Approved {
		return "approved"
	}
	return Verified
}

// HeldText is something that a model wrote and that waits for approval.
type HeldText struct {
	// ID is what a verdict on it is recorded under.
	ID, Author string
	// PageKeys are the pages that would show it.
	PageKeys []string
	// Text is the new text, and Replaces what the page says in its place now, if anything.
	Text, Replaces string
	// Doubt is why the gate refuses it, if it does.
	Doubt     string
	Citations []provenance.Citation
}

// HeldTexts lists what waits for approval.
func HeldTexts(c *catalog.Catalog) (held []HeldText) {
	places := map[string]int{}
	add := func(text HeldText) {
		if at, seen := places[text.ID]; seen {
			held[at].PageKeys = append(held[at].PageKeys, text.PageKeys...)
		} else {
			places[text.ID], held = len(held), append(held, text)
		}
	}
	for _, p := range waitingPages(c) {
		if shown, waiting := page.LeadsOf(c, p); waiting != nil {
			add(HeldText{
				ID: waiting.ID, Author: waiting.Author, PageKeys: []string{p.Key}, Text: waiting.Text(), Replaces: shown.Text(),
				Doubt: waiting.Doubt(), Citations: provenance.CiteAll(leadClaims(waiting)),
			})
		}
		if a := c.Answers.Get(p.Key); a != nil {
			for _, s := range c.Answers.Resolve(a.Answer) {
				if s.Withheld && c.Verdicts.Get(s.ID) == written.Undecided {
					add(HeldText{ID: s.ID, Author: s.Author, PageKeys: []string{p.Key}, Text: s.Text, Doubt: s.Doubt, Citations: provenance.CiteAll(s.Claims)})
				}
			}
		}
	}
	for s := range c.Written.Held() {
		if s.Text == "" || c.Verdicts.Get(s.ID) != written.Undecided {
			continue
		}
		text := HeldText{ID: s.ID, Author: s.Author, Text: s.Text, Doubt: s.Doubt, Citations: provenance.CiteAll(c.Claims.Cited(s.Cites))}
		for _, p := range writtenPages(c, s) {
			text.PageKeys = append(text.PageKeys, p.Key)
		}
		for _, about := range s.Subjects { // a page that it would give rise to
			if c.Pages.Of(about.Key) == nil {
				text.PageKeys = append(text.PageKeys, about.Key)
			}
		}
		add(text)
	}
	return held
}

// waitingPages returns the pages whose lead or saved answer may wait for approval.
func waitingPages(c *catalog.Catalog) (pages []*directory.Page) {
	seen := map[string]bool{}
	add := func(p *directory.Page) {
		if p != nil && !seen[p.Key] {
			seen[p.Key], pages = true, append(pages, p)
		}
	}
	for _, lead := range c.Leads.Held() {
		if c.Verdicts.Get(written.LeadID(lead)) == written.Undecided {
			for _, p := range leadPages(c, lead) {
				add(p)
			}
		}
	}
	for key, state := range c.Renderings.Unsettled() {
		if state&directory.Doubted != 0 {
			add(c.Pages.Get(key))
		}
	}
	return pages
}
