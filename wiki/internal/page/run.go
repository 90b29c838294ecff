package page

import (
	"cmp"
	"slices"

	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
)

// excerpts writes claims of one source in order, under a subheading wherever
// their section changes, leaving out those already shown. Each unbroken run is one quote.
func (w *writer) excerpts(claims []provenance.Claim, heading func(*provenance.Passage) string) {
	claims, current := w.unshown(excerpt.InOrder(claims)), ""
	for len(claims) > 0 {
		first, n := claims[0], 1
		for n < len(claims) && claims[n].Passage.Section == first.Passage.Section &&
			(follows(claims[n-1], claims[n]) || sameBlock(claims[n-1], claims[n-1], claims[n])) {
			n++
		}
		if title := heading(first.Passage); title != current && title != "" {
			w.subheading(title)
			current = title
		}
		if excerpt.IsHeading(first) { // it stands just above
			w.show(first)
			claims = claims[1:]
			continue
		}
		w.quote(claims[:n]...)
		claims = claims[n:]
	}
}

func (w *writer) unshown(claims []provenance.Claim) []provenance.Claim {
	return slices.DeleteFunc(claims, func(claim provenance.Claim) bool { return w.shown[claim.Ref()] })
}

// headingBelow names a passage by its headings below those of a part, and links
// to the passage's section page if that is another page than this one.
func (w *writer) headingBelow(above int) func(*provenance.Passage) string {
	return func(p *provenance.Passage) string {
		headings := headingsOf(p)
		title := trail(headings[min(above, len(headings)):])
		if part := p.Part(); part.Up != nil && part.PageKey() != w.page.Key {
			return w.linkAs(cmp.Or(title, part.Title), w.c.Pages.Get(part.PageKey()))
		}
		return md.Escape(title)
	}
}
