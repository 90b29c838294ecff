// Package compile has a model, or an agent in its place, write for the wiki.
// It cuts sources into windows, prompts for statements and leads, gates them,
// keeps what passes in the journal, and anchors that to the sources as they are now.
package writing

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/text/fold"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/written"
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
func readable(c *catalog.Catalog, claim provenance.Claim) bool {
	return claim.Kind != chunk.Row && claim.Kind != chunk.Verbatim && !c.Claims.Chunk(claim.Passage.ID).Minor &&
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
func cut(c *catalog.Catalog, s *provenance.Source) (windows []written.Window) {
	var claims []provenance.Claim
	var bounds []boundary
	before := []int{0} // tokens before each claim
	for p := range c.Claims.Passages(s) {
		for _, claim := range p.Claims() {
			if !readable(c, claim) {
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
func sentencesOf(c *catalog.Catalog, w written.Window) (claims []provenance.Claim) {
	for id := w.First.Chunk; id <= w.Last.Chunk; id++ {
		p := c.Claims.Passage(id)
		if p == nil {
			return nil
		}
		for _, claim := range p.Claims() {
			if holds(w, claim.Ref()) && readable(c, claim) {
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

func compareRefs(a, b provenance.Ref) int {
	return cmp.Or(cmp.Compare(a.Chunk, b.Chunk), cmp.Compare(a.Index, b.Index))
}

func holds(w written.Window, ref provenance.Ref) bool {
	return compareRefs(w.First, ref) <= 0 && compareRefs(ref, w.Last) <= 0
}

func idsOf(claims []provenance.Claim) []string {
	ids := make([]string, len(claims))
	for i, claim := range claims {
		ids[i] = claim.ID()
	}
	return ids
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
