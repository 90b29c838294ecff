package compile

import (
	"context"
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Estimate is what a run would cost. It leaves out repairs.
type Estimate struct {
	Windows, SourceTokens int
	Reading, Leading      llm.Usage
}

// Estimate prices the work in a scope for a context of so many tokens, and changes nothing.
func (s Store) Estimate(ctx context.Context, scope Scope, g Guidance, contextTokens int) (e Estimate, err error) {
	var windows []catalog.Window
	var keys []string
	var sources []*catalog.Source
	err = catalog.View(s.Ledger, func(c *catalog.Catalog) error {
		windows, keys = slices.Collect(scope.unread(c)), c.LeadsOwed()
		sources, _ = uncut(c, math.MaxUint32)
		return nil
	})
	for group := range slices.Chunk(sources, pagesPerView) {
		if err != nil {
			return e, err
		}
		err = catalog.View(s.Ledger, func(c *catalog.Catalog) error {
			for _, source := range group {
				if scope.touches(catalog.Window{First: catalog.Ref{Chunk: source.First}, Last: catalog.Ref{Chunk: source.Last - 1}}) {
					windows = append(windows, slices.DeleteFunc(cut(c, source), func(w catalog.Window) bool { return !scope.touches(w) })...)
					keys = append(keys, c.SubjectKeys(source)...)
				}
			}
			return ctx.Err()
		})
	}
	if err == nil {
		windows, _, err = s.unjournalled(windows)
	}
	if err != nil {
		return e, err
	}
	const share = 0.6 // of its limit, that a reply takes
	for group := range slices.Chunk(packs(windows, packTokens(contextTokens)), pagesPerView) {
		err := catalog.View(s.Ledger, func(c *catalog.Catalog) error {
			for _, pack := range group {
				t := NewTask(c, pack)
				request, _ := readRequest(t, g)
				e.Windows, e.SourceTokens = e.Windows+len(pack), e.SourceTokens+t.sourceTokens()
				e.Reading.Add(llm.Usage{Calls: 1, PromptTokens: promptTokens(request), CompletionTokens: int(share * float64(request.MaxTokens))})
			}
			return ctx.Err()
		})
		if err != nil {
			return e, err
		}
	}
	survey, err := s.surveyLeads(ctx, keys, g)
	if err != nil {
		return e, err
	}
	due, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) []dueLead { return scope.leads(c, survey.due) })
	for _, lead := range due {
		e.Leading.Add(llm.Usage{Calls: 1, PromptTokens: lead.tokens, CompletionTokens: share * leadSentences * statementTokens})
	}
	return e, err
}
