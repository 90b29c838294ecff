package answer

import (
	"slices"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// An answer of one hop has at most this many quotes, and characters once it has them.
const (
	usualQuotes = 3
	usualLength = 700
)

// selection is the sentences of an answer, best first.
type selection []catalog.Claim

func (s *selection) add(claim catalog.Claim) {
	if !slices.ContainsFunc(*s, func(other catalog.Claim) bool {
		return other.Source().ID == claim.Source().ID && other.Quote() == claim.Quote()
	}) {
		*s = append(*s, claim)
	}
}

func (s selection) hasRoomFor(claim catalog.Claim) bool {
	grown, characters := append(slices.Clone(s), claim), 0
	for _, c := range grown {
		characters += utf8.RuneCountInString(c.Quote())
	}
	return len(s) < 2 || len(Quotes(grown, 0)) <= usualQuotes && (characters <= usualLength || len(s) < usualQuotes)
}

// Quotes groups claims into quotes, in the order of each quote's first claim.
// A quote is one sentence; if that would make more than the usual number and
// extra, two sentences that follow each other in a paragraph are quoted together.
func Quotes(claims []catalog.Claim, extra int) (quotes [][]catalog.Claim) {
	spare := len(claims) - usualQuotes - extra
	for _, claim := range claims {
		quotes = append(quotes, []catalog.Claim{claim})
	}
	for i := len(quotes) - 1; i > 0 && spare > 0; i-- {
		later := quotes[i]
		if at := slices.IndexFunc(quotes[:i], func(q []catalog.Claim) bool { return len(q)+len(later) == 2 && adjoin(q[0], later[0]) }); at >= 0 {
			quotes[at] = append(quotes[at], later[0])
			slices.SortFunc(quotes[at], catalog.CompareClaims)
			quotes, spare = slices.Delete(quotes, i, i+1), spare-1
		}
	}
	return quotes
}

func adjoin(a, b catalog.Claim) bool {
	return a.Passage.ID == b.Passage.ID && max(a.Index, b.Index)-min(a.Index, b.Index) == 1 &&
		a.Paragraph == b.Paragraph && a.Kind == b.Kind && (a.Kind == chunk.Prose || a.Kind == chunk.Comment)
}
