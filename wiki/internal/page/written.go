package page

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/prose"
)

const (
	writtenShown   = 20  // statements on a page
	writtenScanned = 200 // and those that they are chosen from
	writtenRepeats = 3   // further sources cited for one statement

	writtenDescription = 120 // characters
)

// Written returns up to limit of the statements that a page may show. A
// subject's come best first, and a source's or section's in order.
func Written(c *catalog.Catalog, p *catalog.Page, limit int) (list []*catalog.Written) {
	for _, s := range Filed(c, p, limit) {
		if !s.Changed && c.Shows(s.ID, s.Held) {
			list = append(list, s)
		}
	}
	return list
}

// Filed is Written with the statements that are held, rejected or changed.
func Filed(c *catalog.Catalog, p *catalog.Page, limit int) (list []*catalog.Written) {
	if c.WrittenCount() == 0 {
		return nil
	}
	if p.Type == "source" || p.Type == "section" {
		if claims := Claims(c, p); len(claims) > 0 {
			list = slices.Collect(c.WrittenIn(claims[0].Ref(), claims[len(claims)-1].Ref()))
		}
		return evenlyWritten(list, limit)
	}
	seen := map[catalog.Ref]map[string]bool{}
	for _, key := range c.Keys(p.Key) {
		for s := range c.WrittenAbout(key) {
			if len(list) == limit {
				break
			}
			if seen[s.Cites[0]] == nil {
				seen[s.Cites[0]] = map[string]bool{}
			}
			if !seen[s.Cites[0]][s.ID] {
				seen[s.Cites[0]][s.ID], list = true, append(list, s)
			}
		}
	}
	return list
}

// evenlyWritten picks up to n statements from all along a list.
func evenlyWritten(list []*catalog.Written, n int) (picked []*catalog.Written) {
	if len(list) <= n {
		return list
	}
	for i := range n {
		picked = append(picked, list[i*len(list)/n])
	}
	return picked
}

// planWritten plans the page of a subject that rules alone give none. A model
// must have filed two of the sources' sentences under it, or described it.
func planWritten(c *catalog.Catalog, key string) *catalog.Page {
	if c.WrittenCount() == 0 || c.Canonical(key) != key {
		return nil
	}
	p := &catalog.Page{Key: key, Type: "concept"}
	statements := Written(c, p, writtenScanned)
	sentences, sources, kind := map[catalog.Ref]bool{}, map[uint32]bool{}, ""
	for _, s := range statements {
		sentences[s.Cites[0]], sources[c.Index.Entry(s.Cites[0].Chunk).Source] = true, true
		for _, about := range s.Subjects {
			if about.Key != key || about.Title == "" {
				continue
			}
			if p.Title == "" {
				p.Title = about.Title
			}
			if kind == "" {
				kind = about.Kind
			}
			if p.Description == "" {
				p.Description = about.Description
			}
		}
	}
	if p.Title == "" || len(sentences) < 2 && p.Description == "" {
		return nil
	}
	if cited := c.Cited(statements[0].Cites); p.Description == "" && len(cited) > 0 {
		p.Description = prose.Clip(prose.Unwrap(cited[0].Text()), writtenDescription)
	}
	first, size := utf8.DecodeRuneInString(p.Title)
	if kind == "" && unicode.IsUpper(first) {
		kind = "entity"
	}
	p.Name, p.Weight, p.Sources = "concepts/"+md.Slug(p.Title), len(sentences), len(sources)
	if kind == "entity" {
		p.Name, p.Type = "entities/"+md.Slug(p.Title), "entity"
	}
	if p.Title == strings.ToLower(p.Title) {
		p.Title = string(unicode.ToUpper(first)) + p.Title[size:]
	}
	return p
}

// point is a statement on a page, with the claims that bear it out.
type point struct {
	*catalog.Written
	cited []catalog.Claim
}

// quoted reports whether the point has no words but the source's.
func (p point) quoted() bool {
	return p.Text == "" || len(p.cited) == 1 && p.Text == p.cited[0].Text()
}

// points chooses the page's statements. One that repeats another gives it its citations.
func (w *writer) points() (points []point) {
	statements := Written(w.c, w.page, writtenScanned)
	if w.page.Type == "source" || w.page.Type == "section" {
		statements = evenlyWritten(statements, writtenShown)
	}
	for _, s := range statements {
		next := point{s, w.c.Cited(s.Cites)}
		if len(next.cited) == 0 || next.quoted() && !slices.ContainsFunc(next.cited, w.unquoted) {
			continue
		}
		if at := slices.IndexFunc(points, next.repeats); at >= 0 {
			if len(points[at].cited) <= writtenRepeats {
				points[at].cited = append(points[at].cited, next.cited...)
			}
		} else if len(points) < writtenShown {
			points = append(points, next)
		}
	}
	slices.SortStableFunc(points, func(a, b point) int { return chronological(a.cited[0], b.cited[0]) })
	return points
}

func (w *writer) unquoted(claim catalog.Claim) bool { return !w.shown[claim.Ref()] }

// repeats reports whether two points are one: a model said so or their words
// are the same, and each passes the gate against the other's claims.
func (p point) repeats(other point) bool {
	names := func(a, b point) bool {
		return slices.ContainsFunc(b.cited, func(claim catalog.Claim) bool { return len(a.Repeats) > 0 && slices.Contains(a.Repeats, claim.ID()) })
	}
	bears := func(a, b point) bool { return provenance.Check(a.Text, catalog.WrittenEvidence(b.cited)).Faithful }
	return !p.quoted() && !other.quoted() && p.Cites[0] != other.Cites[0] &&
		(p.Text == other.Text || names(p, other) || names(other, p)) && bears(p, other) && bears(other, p)
}

// writtenClaims writes the statements that a model filed on the page.
func (w *writer) writtenClaims() {
	var lines []string
	var quotes []catalog.Claim
	authors := map[string]bool{}
	for _, p := range w.points() {
		w.writtenAliases(p.Written)
		if p.quoted() {
			quotes = append(quotes, p.cited...)
			continue
		}
		line := "- " + w.writtenSentence(p.Text, p.cited)
		if w.c.Verdict(p.ID) == catalog.Approved {
			line += " *(reviewed)*"
		}
		lines, authors[md.Escape(p.Author)] = append(lines, line), true
		for _, claim := range p.cited { // a wording that leaves a figure out does not stand alone
			if len(provenance.Figures(claim.Quote())) > len(provenance.Figures(p.Text)) {
				quotes = append(quotes, claim)
			}
		}
	}
	if len(lines) == 0 && !slices.ContainsFunc(quotes, w.unquoted) {
		return
	}
	w.heading("Key points")
	if len(lines) > 0 {
		w.paragraph("*Written by " + strings.Join(slices.Sorted(maps.Keys(authors)), " and ") + " from the quotes in the footnotes.*")
		w.paragraph(strings.Join(lines, "\n"))
	}
	for _, claim := range quotes {
		if w.unquoted(claim) {
			w.quote(claim)
		}
	}
}

func (w *writer) writtenAliases(s *catalog.Written) {
	for _, about := range s.Subjects {
		for _, alias := range about.Aliases {
			if about.Key == w.page.Key && !slices.Contains(w.aliases, alias) {
				w.aliases = append(w.aliases, alias)
			}
		}
	}
}

// writtenSentence escapes a model's sentence and footnotes it. Its claims do
// not count as shown, so the wording never takes the place of their quotes.
func (w *writer) writtenSentence(text string, cited []catalog.Claim) string {
	out, disputed := md.Escape(text), false
	for _, claim := range cited {
		shown := w.shown[claim.Ref()]
		out += w.cite(claim)
		if !shown {
			delete(w.shown, claim.Ref())
		}
		for d := range w.c.Disputes(claim.Passage.ID, claim.Passage.ID+1) {
			disputed = disputed || d.A == claim.Ref() && d.Relation == provenance.Conflicts
		}
	}
	if disputed {
		out += " *(the sources disagree)*"
	}
	return out
}
