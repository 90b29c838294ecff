package page

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/subject"
)

const figuresShown = 12

// figuresAbout returns the sentences whose figures are likely to be the subject's.
// A book names someone beside many figures that are not theirs, so there the subject must be the sentence's.
func figuresAbout(c *catalog.Catalog, mentions []catalog.Mention) (claims []catalog.Claim) {
	for _, m := range mentions[:min(len(mentions), mentionsRead)] {
		p := c.Passage(m.Chunk)
		for i := range p.Pointers {
			for s, about := range p.Claim(i).Subjects() {
				if s.Key == m.Key && !m.Minor && (!isLong(p.Source) || subject.Role(about.Role) >= subject.Topic) {
					claims = append(claims, p.Claim(i))
				}
			}
		}
	}
	return claims
}

// figures lists the first few of the claims that hold a date or a figure with
// a unit, and that the page has not quoted yet.
func (w *writer) figures(claims []catalog.Claim) {
	var kept []catalog.Claim
	spelled := map[catalog.Ref]string{}
	for _, claim := range claims {
		if len(kept) == figuresShown {
			break
		}
		if claim.Kind != chunk.Prose || w.shown[claim.Ref()] {
			continue
		}
		if figures := figuresIn(claim); len(figures) > 0 && !leansBack(claim) && !isHeading(claim) {
			kept, spelled[claim.Ref()] = append(kept, claim), strings.Join(figures, "; ")
		}
	}
	slices.SortFunc(kept, catalog.CompareClaims)
	var items []string
	for _, claim := range kept {
		items = append(items, "**"+md.Escape(spelled[claim.Ref()])+"**: "+w.inline(claim))
	}
	w.list("Figures and dates", items)
}

// figuresIn returns a sentence's dates and figures with units, as it spells them.
// In a book only those with digits count: "a few minutes" and "two days" there are seldom facts.
func figuresIn(claim catalog.Claim) (spelled []string) {
	const most = 4
	if isBook(claim.Source()) && !hasDigit(claim.Quote()) && !strings.Contains(claim.Quote(), "年") {
		return nil
	}
	for _, f := range provenance.Figures(claim.Text()) {
		if (f.Unit != "" || f.Kind == provenance.Date) && len(spelled) < most && !slices.Contains(spelled, f.Text) {
			spelled = append(spelled, f.Text)
		}
	}
	return spelled
}

func hasDigit(text string) bool {
	for i := range len(text) {
		if text[i]-'0' < 10 {
			return true
		}
	}
	return false
}
