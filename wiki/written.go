package wiki

import (
	"context"
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
	"github.com/ibid-wiki/ibid/wiki/internal/saved"
)

// writtenClaims lists what models wrote from some sources (nil for any) for a
// page (nil for any). A lead is listed only for its page.
func (w *Workspace) writtenClaims(c *catalog.Catalog, sources []*catalog.Source, only *catalog.Page, filter ClaimFilter) []Claim {
	if c.Windowed() == 0 {
		return nil
	}
	var statements []*catalog.Written
	var leads []Claim
	wanted := map[string]bool{}
	for _, s := range sources {
		if wanted[s.Path] = true; only == nil {
			statements = slices.AppendSeq(statements, c.WrittenFrom(s))
		}
	}
	if only != nil {
		statements, leads = page.Filed(c, only, math.MaxInt), w.describeLeads(c, only)
	}
	return slices.DeleteFunc(append(leads, w.describeWritten(c, statements)...), func(claim Claim) bool {
		return !slices.ContainsFunc(claim.Citations, func(cited Citation) bool {
			return (sources == nil || wanted[cited.Source]) && filter.overlaps(cited.Start, cited.End)
		})
	})
}

// writtenClaimsByID lists the claims by models whose id starts with prefix.
func (w *Workspace) writtenClaimsByID(c *catalog.Catalog, prefix string) []Claim {
	const shortest = 4
	if len(prefix) < shortest {
		return nil
	}
	claims := w.describeWritten(c, slices.Collect(c.WrittenByID(prefix)))
	for _, lead := range c.LeadsByID(prefix) {
		for _, p := range leadPages(c, lead) {
			for _, claim := range w.describeLeads(c, p) {
				if claim.ID == catalog.LeadID(lead) && !slices.ContainsFunc(claims, func(other Claim) bool { return other.ID == claim.ID }) {
					claims = append(claims, claim)
				}
			}
		}
	}
	return claims
}

// describeWritten gathers statements into claims, one for each id. It leaves
// out those that were rejected and those that a source's sentence stands in for.
func (w *Workspace) describeWritten(c *catalog.Catalog, statements []*catalog.Written) (list []Claim) {
	places := map[string]int{}
	for _, s := range statements {
		if s.Text == "" || s.Hidden() && !s.Changed || c.Verdict(s.ID) == catalog.Rejected {
			continue
		}
		cited := c.Cited(s.Cites)
		at, seen := places[s.ID]
		if !seen {
			at, places[s.ID] = len(list), len(list)
			list = append(list, Claim{ID: s.ID, Text: s.Text, Pages: []string{}, Author: s.Author, Judge: s.Judge, State: w.writtenState(c, s.ID, s.Held, cited)})
		}
		claim := &list[at]
		if claim.Citations = append(claim.Citations, citeAll(cited)...); s.Changed {
			claim.State = "changed"
			continue
		}
		for _, p := range writtenPages(c, s) {
			if !slices.Contains(claim.Pages[:min(len(claim.Pages), 64)], p.Path()) {
				claim.Pages = append(claim.Pages, p.Path())
			}
		}
	}
	return list
}

// writtenPages returns the pages that a statement is filed on, its subjects' first.
func writtenPages(c *catalog.Catalog, s *catalog.Written) (pages []*catalog.Page) {
	for _, about := range s.Subjects {
		if p := c.PageOf(about.Key); p != nil {
			pages = append(pages, p)
		}
	}
	for _, claim := range c.Cited(s.Cites[:1]) {
		pages = append(pages, slices.DeleteFunc(page.Of(c, claim), func(p *catalog.Page) bool { return p.Type != "source" && p.Type != "section" })...)
	}
	return pages
}

func (w *Workspace) describeLeads(c *catalog.Catalog, p *catalog.Page) (list []Claim) {
	shown, waiting := page.LeadsOf(c, p)
	for _, lead := range []*page.Lead{shown, waiting} {
		if lead != nil {
			cited := leadClaims(lead)
			list = append(list, Claim{
				ID: lead.ID, Text: lead.Text(), Pages: []string{p.Path()}, Citations: citeAll(cited),
				Author: lead.Author, Judge: lead.Judge(), State: w.writtenState(c, lead.ID, lead.Held || lead.Doubt() != "", cited),
			})
		}
	}
	return list
}

func leadClaims(lead *page.Lead) []catalog.Claim {
	cited := slices.Concat(lead.Cited...)
	slices.SortFunc(cited, catalog.CompareClaims)
	return slices.CompactFunc(cited, func(a, b catalog.Claim) bool { return a.Ref() == b.Ref() })
}

// leadPages returns the pages that may show a lead: its own or, after a rename, those of a sentence that it cites.
func leadPages(c *catalog.Catalog, lead *journal.Lead) (pages []*catalog.Page) {
	if p := c.Page(lead.Page); p != nil {
		return []*catalog.Page{p}
	}
	if len(lead.Sentences) == 0 || len(lead.Sentences[0].Cites) == 0 {
		return nil
	}
	const enough = 8
	claims := c.ClaimsByID(lead.Sentences[0].Cites[0])
	for _, claim := range claims[:min(len(claims), enough)] {
		pages = append(pages, page.Of(c, claim)...)
	}
	return pages
}

// writtenState is the state of a model's text, which is no better than that of the claims it cites.
func (w *Workspace) writtenState(c *catalog.Catalog, id string, held bool, cited []catalog.Claim) string {
	if !c.Shows(id, held) {
		return "pending"
	}
	for _, claim := range cited {
		if state := w.stateOf(c, claim); state != verified {
			return state
		}
	}
	if c.Verdict(id) == catalog.Approved {
		return "approved"
	}
	return verified
}

// writtenStatus adds to a status what models have written and have yet to read.
func (w *Workspace) writtenStatus(c *catalog.Catalog, s *Status) {
	s.Owed.Approvals = len(w.heldTexts(c))
	for _, state := range c.UnsettledPages() {
		if state&catalog.Unjudged != 0 {
			s.Owed.Verdicts++
		}
	}
	for range c.WrittenUnjudged() {
		s.Owed.Verdicts++
	}
	if w.settings.Model == off {
		return
	}
	// Sources are cut into windows when a model first runs. Until then, a window is taken to be two chunks.
	if s.Owed.Windows = c.UnreadCount(); c.Windowed() == 0 {
		s.Owed.Windows = max(s.Sources, s.Chunks/2)
	}
}

// heldText is something that a model wrote and that waits for approval.
type heldText struct {
	// ID is what a verdict on it is recorded under.
	ID, Author string
	// PageKeys are the pages that would show it.
	PageKeys []string
	// Text is the new text, and Replaces what the page says in its place now, if anything.
	Text, Replaces string
	// Doubt is why the gate refuses it, if it does.
	Doubt     string
	Citations []Citation
}

// heldTexts lists what waits for approval.
func (w *Workspace) heldTexts(c *catalog.Catalog) (held []heldText) {
	places := map[string]int{}
	add := func(text heldText) {
		if at, seen := places[text.ID]; seen {
			held[at].PageKeys = append(held[at].PageKeys, text.PageKeys...)
		} else {
			places[text.ID], held = len(held), append(held, text)
		}
	}
	for _, p := range waitingPages(c) {
		if shown, waiting := page.LeadsOf(c, p); waiting != nil {
			add(heldText{
				ID: waiting.ID, Author: waiting.Author, PageKeys: []string{p.Key}, Text: waiting.Text(), Replaces: shown.Text(),
				Doubt: waiting.Doubt(), Citations: citeAll(leadClaims(waiting)),
			})
		}
		if a := c.Answer(p.Key); a != nil {
			for _, s := range saved.Resolve(c, a.Answer) {
				if s.Withheld && c.Verdict(s.ID) == catalog.Undecided {
					add(heldText{ID: s.ID, Author: s.Author, PageKeys: []string{p.Key}, Text: s.Text, Doubt: s.Doubt, Citations: citeAll(s.Claims)})
				}
			}
		}
	}
	for s := range c.WrittenHeld() {
		if s.Text == "" || c.Verdict(s.ID) != catalog.Undecided {
			continue
		}
		text := heldText{ID: s.ID, Author: s.Author, Text: s.Text, Doubt: s.Doubt, Citations: citeAll(c.Cited(s.Cites))}
		for _, p := range writtenPages(c, s) {
			text.PageKeys = append(text.PageKeys, p.Key)
		}
		for _, about := range s.Subjects { // a page that it would give rise to
			if c.PageOf(about.Key) == nil {
				text.PageKeys = append(text.PageKeys, about.Key)
			}
		}
		add(text)
	}
	return held
}

// waitingPages returns the pages whose lead or saved answer may wait for approval.
func waitingPages(c *catalog.Catalog) (pages []*catalog.Page) {
	seen := map[string]bool{}
	add := func(p *catalog.Page) {
		if p != nil && !seen[p.Key] {
			seen[p.Key], pages = true, append(pages, p)
		}
	}
	for _, lead := range c.HeldLeads() {
		if c.Verdict(catalog.LeadID(lead)) == catalog.Undecided {
			for _, p := range leadPages(c, lead) {
				add(p)
			}
		}
	}
	for key, state := range c.UnsettledPages() {
		if state&catalog.Doubted != 0 {
			add(c.Page(key))
		}
	}
	return pages
}

// forgetWritten deletes from the journal what models wrote from these sources.
// It is called while they are still in the ledger.
func (w *writer) forgetWritten(sources []*catalog.Source) error {
	store := w.writtenStore()
	if used, err := store.Used(); !used {
		return err
	}
	if err := store.Restore(context.Background()); err != nil { // an interrupted ingest may have left windows uncut
		return err
	}
	return store.Forget(sources)
}
