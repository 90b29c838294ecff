package page

import (
	"slices"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/prose"
	"github.com/ibid-wiki/ibid/wiki/internal/subject"
)

const claimsShown = 36

func planSubject(c *catalog.Catalog, key string) *catalog.Page {
	mentions := c.Mentions(key)
	if len(mentions) == 0 || c.Canonical(key) != key {
		return planWritten(c, key)
	}
	sources, notable := map[uint32]bool{}, false
	for _, m := range mentions {
		sources[m.Source], notable = true, notable || m.Notable
	}
	if !notable && len(sources) < 2 {
		return planWritten(c, key)
	}
	best := slices.MinFunc(mentions, catalog.ByRank)
	passage := c.Passage(best.Chunk)
	s := passage.Outline.Subject(best.Key)
	if !notable && s.Kind > subject.Concept {
		return nil
	}
	p := &catalog.Page{Key: key, Name: "entities/" + md.Slug(s.Title), Type: "entity", Title: s.Title, Weight: len(mentions), Sources: len(sources)}
	if s.Kind == subject.Concept || s.Kind == subject.Local {
		p.Name, p.Type = "concepts/"+md.Slug(s.Title), "concept"
	}
	if claims := about(passage, best.Key); len(claims) > 0 {
		p.Description = prose.Clip(prose.Unwrap(claims[0].Text()), descriptionLength)
	}
	return p
}

// about returns the claims of a passage that concern a subject.
func about(p *catalog.Passage, key string) []catalog.Claim {
	return slices.DeleteFunc(p.Claims(), func(claim catalog.Claim) bool {
		for s := range claim.Subjects() {
			if s.Key == key {
				return false
			}
		}
		return true
	})
}

func subjectClaims(c *catalog.Catalog, key string) (claims []catalog.Claim) {
	for _, m := range c.Mentions(key) {
		claims = append(claims, about(c.Passage(m.Chunk), m.Key)...)
	}
	slices.SortFunc(claims, catalog.CompareClaims)
	return claims
}

func (w *writer) subject() {
	mentions := w.c.Mentions(w.page.Key)
	slices.SortFunc(mentions, catalog.ByRank)
	w.writtenLead()
	var chunks []uint32
	for _, m := range mentions {
		chunks = append(chunks, m.Chunk)
		if len(w.shown) < claimsShown {
			for _, claim := range about(w.c.Passage(m.Chunk), m.Key) {
				w.quote(claim)
			}
		}
	}
	w.writtenClaims()
	w.conflicts(chunks)
	w.related(chunks)
}

// related shows passages that are near the page's chunks in meaning but are not among them.
func (w *writer) related(chunks []uint32) {
	shown := 0
	for _, id := range chunks[:min(len(chunks), 8)] {
		for _, near := range w.c.Neighbours(id) {
			if p := w.c.Passage(near.Chunk); shown < 3 && !slices.Contains(chunks, near.Chunk) && !w.shown[p.Claim(0).Ref()] {
				if shown++; shown == 1 {
					w.heading("Related passages")
				}
				w.quote(p.Claims()[:min(3, len(p.Pointers))]...)
			}
		}
	}
}
