package writing

import (
	"context"
	"hash/crc32"
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Estimate is what a run would cost. It counts a call of the second judge for each other call, and leaves out repairs.
type Estimate struct {
	Windows, SourceTokens, Leads int
	Cost
}

// sample is one in so many of some names, chosen by hash.
type sample int

const everything sample = 1

// sampleOf keeps about 2,000 of n calls or pages, which prices them to within a few percent.
func sampleOf(n int) sample { return sample(max(1, n/2000)) }

func (s sample) has(name string) bool { return int(crc32.ChecksumIEEE([]byte(name))>>8)%int(s) == 0 }

// Estimate prices the work in a scope for a context of so many tokens, and changes nothing.
func (s Store) Estimate(ctx context.Context, scope Scope, g Guidance, contextTokens int) (e Estimate, err error) {
	var windows []written.Window
	var keys []string
	var sources []*provenance.Source
	err = catalog.Inspect(s.Ledger, func(c *catalog.Catalog) {
		windows, keys = slices.Collect(scope.unread(c)), c.Leads.Owed()
		sources, _ = uncut(c, math.MaxUint32)
	})
	for group := range slices.Chunk(sources, pagesPerView) {
		if err != nil {
			return e, err
		}
		err = catalog.View(s.Ledger, func(c *catalog.Catalog) error {
			for _, source := range group {
				if scope.touches(written.Window{First: provenance.Ref{Chunk: source.First}, Last: provenance.Ref{Chunk: source.Last - 1}}) {
					windows = append(windows, slices.DeleteFunc(cut(c.Claims, source), func(w written.Window) bool { return !scope.touches(w) })...)
					keys = append(keys, c.Sources.PageKeys(source)...)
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
	if err := s.priceReading(ctx, packs(windows, packTokens(contextTokens)), g, &e); err != nil {
		return e, err
	}
	err = s.priceLeads(ctx, scope, keys, g, &e)
	return e, err
}

// replyShare is how much of its limit a reply takes.
const replyShare = 0.6

// judging prices the second judge's call on so many statements.
func judging(statements int) llm.Usage {
	const withEvidence = 70 // tokens, of a typical statement and what it cites
	return gate.ChatCost(statements, statements*withEvidence)
}

func (s Store) priceReading(ctx context.Context, all []Pack, g Guidance, e *Estimate) error {
	var priced []Pack
	for i, pack := range all {
		if e.Windows += len(pack); i%int(sampleOf(len(all))) == 0 {
			priced = append(priced, pack)
		}
	}
	var source int
	var usage llm.Usage
	for group := range slices.Chunk(priced, pagesPerView) {
		err := catalog.View(s.Ledger, func(c *catalog.Catalog) error {
			for _, pack := range group {
				t := newTask(c, pack)
				request, _ := readRequest(t, g)
				source += t.sourceTokens()
				usage.Add(llm.Usage{Calls: 1, PromptTokens: promptTokens(request), CompletionTokens: int(replyShare * float64(request.MaxTokens))})
				usage.Add(judging(int(replyShare * float64(t.mostStatements()))))
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	forAll := func(tokens int) int { return tokens * len(all) / max(1, len(priced)) }
	e.SourceTokens, e.Reading = forAll(source), llm.Usage{Calls: forAll(usage.Calls), PromptTokens: forAll(usage.PromptTokens), CompletionTokens: forAll(usage.CompletionTokens)}
	return nil
}

func (s Store) priceLeads(ctx context.Context, scope Scope, keys []string, g Guidance, e *Estimate) error {
	pages, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) int { return c.Pages.Count("") })
	if err != nil {
		return err
	}
	in := sampleOf(min(len(keys), pages))
	if scope.chunks != nil { // it may hold few of the pages that are owed
		in = everything
	}
	survey, err := s.surveyLeads(ctx, keys, g, in)
	if err != nil {
		return err
	}
	due, err := catalog.Get(s.Ledger, func(c *catalog.Catalog) []dueLead { return scope.leads(c, survey.due) })
	for _, lead := range due {
		for range in {
			e.Leads++
			e.Leading.Add(llm.Usage{Calls: 1, PromptTokens: lead.tokens, CompletionTokens: int(replyShare * leadSentences * statementTokens)})
			e.Leading.Add(judging(leadSentences))
		}
	}
	return err
}
