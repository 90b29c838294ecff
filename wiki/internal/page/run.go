package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// A run is a few sentences of one paragraph. It reads far better than one sentence.
const (
	runSentences = 4
	runBytes     = 520
)

// runFrom returns a claim with the sentences that it needs before it, and up to
// most-1 that follow in its paragraph, which may go on in the next chunk.
func runFrom(c *catalog.Catalog, claim catalog.Claim, most int) []catalog.Claim {
	run := []catalog.Claim{claim}
	for len(run) < 3 && leansBack(run[0]) {
		before, ok := beside(c, run[0], -1)
		if !ok {
			break
		}
		run = append([]catalog.Claim{before}, run...)
	}
	for len(run) < most {
		last := run[len(run)-1]
		next, ok := beside(c, last, +1)
		if !ok || next.End-run[0].Start > runBytes && last.End-run[0].Start > runBytes/5 {
			break
		}
		run = append(run, next)
	}
	switch last := run[len(run)-1]; {
	case !strings.HasSuffix(last.Quote(), ":") && !strings.HasSuffix(last.Quote(), "："):
		return run
	case last.Start > claim.Start:
		return run[:len(run)-1]
	}
	return append(run, announced(c, claim)...)
}

// announced returns the start of what follows a sentence that ends in a colon.
func announced(c *catalog.Catalog, claim catalog.Claim) (items []catalog.Claim) {
	for last := claim; len(items) < runSentences && last.End-claim.End < runBytes; {
		next, ok := adjoining(c, last, +1)
		if !ok || next.Passage.Section != claim.Passage.Section {
			break
		}
		if items, last = append(items, next), next; strings.HasSuffix(next.Quote(), ".") || isSpeech(next) {
			break
		}
	}
	return items
}

// isHeading reports whether a claim is its section's title, as a title with a figure in it is.
func isHeading(claim catalog.Claim) bool {
	title := claim.Passage.Outline.Sections[claim.Passage.Section].Title
	return claim.Index == 0 && claim.Kind == chunk.Prose && len(title) <= descriptionLength/2 && claim.End-claim.Start <= 2*len(title) && claim.Text() == title
}

// isSpeech reports whether a sentence opens or closes a quotation.
func isSpeech(claim catalog.Claim) bool {
	text := claim.Quote()
	return strings.Contains(text, "”") || strings.Contains(text, "“") || strings.Contains(text, "」") || strings.Contains(text, "「") || text[0] == '"'
}

// beside returns the sentence before (-1) or after (+1) a claim, if it is in the same paragraph.
func beside(c *catalog.Catalog, claim catalog.Claim, step int) (catalog.Claim, bool) {
	other, ok := adjoining(c, claim, step)
	return other, ok && other.Paragraph == claim.Paragraph && other.Kind == claim.Kind
}

// adjoining returns the sentence before (-1) or after (+1) a claim in its source, if there is one.
func adjoining(c *catalog.Catalog, claim catalog.Claim, step int) (catalog.Claim, bool) {
	p, at := claim.Passage, claim.Index+step
	if at < 0 || at == len(p.Pointers) {
		id := uint32(int(p.ID) + step)
		if id < p.Source.First || id >= p.Source.Last {
			return claim, false
		}
		if p, at = c.Passage(id), 0; p == nil {
			return claim, false
		}
		if step < 0 {
			at = len(p.Pointers) - 1
		}
	}
	return p.Claim(at), true
}

// leansBack reports whether a sentence opens with a word that points to the one before.
func leansBack(claim catalog.Claim) bool {
	if claim.Kind != chunk.Prose {
		return false
	}
	text := claim.Quote()
	for _, pronoun := range []string{"他", "她", "它", "其", "该", "該", "此", "遂"} {
		if strings.HasPrefix(text, pronoun) {
			return true
		}
	}
	if end := strings.IndexFunc(text, func(r rune) bool { return r <= ' ' || r == ',' }); end > 0 {
		switch text[:end] {
		case "He", "She", "It", "They", "His", "Her", "Its", "Their", "These", "Those", "Such", "Both", "Er", "Sie", "Es":
			return true
		}
	}
	return false
}

// inOrder sorts the claims of one source and drops repeats.
func inOrder(claims []catalog.Claim) []catalog.Claim {
	slices.SortFunc(claims, func(a, b catalog.Claim) int { return a.Start - b.Start })
	return slices.CompactFunc(claims, func(a, b catalog.Claim) bool { return a.Start == b.Start })
}

// excerpts writes claims of one source in order, under a subheading wherever
// their section changes, leaving out those already shown. Each unbroken run is one quote.
func (w *writer) excerpts(claims []catalog.Claim, heading func(*catalog.Passage) string) {
	claims, current := w.unshown(inOrder(claims)), ""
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
		if isHeading(first) { // it stands just above
			w.show(first)
			claims = claims[1:]
			continue
		}
		w.quote(claims[:n]...)
		claims = claims[n:]
	}
}

func (w *writer) unshown(claims []catalog.Claim) []catalog.Claim {
	return slices.DeleteFunc(claims, func(claim catalog.Claim) bool { return w.shown[claim.Ref()] })
}

// headingBelow names a passage by its headings below those of a part, and links
// to the passage's section page if that is another page than this one.
func (w *writer) headingBelow(above int) func(*catalog.Passage) string {
	return func(p *catalog.Passage) string {
		headings := headingsOf(p)
		title := trail(headings[min(above, len(headings)):])
		if part := p.Part(); part.Up != nil && part.PageKey() != w.page.Key {
			return w.linkAs(cmp.Or(title, part.Title), w.c.Page(part.PageKey()))
		}
		return md.Escape(title)
	}
}
