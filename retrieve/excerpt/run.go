package excerpt

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
)

// A run is a few sentences of one paragraph. It reads far better than one sentence.
const (
	RunSentences = 4
	runBytes     = 520
)

// Run returns a claim with the sentences that it needs before it, and up to
// most-1 that follow in its paragraph, which may go on in the next chunk.
func Run(c *retrieve.Corpus, claim provenance.Claim, most int) []provenance.Claim {
	run := []provenance.Claim{claim}
	for len(run) < 3 && RefersBack(run[0]) {
		before, ok := Beside(c, run[0], -1)
		if !ok {
			break
		}
		run = append([]provenance.Claim{before}, run...)
	}
	for len(run) < most {
		last := run[len(run)-1]
		next, ok := Beside(c, last, +1)
		if !ok || next.End-run[0].Start > runBytes && last.End-run[0].Start > runBytes/5 {
			break
		}
		run = append(run, next)
	}
	switch last := run[len(run)-1]; {
	case !chunk.EndsWithColon(last.Quote()):
		return run
	case last.Start > claim.Start:
		return run[:len(run)-1]
	}
	return append(run, announced(c, claim)...)
}

// announced returns the start of what follows a sentence that ends in a colon.
func announced(c *retrieve.Corpus, claim provenance.Claim) (items []provenance.Claim) {
	for last := claim; len(items) < RunSentences && last.End-claim.End < runBytes; {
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

// IsHeading reports whether a claim is its section's title, as a title with a figure in it is.
func IsHeading(claim provenance.Claim) bool {
	title := claim.Passage.Outline.Sections[claim.Passage.Section].Title
	return claim.Index == 0 && claim.Kind == chunk.Prose && len(title) <= DescriptionLength/2 && claim.End-claim.Start <= 2*len(title) && claim.Text() == title
}

// isSpeech reports whether a sentence opens or closes a quotation.
func isSpeech(claim provenance.Claim) bool {
	text := claim.Quote()
	return strings.Contains(text, "”") || strings.Contains(text, "“") || strings.Contains(text, "」") || strings.Contains(text, "「") || text[0] == '"'
}

// Beside returns the sentence before (-1) or after (+1) a claim, if it is in the same paragraph.
func Beside(c *retrieve.Corpus, claim provenance.Claim, step int) (provenance.Claim, bool) {
	other, ok := adjoining(c, claim, step)
	return other, ok && other.Paragraph == claim.Paragraph && other.Kind == claim.Kind
}

// adjoining returns the sentence before (-1) or after (+1) a claim in its source, if there is one.
func adjoining(c *retrieve.Corpus, claim provenance.Claim, step int) (provenance.Claim, bool) {
	p, at := claim.Passage, claim.Index+step
	if at < 0 || at == len(p.Pointers) {
		id := uint32(int(p.ID) + step)
		if id < p.Source.First || id >= p.Source.Last {
			return claim, false
		}
		if p, at = c.Claims.Passage(id), 0; p == nil {
			return claim, false
		}
		if step < 0 {
			at = len(p.Pointers) - 1
		}
	}
	return p.Claim(at), true
}

// RefersBack reports whether a sentence opens with a word that points to the one before.
func RefersBack(claim provenance.Claim) bool {
	return claim.Kind == chunk.Prose && lex.OpensWithPronoun(claim.Quote())
}

// InOrder sorts the claims of one source and drops repeats.
func InOrder(claims []provenance.Claim) []provenance.Claim {
	slices.SortFunc(claims, func(a, b provenance.Claim) int { return a.Start - b.Start })
	return slices.CompactFunc(claims, func(a, b provenance.Claim) bool { return a.Start == b.Start })
}
