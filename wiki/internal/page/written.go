package page

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

const (
	writtenShown   = 20  // statements on a page
	writtenScanned = 200 // and those that they are chosen from
	writtenRepeats = 3   // further sources cited for one statement
)

// statementsShown returns up to limit of the statements that a page may show. A
// subject's come best first, and a source's or section's in order.
func statementsShown(c *catalog.Catalog, p *directory.Page, limit int) []*written.Statement {
	return lists.Filter(Filed(c, p, limit), func(s *written.Statement) bool { return !s.Hidden() && c.Verdicts.Shows(s.ID, s.Held) })
}

// Filed is statementsShown with the statements that are held, rejected or changed.
func Filed(c *catalog.Catalog, p *directory.Page, limit int) (list []*written.Statement) {
	if c.Written.Count() == 0 {
		return nil
	}
	if part := c.Sources.Part(p.Key); part != nil {
		first, last := c.Claims.ChunksIn(part.Source, part.Span)
		return evenlyWritten(slices.Collect(c.Written.In(provenance.Ref{Chunk: first}, provenance.Ref{Chunk: last - 1, Index: math.MaxUint32})), limit)
	}
	type place struct {
		provenance.Ref
		id string
	}
	seen := map[place]bool{}
	for _, key := range c.Names.Keys(p.Key) {
		for s := range c.Written.About(key) {
			if len(list) == limit {
				break
			}
			if at := (place{s.Cites[0], s.ID}); !seen[at] {
				seen[at], list = true, append(list, s)
			}
		}
	}
	return list
}

// evenlyWritten picks up to n statements from all along a list.
func evenlyWritten(list []*written.Statement, n int) (picked []*written.Statement) {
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
func planWritten(c *catalog.Catalog, key string) *directory.Page {
	if c.Written.Count() == 0 || c.Names.Canonical(key) != key {
		return nil
	}
	p := &directory.Page{Key: key, Type: "concept"}
	statements := statementsShown(c, p, writtenScanned)
	sentences, sources, kind := map[provenance.Ref]bool{}, map[uint32]bool{}, ""
	for _, s := range statements {
		sentences[s.Cites[0]], sources[c.Claims.Chunk(s.Cites[0].Chunk).Source] = true, true
		for _, about := range s.Subjects {
			if about.Key != key || about.Title == "" {
				continue
			}
			if p.Title == "" || about.Title == strings.ToLower(p.Title) { // a capital may only have opened a sentence
				p.Title = about.Title
			}
			if kind == "" {
				kind = about.Kind
			}
			if p.Description == "" {
				p.Description = about.Description
			}
			for _, alias := range about.Aliases {
				if len(p.Aliases) < aliasesShown && !slices.Contains(p.Aliases, alias) {
					p.Aliases = append(p.Aliases, alias)
				}
			}
		}
	}
	if p.Title == "" || len(sentences) < 2 && p.Description == "" {
		return nil
	}
	if cited := c.Claims.Cited(statements[0].Cites); p.Description == "" && len(cited) > 0 {
		p.Description = describe(cited[0])
	}
	first, size := utf8.DecodeRuneInString(p.Title)
	if last, _ := utf8.DecodeRuneInString(p.Title[strings.LastIndexByte(p.Title, ' ')+1:]); kind == "" && unicode.IsUpper(last) {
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
	*written.Statement
	cited []provenance.Claim
}

// quoted reports whether the point has no words but the source's.
func (p point) quoted() bool {
	return p.Text == "" || len(p.cited) == 1 && p.Text == p.cited[0].Text()
}

// points chooses among the page's statements. One that repeats another gives it its citations.
func (w *writer) points(statements []*written.Statement, byRules map[provenance.Ref]bool) (points []point) {
	for _, s := range statements {
		next := point{s, w.c.Claims.Cited(s.Cites)}
		if len(next.cited) == 0 || next.quoted() && !slices.ContainsFunc(next.cited, func(claim provenance.Claim) bool { return !byRules[claim.Ref()] }) {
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

// repeats reports whether two points are one: a model said so or their words
// are the same, and each has no word that the other's claims lack.
func (p point) repeats(other point) bool {
	names := func(a, b point) bool {
		return slices.ContainsFunc(b.cited, func(claim provenance.Claim) bool { return len(a.Repeats) > 0 && slices.Contains(a.Repeats, claim.ID()) })
	}
	bears := func(a, b point) bool { return gate.Within(a.Text, gate.EvidenceOf(b.cited, true)) }
	return !p.quoted() && !other.quoted() && p.Cites[0] != other.Cites[0] &&
		(p.Text == other.Text || names(p, other) || names(other, p)) && bears(p, other) && bears(other, p)
}

// shownByRules returns the claims that the page shows by rule alone.
func (w *writer) shownByRules() map[provenance.Ref]bool {
	trial := newWriter(w.c, w.page)
	trial.path = ""
	switch w.page.Type {
	case "source":
		trial.source()
	case "section":
		trial.section()
	default:
		trial.subject()
	}
	return trial.shown
}

// trial reports whether the page is being written only for shownByRules, and so without a model's text.
func (w *writer) trial() bool { return w.path == "" }

// aside runs write and forgets which claims it showed. The rules then choose their
// quotes as if there were no model, so a model's wording never displaces a quote.
func (w *writer) aside(write func()) {
	shown, order := maps.Clone(w.shown), len(w.order)
	write()
	w.shown, w.order = shown, w.order[:order]
}

// writtenClaims writes the statements that a model filed on the page, and the
// sentences that stand in for refused ones. A part with parts leaves them to those.
func (w *writer) writtenClaims() {
	if w.c.Written.Count() == 0 || w.trial() {
		return
	}
	limit := writtenScanned
	if part := w.c.Sources.Part(w.page.Key); part != nil {
		if limit = writtenShown; len(part.Parts()) > 0 {
			return
		}
	}
	statements := statementsShown(w.c, w.page, limit)
	if len(statements) == 0 {
		return
	}
	byRules := w.shownByRules()
	points := w.points(statements, byRules)
	w.aside(func() { w.keyPoints(points, byRules) })
	for _, p := range points {
		for _, claim := range p.cited {
			if !byRules[claim.Ref()] {
				byRules[claim.Ref()], w.order = true, append(w.order, claim.Ref())
			}
		}
	}
}

func (w *writer) keyPoints(points []point, byRules map[provenance.Ref]bool) {
	var lines []string
	var standings []written.Checked
	authors, quoted := map[string]bool{}, maps.Clone(byRules)
	for _, p := range points {
		if !p.quoted() && !strings.Contains(w.body.String(), md.Escape(p.Text)+"[^") { // the lead may have said it
			line := w.writtenSentence(p.Text, p.cited)
			if w.c.Verdicts.Get(p.ID) == written.Approved {
				line += " *(reviewed)*"
			}
			lines, standings, authors[md.Escape(p.Author)] = append(lines, line), append(standings, p.Checked), true
		}
		for _, claim := range p.cited {
			// A wording that leaves a figure out does not stand alone.
			if !quoted[claim.Ref()] && (p.quoted() || len(provenance.Figures(claim.Quote())) > len(provenance.Figures(p.Text))) {
				lines, quoted[claim.Ref()] = append(lines, "“"+md.Escape(oneLine(claim))+"”"+w.citeShown(claim)), true
			}
		}
	}
	w.list("Key points", lines)
	if len(authors) > 0 {
		w.paragraph("*Points outside quotation marks were written by " + md.Series(slices.Sorted(maps.Keys(authors))) + ". " + checkNote(standings) + "*")
	}
}

// writtenSentence escapes a model's sentence, footnotes it, and warns if a claim that it rests on is in doubt.
func (w *writer) writtenSentence(text string, cited []provenance.Claim) string {
	out, warning := md.Escape(text), ""
	for _, claim := range cited {
		out += w.cite(claim)
		switch w.c.Disputes.Reader(w.c.Disputes.Policy(), w.c.Filter).State(claim) {
		case dispute.Superseded:
			warning = " *(superseded)*"
		case dispute.Disputed:
			warning = cmp.Or(warning, " *(the sources disagree)*")
		}
	}
	return out + warning
}
