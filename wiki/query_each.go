package wiki

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/answer"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/walk"
)

// maxRows is the most sources that one table asks.
const maxRows = 500

// each asks the question of every source in scope.
func (q *inquiry) each(ctx context.Context) error {
	sources, err := q.sourcesToAsk()
	if err != nil {
		return err
	}
	engine := q.engine
	if embed := engine.Embed; embed != nil {
		once := sync.OnceValues(func() ([][]float32, error) { return embed(ctx, []string{q.question}) })
		engine.Embed = func(context.Context, []string) ([][]float32, error) { return once() }
	}
	mode := q.options.Mode
	if mode == ModeHybrid {
		mode = ModeRAG // each source speaks for itself, so there is nowhere to walk
	}
	found := make([][]walk.Hit, len(sources))
	for i, s := range sources {
		q.progress("asking", "sources", i, len(sources))
		if found[i], err = engine.Search(ctx, walk.Request{Question: q.question, Mode: string(mode), K: 3, Source: s.ID}); err != nil {
			return err
		}
	}
	for i, reply := range answer.ChooseEach(found) {
		row := Row{Source: sources[i].Path, Title: sources[i].Title, Date: sources[i].Date, Text: "does not say", Figures: []string{}, Citations: []Citation{}, Nearest: []Citation{}}
		for _, claim := range reply.Nearest {
			row.Nearest = append(row.Nearest, claim.Citation())
		}
		if claim := reply.Answer; claim != nil {
			row.Answered, row.Text, row.Citations = true, claim.Text(), citationsOf(*claim)
			for _, figure := range provenance.Figures(claim.Quote()) {
				row.Figures = append(row.Figures, prose.Unwrap(figure.Text))
			}
			q.claims = append(q.claims, *claim)
		}
		q.answer.Rows = append(q.answer.Rows, row)
	}
	return nil
}

// sourcesToAsk returns the sources in scope, by path. Of too many, it keeps those whose words match best.
func (q *inquiry) sourcesToAsk() (sources []*catalog.Source, err error) {
	err = q.engine.View(func(c *catalog.Catalog, index walk.Index) error {
		var ids []uint32
		for _, entry := range c.Index.All() {
			if len(ids) == 0 || ids[len(ids)-1] != entry.Source {
				ids = append(ids, entry.Source)
			}
		}
		if inScope := len(ids); inScope > maxRows {
			ids = nil
			for _, hit := range index.Top(lex.Terms(q.question), nil, 20*maxRows) {
				if id := c.Index.Entry(hit.Chunk).Source; len(ids) < maxRows && !slices.Contains(ids, id) {
					ids = append(ids, id)
				}
			}
			q.answer.Warnings = append(q.answer.Warnings, fmt.Sprintf("of %d sources, the table has the %d that match best; --source narrows them", inScope, len(ids)))
		}
		for _, id := range ids {
			sources = append(sources, c.Source(id))
		}
		return nil
	})
	slices.SortFunc(sources, func(a, b *catalog.Source) int { return cmp.Compare(a.Path, b.Path) })
	return sources, err
}
