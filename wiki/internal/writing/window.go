// Package writing has a model, or an agent in its place, write for the wiki. It cuts sources into windows of
// sentences, prompts for statements about them and for leads (the opening sentences of a page), gates those,
// and ties what passes to the sources as they are now.
//
// A [Store] writes the journal and the ledger, and no page. A [Run] calls the chat model and the judge that it is given.
package writing

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/text/fold"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// windowTokens bounds a window. It is part of the journal's format: another
// value would cut other windows, and they would all be read again.
const windowTokens = 500

// tokens estimates a text on the high side: small models spend more on Chinese than others do.
func tokens(text string) int {
	wide := 0
	for _, r := range text {
		if fold.IsCJK(r) {
			wide++
		}
	}
	return llm.EstimateTokens(text) + wide*3/5
}

// sentenceTokens is what a claim takes up in a prompt, with its number.
func sentenceTokens(claim provenance.Claim) int { return tokens(claim.Text()) + 4 }

// readable reports whether a claim is for a model to read. Tables, listings,
// apparatus and secondary code stay as they are.
func readable(store *provenance.Claims, claim provenance.Claim) bool {
	return claim.Kind != chunk.Row && claim.Kind != chunk.Verbatim && !store.Chunk(claim.Passage.ID).Minor &&
		sentenceTokens(claim) <= windowTokens
}

// boundary is how good a place the start of a sentence is for a cut.
type boundary struct {
	level int // higher for a new paragraph, and higher still for a heading near the top
	hash  string
}

func (b boundary) above(other boundary) bool {
	return cmp.Or(cmp.Compare(b.level, other.level), cmp.Compare(b.hash, other.hash)) > 0
}

// cut divides a source into windows as if by splitting it at its best boundary
// until every part fits. Boundaries are ranked by their own text, so an edit
// changes only the windows around it.
func cut(store *provenance.Claims, s *provenance.Source) (windows []written.Window) {
	var claims []provenance.Claim
	var bounds []boundary
	before := []int{0} // tokens before each claim
	for p := range store.Passages(s) {
		for _, claim := range p.Claims() {
			if !readable(store, claim) {
				continue
			}
			b := boundary{hash: claim.ID()}
			if n := len(claims); n > 0 && claims[n-1].Passage.Section != p.Section {
				b.level = max(2, 16-sharedHeadings(claims[n-1].Passage, p))
			} else if n > 0 && claims[n-1].Paragraph != claim.Paragraph {
				b.level = 1
			}
			claims, bounds, before = append(claims, claim), append(bounds, b), append(before, before[len(claims)]+sentenceTokens(claim))
		}
	}
	// A boundary is cut when the text between the better ones on either side is too long.
	left, right := make([]int, len(claims)), slices.Repeat([]int{len(claims)}, len(claims))
	var open []int
	for i := 1; i < len(claims); i++ {
		for ; len(open) > 0 && bounds[i].above(bounds[open[len(open)-1]]); open = open[:len(open)-1] {
			right[open[len(open)-1]] = i
		}
		if len(open) > 0 {
			left[i] = open[len(open)-1]
		}
		open = append(open, i)
	}
	for start, end := 0, 1; end <= len(claims); end++ {
		if end < len(claims) && before[right[end]]-before[left[end]] <= windowTokens {
			continue
		}
		sum := sha256.New()
		for _, b := range bounds[start:end] {
			sum.Write([]byte(b.hash))
		}
		windows = append(windows, written.Window{
			ID: hex.EncodeToString(sum.Sum(nil)[:10]), First: claims[start].Ref(), Last: claims[end-1].Ref(),
			Source: s.ID, Number: uint32(len(windows)), Tokens: before[end] - before[start],
		})
		start = end
	}
	return windows
}

func sharedHeadings(a, b *provenance.Passage) (n int) {
	for ours, theirs := a.Headings(), b.Headings(); n < min(len(ours), len(theirs)) && ours[n] == theirs[n]; {
		n++
	}
	return n
}

// sentencesOf returns the sentences of a window.
func sentencesOf(store *provenance.Claims, w written.Window) (claims []provenance.Claim) {
	for id := w.First.Chunk; id <= w.Last.Chunk; id++ {
		p := store.Passage(id)
		if p == nil {
			return nil
		}
		for _, claim := range p.Claims() {
			if holds(w, claim.Ref()) && readable(store, claim) {
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

func holds(w written.Window, ref provenance.Ref) bool {
	return w.First.Compare(ref) <= 0 && ref.Compare(w.Last) <= 0
}

// Pack is a run of consecutive windows of one source, read in one call.
type Pack []written.Window

// Tokens is the size of its sentences in a prompt.
func (p Pack) Tokens() (n int) {
	for _, w := range p {
		n += w.Tokens
	}
	return n
}

// takes reports whether a window follows the pack and leaves it within limit tokens.
func (p Pack) takes(w written.Window, limit int) bool {
	last := p[len(p)-1]
	return w.Source == last.Source && w.Number == last.Number+1 && p.Tokens()+w.Tokens <= limit
}

// packs groups windows, each id once, into packs of up to limit tokens.
func packs(windows []written.Window, limit int) (all []Pack) {
	seen := map[string]bool{}
	for _, w := range windows {
		switch last := len(all) - 1; {
		case seen[w.ID]:
		case last >= 0 && all[last].takes(w, limit):
			all[last] = append(all[last], w)
		default:
			all = append(all, Pack{w})
		}
		seen[w.ID] = true
	}
	return all
}

// Scope is the part of a workspace to compile. The zero value is all of it.
type Scope struct {
	// chunks holds ranges of chunks, first to last-1. It is nil for all.
	chunks [][2]uint32
}

// Nothing is the empty scope.
func Nothing() Scope { return Scope{chunks: [][2]uint32{}} }

// NewScope covers some sources or, if section is not empty, those of their
// sections whose heading holds its words. It reports whether that is anything.
func NewScope(c *catalog.Catalog, sources []*provenance.Source, section string) (Scope, bool) {
	scope, wanted := Nothing(), headingWords(section)
	for _, s := range sources {
		if section == "" {
			scope.chunks = append(scope.chunks, [2]uint32{s.First, s.Last})
			continue
		}
		end := 0
		for _, part := range c.Sources.Outline(s).Sections {
			if part.Start < end || part.Title == "" || !strings.Contains(headingWords(part.Title), wanted) {
				continue
			}
			first, last := s.Last, s.Last
			if p := c.Claims.PassageAt(s, part.Start); p != nil {
				first = p.ID
			}
			if p := c.Claims.PassageAt(s, part.End); p != nil {
				last = p.ID
			}
			scope.chunks, end = append(scope.chunks, [2]uint32{first, last}), part.End
		}
	}
	return scope, len(scope.chunks) > 0
}

// headingWords spaces a heading's words, so that "chapter 3" is not found in "CHAPTER 36".
func headingWords(title string) string {
	var b strings.Builder
	for _, r := range fold.Lower(title) {
		switch {
		case fold.IsCJK(r):
			b.WriteString(" " + string(fold.Han(r)) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			b.WriteRune(r)
		default:
			b.WriteByte(' ')
		}
	}
	return " " + strings.Join(strings.Fields(b.String()), " ") + " "
}

func (s Scope) touches(w written.Window) bool {
	return s.chunks == nil || slices.ContainsFunc(s.chunks, func(span [2]uint32) bool { return w.First.Chunk < span[1] && w.Last.Chunk >= span[0] })
}

// unread yields the unread windows that reach into the scope.
func (s Scope) unread(c *catalog.Catalog) iter.Seq[written.Window] {
	if s.chunks == nil {
		return c.Windows.Unread(0, c.Claims.NextChunk())
	}
	return func(yield func(written.Window) bool) {
		for _, span := range s.chunks {
			source := c.Sources.Get(c.Claims.Chunk(span[0]).Source)
			if source == nil || span[0] == span[1] {
				continue
			}
			for w := range c.Windows.Unread(source.First, span[1]) {
				if w.Last.Chunk >= span[0] && !yield(w) {
					return
				}
			}
		}
	}
}

// leads keeps the pages that a claim within the scope belongs to, but not a whole book's for one of its chapters.
func (s Scope) leads(c *catalog.Catalog, due []dueLead) []dueLead {
	if s.chunks == nil {
		return due
	}
	touched := map[string]bool{}
	for _, span := range s.chunks {
		for id := span[0]; id < span[1]; id++ {
			p := c.Claims.Passage(id)
			if p == nil {
				continue
			}
			for _, claim := range p.Claims() {
				for _, on := range excerpt.PagesOf(c.Corpus, claim) {
					touched[on.Key] = touched[on.Key] || on.Key != p.Source.PageKey() || span == [2]uint32{p.Source.First, p.Source.Last}
				}
				for written := range c.Written.In(claim.Ref(), claim.Ref()) {
					for _, about := range written.Subjects {
						touched[c.Names.Canonical(about.Key)] = true
					}
				}
			}
		}
	}
	return slices.DeleteFunc(due, func(lead dueLead) bool { return !touched[lead.key] })
}
