package query

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/verify"
	"github.com/ibid-wiki/ibid/retrieve"
)

// Evidence finds what statements are verified against. It implements verify.Sources.
type Evidence struct {
	Engine retrieve.Engine
	Policy dispute.Policy
}

// Near finds the passages nearest to each text, by keyword and by meaning.
func (e Evidence) Near(ctx context.Context, texts []string) (found [][]*provenance.Passage, vectors [][]float32, err error) {
	const passages, shortlist, longest = 12, 200, 4000
	texts, vectors = slices.Clone(texts), make([][]float32, len(texts))
	for i := range texts {
		texts[i] = prose.Clip(texts[i], longest)
	}
	if e.Engine.Embed != nil {
		if vectors, err = e.Engine.Embed(ctx, texts); err != nil {
			return nil, nil, err
		}
	}
	var queries []retrieve.Query
	for i, text := range texts {
		queries = append(queries,
			retrieve.Query{Terms: lex.Terms(text), K: passages},
			retrieve.Query{Vector: vectors[i], K: passages / 2, Shortlist: shortlist})
	}
	found = make([][]*provenance.Passage, len(texts))
	return found, vectors, e.Engine.View(func(c *retrieve.Corpus, index retrieve.Index) error {
		lists, err := index.Search(ctx, c.Filter, queries...)
		if err != nil {
			return err
		}
		for i := range texts {
			for _, hit := range retrieve.Fuse(lists[2*i], lists[2*i+1]) {
				if p := c.Claims.Passage(hit.Chunk); p != nil {
					found[i] = append(found[i], p)
				}
			}
		}
		return nil
	})
}

// Conflicts runs read on the disputes in scope.
func (e Evidence) Conflicts(read func(verify.Conflicts)) error {
	return e.Engine.View(func(c *retrieve.Corpus, _ retrieve.Index) error {
		read(verify.Conflicts{Records: c.Records, Store: c.Disputes, Policy: e.Policy})
		return nil
	})
}
