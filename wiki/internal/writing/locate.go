package writing

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// near returns, for each passage, the chunks that are nearest to it: its neighbours in the vector index, and its best matches by keyword.
func near(ctx context.Context, c *catalog.Catalog, index retrieve.Index, passages []*provenance.Passage) ([][]uint32, error) {
	const matches = 4
	found, err := index.Search(ctx, provenance.Filter{}, lists.Map(passages, func(p *provenance.Passage) retrieve.Query {
		return retrieve.Query{Terms: lex.Terms(p.Embedded()), K: matches}
	})...)
	chunks := make([][]uint32, len(passages))
	for i := range found {
		for _, hit := range append(c.Neighbours.Of(passages[i].ID), found[i]...) {
			if hit.Chunk != passages[i].ID {
				chunks[i] = append(chunks[i], hit.Chunk)
			}
		}
	}
	return chunks, err
}

// locate returns up to so many pages that some passages bear on: the articles that rest on their neighbours, and the pages of the
// names in them. Other articles fill the list, so that a small wiki is seen whole and a large one costs no more.
func locate(ctx context.Context, c *catalog.Catalog, index retrieve.Index, passages []*provenance.Passage, most int) (pages []Target, err error) {
	const articleFirst = 1000
	nearest, err := near(ctx, c, index, passages)
	votes := map[string]int{}
	for i, p := range passages {
		for _, chunk := range append(nearest[i], p.ID) {
			for _, key := range lists.Sorted(c.Articles.Citing(chunk), c.Articles.FiledAt(chunk)) {
				votes[c.Names.Canonical(key)]++
			}
		}
		for _, key := range lists.Sorted(p.PageKeys()) {
			if directory.IsSharedKey(key) {
				votes[c.Names.Canonical(key)]++
			}
		}
	}
	for _, key := range c.Articles.Some(most) {
		votes[c.Names.Canonical(key)] += 0
	}
	for key := range votes {
		if c.Articles.Has(key) {
			votes[key] += articleFirst
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(votes), func(a, b string) int { return cmp.Or(votes[b]-votes[a], cmp.Compare(a, b)) }) {
		if len(pages) == most || votes[key] < 2 {
			break
		}
		if t := TargetOf(c, key); t.Title != "" && !ofSource(t.Type) {
			pages = append(pages, t)
		}
	}
	return pages, err
}

// touched returns the IDs of the sections that some passages bear on most: for each, the one that cites its neighbours or has most of its words.
func touched(sections []article.Section, passages []*provenance.Passage, nearest [][]uint32) (ids []string) {
	words, holders := make([]map[string]bool, len(sections)), map[string]float64{}
	for i, section := range sections {
		text := section.Heading
		for s := range article.Sentences(section) {
			text += " " + s.Statement()
		}
		words[i] = lists.Set(lex.Terms(text), func(term string) string { return term })
		for term := range words[i] {
			holders[term]++
		}
	}
	for k, p := range passages {
		best, bestScore, terms := "", 0.0, lists.Sorted(lex.Terms(p.Embedded()))
		for i, section := range sections {
			score := 0.0
			for _, term := range terms {
				if words[i][term] {
					score += 1 / holders[term] / float64(len(terms))
				}
			}
			if slices.ContainsFunc(article.Cited(section), func(claim provenance.Claim) bool {
				return claim.Passage.ID == p.ID || slices.Contains(nearest[k], claim.Passage.ID)
			}) {
				score *= 2
			}
			if score > bestScore {
				best, bestScore = section.ID, score
			}
		}
		ids = append(ids, best)
	}
	return ids
}
