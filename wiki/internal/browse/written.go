package browse

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// WrittenClaims lists the sentences of articles that rest on some sources (nil for any), on a page (nil for any).
func WrittenClaims(ws *files.Folder, c *catalog.Catalog, sources []*provenance.Source, only *directory.Page, filter ClaimFilter) []Claim {
	if !c.Articles.Any() {
		return nil
	}
	var keys []string
	for _, s := range sources {
		keys = append(keys, c.Articles.CitingIn(s.First, s.Last)...)
	}
	if only != nil {
		keys = []string{only.Key}
	}
	return describeWritten(ws, c, lists.Sorted(keys), func(s *article.Sentence) bool {
		return slices.ContainsFunc(s.Claims, func(claim provenance.Claim) bool {
			return (sources == nil || slices.Contains(sources, claim.Source())) && filter.overlaps(claim.Start, claim.End)
		})
	})
}

// WrittenClaimsByID lists the sentences of articles whose id starts with prefix.
func WrittenClaimsByID(ws *files.Folder, c *catalog.Catalog, prefix string) []Claim {
	const shortest = 4
	if len(prefix) < shortest {
		return nil
	}
	return describeWritten(ws, c, c.Articles.Holding(prefix), func(s *article.Sentence) bool { return strings.HasPrefix(s.ID(), prefix) })
}

// describeWritten gathers the wanted sentences of some articles into claims, one for each id. It leaves out those that were rejected.
func describeWritten(ws *files.Folder, c *catalog.Catalog, keys []string, wanted func(*article.Sentence) bool) (list []Claim) {
	places := map[string]int{}
	for _, key := range keys {
		shown := map[string]bool{}
		if a := c.Articles.Get(key); a != nil {
			for s := range article.Sentences(a.Sections...) {
				shown[s.ID()] = s.Text != ""
			}
		}
		for s := range article.Sentences(c.Articles.Latest(key).Sections...) {
			id := s.ID()
			if s.Wording == "" || s.Waits && s.Text == "" || !wanted(s) || c.Verdicts.Get(id) == written.Rejected {
				continue
			}
			at, seen := places[id]
			if !seen {
				at, places[id] = len(list), len(list)
				list = append(list, Claim{
					ID: id, Text: s.Context + s.Wording, Pages: []string{}, Citations: provenance.CiteAll(s.Claims), Author: s.Author, Judge: s.Judge,
					State: writtenState(ws, c, s, shown[id]),
				})
			}
			if p := c.Pages.Get(key); p != nil {
				list[at].addPages([]*directory.Page{p})
			}
		}
	}
	return list
}

// writtenState is the state of a written sentence, which is no better than that of the claims it cites.
func writtenState(ws *files.Folder, c *catalog.Catalog, s *article.Sentence, shown bool) string {
	if !shown {
		return "pending"
	}
	for _, claim := range s.Claims {
		if state := ws.Disputes(c.Corpus).State(claim); state != Verified {
			return state
		}
	}
	if c.Verdicts.Get(s.ID()) == written.Approved {
		return "approved"
	}
	return Verified
}

// HeldText is a revision, or a sentence that no longer passes the gate, that waits for approval.
type HeldText struct {
	// ID is what a verdict on it is recorded under.
	ID, Author string
	// PageKeys are the pages that would show it.
	PageKeys []string
	// Text is the new text, and Replaces what the page says in its place now, if anything. A revision's have a line for each sentence.
	Text, Replaces string
	// Title is that of the page that a revision is of, and is empty for a sentence.
	Title string
	// Doubt is why the gate refuses it, if it does.
	Doubt     string
	Citations []provenance.Citation
}

// HeldTexts lists what waits for approval.
func HeldTexts(c *catalog.Catalog) (held []HeldText) {
	places := map[string]int{} // text that was carried over waits on several pages under one id
	for a := range c.Articles.Waiting() {
		for _, r := range a.Waiting {
			if at, listed := places[r.ID]; listed {
				held[at].PageKeys = append(held[at].PageKeys, a.Key)
			} else {
				places[r.ID], held = len(held), append(held, heldRevision(c, a, r))
			}
		}
	}
	add := func(text HeldText, key string) {
		if at := slices.IndexFunc(held, func(other HeldText) bool { return other.ID == text.ID }); at >= 0 {
			held[at].PageKeys = append(held[at].PageKeys, key)
		} else if text.PageKeys = []string{key}; c.Verdicts.Get(text.ID) == written.Undecided {
			held = append(held, text)
		}
	}
	for key, state := range c.Renderings.Unsettled() {
		if state&directory.Doubted == 0 {
			continue
		}
		if a := c.Answers.Get(key); a != nil {
			for _, s := range c.Answers.Resolve(a.Answer) {
				if s.Withheld {
					add(HeldText{ID: s.ID, Author: s.Author, Text: s.Text, Doubt: s.Doubt, Citations: provenance.CiteAll(s.Claims)}, key)
				}
			}
		} else if a := c.Articles.Get(key); a != nil {
			for s := range article.Sentences(a.Sections...) {
				if s.Doubt != "" && s.Text == "" && !s.Waits {
					add(HeldText{ID: s.ID(), Author: s.Author, Text: s.Context + s.Wording, Doubt: s.Doubt, Citations: provenance.CiteAll(s.Claims)}, key)
				}
			}
		}
	}
	return held
}

// heldRevision sets the sections that a revision would change beside those that the page shows.
func heldRevision(c *catalog.Catalog, shown *article.Article, r article.Revision) HeldText {
	if r.Carried == journal.Adds {
		text, claims := c.Articles.Added(r)
		return HeldText{ID: r.ID, Author: r.Author, PageKeys: []string{shown.Key}, Text: text, Citations: provenance.CiteAll(claims)}
	}
	next := c.Articles.Approving(shown.Key, r.ID)
	text := HeldText{ID: r.ID, Author: r.Author, PageKeys: []string{shown.Key}, Title: next.Title}
	if p := c.Pages.Get(shown.Key); p != nil && next.Title == "" {
		text.Title = p.Title
	}
	if shown.Title != "" && (shown.Title != next.Title || shown.Type != next.Type) {
		text.Replaces, text.Text = "# "+shown.Title+" ("+shown.Type+")\n", "# "+next.Title+" ("+next.Type+")\n"
	}
	if len(r.Aliases) > 0 {
		text.Text += "Also called: " + strings.Join(r.Aliases, "; ") + "\n"
	}
	var added []provenance.Claim
	for _, revised := range r.Sections {
		before, after := shown.Section(revised.ID), next.Section(revised.ID)
		text.Replaces, text.Text = text.Replaces+article.Lines(before), text.Text+article.Lines(after)
		for s := range article.Sentences(after) {
			if !slices.ContainsFunc(slices.Collect(article.Sentences(before)), func(old *article.Sentence) bool { return old.ID() == s.ID() }) {
				added = append(added, s.Claims...)
			}
		}
	}
	text.Citations = provenance.CiteAll(gate.InOrder(added))
	return text
}
