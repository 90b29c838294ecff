package wiki

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/decision"
)

// ReviewAsIs is Review for a caller that must not write: it lists the items as
// they stood when the pages were last brought up to date.
func (w *Workspace) ReviewAsIs(filter ReviewFilter) ([]ReviewItem, error) {
	book, err := decision.Load(w.journal)
	if err != nil {
		return nil, err
	}
	return w.reviewItems(book, filter)
}

// Excerpt is a stretch of a source's text. Excerpts of adjoining ranges adjoin.
type Excerpt struct {
	Source Source `json:"source"`
	// Text is bytes Start to End, and begins on Line.
	Text  string `json:"text"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Line  int    `json:"line"`
	// Sentences are the claims that the source makes there.
	Sentences []Citation `json:"sentences"`
}

// Excerpt returns the whole passages that hold bytes start to end of a source's
// text, without reading the rest of it. name is as for Text.
func (w *Workspace) Excerpt(name string, start, end int) (*Excerpt, error) {
	if start < 0 || end < start {
		return nil, invalid("%d to %d is not a range of bytes", start, end)
	}
	e := &Excerpt{Line: 1, Sentences: []Citation{}}
	return e, w.view(func(c *catalog.Catalog) error {
		s, err := w.findSource(c, name)
		if err != nil {
			return err
		}
		e.Source, e.End = describeSource(c, s), s.Size
		opening := func(i int) int { return openingOf(c, c.Claims.Passage(s.First+uint32(i))) }
		count := int(s.Last - s.First)
		first := max(0, sort.Search(count, func(i int) bool { return opening(i) > start })-1)
		for i := first; i < count; i++ {
			if i > first && opening(i) >= end {
				e.End = opening(i)
				break
			}
			if p := c.Claims.Passage(s.First + uint32(i)); p != nil {
				for _, claim := range p.Claims() {
					e.Sentences = append(e.Sentences, claim.Citation())
				}
			}
		}
		if first > 0 && len(e.Sentences) > 0 {
			e.Start = opening(first)
			e.Line = e.Sentences[0].Line - strings.Count(c.Sources.Slice(s, chunk.Span{Start: e.Start, End: e.Sentences[0].Start}), "\n")
		}
		e.Text = c.Sources.Slice(s, chunk.Span{Start: e.Start, End: e.End})
		return nil
	})
}

// openingOf is where a passage starts, counting the headings and indentation
// that stand between it and the last line of the one before.
func openingOf(c *catalog.Catalog, p *provenance.Passage) int {
	if p == nil || p.ID == p.Source.First {
		return 0
	}
	before := c.Claims.Passage(p.ID - 1)
	if before == nil || before.End >= p.Start {
		return p.Start
	}
	if newline := strings.IndexByte(c.Sources.Slice(p.Source, chunk.Span{Start: before.End, End: p.Start}), '\n'); newline >= 0 {
		return before.End + newline + 1
	}
	return p.Start
}

// Cite completes places as a page's footnotes give them: a Source, with a Line,
// a Page or a Quote, whose spacing and marks may differ from the source's. Each
// becomes the exact citation of the sentences there. A place that no sentence
// matches comes back as it was, with an End of zero.
func (w *Workspace) Cite(places []Citation) ([]Citation, error) {
	cited := make([]Citation, len(places))
	return cited, w.view(func(c *catalog.Catalog) error {
		texts := map[*provenance.Source]string{}
		for i, place := range places {
			place.Start, place.End = 0, 0
			switch s := c.Sources.At(place.Source); {
			case s == nil:
			case place.Line > 0 || place.Page > 0:
				place = bestCitation(place, claimsAtPlace(c, s, place))
			case place.Quote != "":
				if texts[s] == "" {
					texts[s] = c.Sources.Text(s)
				}
				place = bestCitation(place, claimsLikeQuote(c, s, texts[s], place.Quote))
			}
			cited[i] = place
		}
		return nil
	})
}

// claimsAtPlace yields the sentences on a line or a page.
func claimsAtPlace(c *catalog.Catalog, s *provenance.Source, place Citation) iter.Seq[provenance.Claim] {
	// side is negative for a sentence before the place and positive for one after it.
	side := func(claim provenance.Claim) int {
		if place.Page > 0 {
			return claim.Page - place.Page
		}
		return max(claim.Line-place.Line, min(claim.EndLine-place.Line, 0))
	}
	first := sort.Search(int(s.Last-s.First), func(i int) bool {
		p := c.Claims.Passage(s.First + uint32(i))
		return p == nil || side(p.Claim(len(p.Pointers)-1)) >= 0
	})
	return func(yield func(provenance.Claim) bool) {
		for p := c.Claims.Passage(s.First + uint32(first)); p != nil && p.Source == s; p = c.Claims.Passage(p.ID + 1) {
			for _, claim := range p.Claims() {
				// With no quote to match, the next sentence stands for a line that has none.
				if side(claim) > 0 && place.Quote != "" || side(claim) >= 0 && !yield(claim) {
					return
				}
			}
		}
	}
}

// claimsLikeQuote yields the sentences of the passages that hold a quote's
// opening, and then of those that hold its rarer words.
func claimsLikeQuote(c *catalog.Catalog, s *provenance.Source, text, quote string) iter.Seq[provenance.Claim] {
	const opening, wordsTried, mostPlaces = 120, 24, 200
	return func(yield func(provenance.Claim) bool) {
		try := func(clue string) bool {
			for at, tried := 0, 0; tried < mostPlaces; tried++ {
				found := strings.Index(text[at:], clue)
				if found < 0 {
					break
				}
				p := c.Claims.PassageAt(s, at+found)
				if p == nil {
					break
				}
				for _, claim := range p.Claims() {
					if !yield(claim) {
						return false
					}
				}
				at = p.End
			}
			return true
		}
		if !try(strings.TrimSuffix(quote[:min(len(quote), opening)], "…")) {
			return
		}
		words, counts := strings.FieldsFunc(quote, func(r rune) bool { return !isLetterOrDigit(r) }), map[string]int{}
		words = words[:min(len(words), wordsTried)]
		for _, word := range words {
			counts[word] = strings.Count(text, word)
		}
		slices.SortStableFunc(words, func(a, b string) int { return counts[a] - counts[b] })
		for _, word := range words[:min(len(words), 3)] {
			if !try(word) {
				return
			}
		}
	}
}

// bestCitation cites the run of sentences, starting at a candidate, that spells out most of a place's quote.
func bestCitation(place Citation, candidates iter.Seq[provenance.Claim]) Citation {
	quote, mostAgreed := lettersOf(place.Quote), 0
	for claim := range candidates {
		if quote == "" {
			return claim.Citation()
		}
		if agreed, last := agreement(claim.Passage, claim.Index, quote); agreed > mostAgreed {
			if place, mostAgreed = claim.Passage.Cite(claim.Index, last), agreed; agreed == len(quote) {
				break
			}
		}
	}
	return place
}

// agreement counts the bytes of quote that a passage's sentences spell out from
// the first'th on, and returns the index after the last one that this takes.
func agreement(p *provenance.Passage, first int, quote string) (agreed, last int) {
	for last = first; last < len(p.Pointers) && agreed < len(quote); last++ {
		rest, claim := quote[agreed:], p.Claim(last)
		exact := lettersOf(claim.Quote())
		if last == first && exact == "" {
			break
		} else if strings.HasPrefix(rest, exact) {
			agreed += len(exact)
		} else if read := lettersOf(claim.Text()); strings.HasPrefix(rest, read) {
			agreed += len(read)
		} else if strings.HasPrefix(exact, rest) || strings.HasPrefix(read, rest) { // the quote is clipped
			agreed = len(quote)
		} else {
			break
		}
	}
	return agreed, last
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if isLetterOrDigit(r) {
			return r
		}
		return -1
	}, text)
}
