package writing

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// repair asks once for a new wording of each refused sentence, and returns how many sentences that added. What was paid for is kept whatever becomes of these calls.
func (r *Run) repair(ctx context.Context, t *Task, e *Edit) (added int) {
	refused := lists.Filter(slices.Collect(article.Sentences(e.Sections...)), func(s *article.Sentence) bool {
		return s.Doubt != "" && !s.Waits && !s.Recalled && len(s.Claims) > 0 && s.Kind != journal.Arrow
	})
	seconds := map[*article.Sentence][]*article.Sentence{}
	for n := len(refused); len(refused) > 0; refused, n = refused[n:], len(refused)-n {
		request := repairRequest(t, refused[:n])
		for ; n > 1 && (promptTokens(request)+request.MaxTokens > r.Limits.Context*4/5 || request.MaxTokens > r.room().Reply); request = repairRequest(t, refused[:n]) {
			n = (n + 1) / 2
		}
		var answer repairs
		if r.ask(ctx, request, &r.Writing, &answer) != nil {
			break
		}
		for i, item := range answer.Sentences {
			if at := append(numbersIn(item.Number), i+1)[0] - 1; at >= 0 && at < n && seconds[refused[at]] == nil {
				seconds[refused[at]] = slices.Collect(article.Sentences(article.Parse(withCitations(string(item.Text))).Sections...))
			}
		}
	}
	again := article.Block{Kind: journal.Paragraph}
	for first := range article.Sentences(e.Sections...) {
		for _, s := range seconds[first] {
			s.Context, s.Column, again.Sentences = first.Context, first.Column, append(again.Sentences, s)
		}
	}
	_ = e.checker.Check(ctx, article.Section{Blocks: []article.Block{again}})
	for i, section := range e.Sections {
		e.Sections[i] = article.Change(section, func(first *article.Sentence) []*article.Sentence {
			passed := lists.Filter(seconds[first], func(s *article.Sentence) bool { return s.Text != "" })
			if len(passed) == 0 {
				return []*article.Sentence{first}
			}
			refusal := first.Refusal()
			refusal.Repaired = prose.Join(lists.Map(passed, func(s *article.Sentence) string { return s.Text })...)
			e.Refused, added = append(e.Refused, refusal), added+len(passed)
			return passed
		})
	}
	return added
}

// followHeadings gives a drafted section the ID of the one that the page shows under its heading. They differ where a heading was refused.
func followHeadings(drafted, known []article.Section) {
	for i, section := range drafted {
		at := slices.IndexFunc(known, func(old article.Section) bool { return len(old.Blocks) > 0 && article.SectionID(old.Heading) == section.ID })
		if at >= 0 && !slices.ContainsFunc(known, sameSection(section)) && !slices.ContainsFunc(drafted, sameSection(known[at])) {
			drafted[i].ID = known[at].ID
		}
	}
}

// carry keeps a model's revision from losing what the page said. A section that it was not shown is added to and
// not replaced, and a sentence of one that it was shown stays unless the reply says it again.
func (t *Task) carry(e *Edit) {
	passed := lists.Filter(slices.Collect(article.Sentences(e.Sections...)), func(s *article.Sentence) bool { return s.Text != "" || s.Doubt == "" })
	for i, section := range e.Sections {
		at := slices.IndexFunc(t.Sections, sameSection(section))
		if at < 0 {
			continue
		}
		open := slices.ContainsFunc(t.Open, sameSection(section))
		kept := article.Change(t.Sections[at], func(s *article.Sentence) []*article.Sentence {
			if open && saidAgain(s, passed) {
				return nil
			}
			carried := *s
			carried.Recalled, carried.Marks = true, slices.Clone(s.Marks)
			return []*article.Sentence{&carried}
		})
		if open {
			kept.Blocks = lists.Filter(kept.Blocks, func(b article.Block) bool { return len(b.Sentences) > 0 })
		}
		// A reply that has some of the old sentences is the section; one with none is an addition to it.
		if slices.ContainsFunc(slices.Collect(article.Sentences(section)), func(s *article.Sentence) bool { return s.Recalled }) {
			e.Sections[i].Blocks = slices.Concat(section.Blocks, kept.Blocks)
		} else {
			e.Sections[i].Blocks = slices.Concat(kept.Blocks, section.Blocks)
		}
	}
}

// saidAgain reports whether some sentences rest on an old one's evidence and give all its figures.
// An inference does not state its premises, so it takes the place only of another inference.
func saidAgain(old *article.Sentence, sentences []*article.Sentence) bool {
	var given []provenance.Figure
	shared, inferred := false, old.Kind == journal.Inferred
	for _, s := range sentences {
		if (s.Kind == journal.Inferred) == inferred && slices.ContainsFunc(s.Claims, func(claim provenance.Claim) bool { return gate.Has(old.Claims, claim) }) {
			shared, given = true, append(given, provenance.Figures(s.Statement())...)
			for i := 0; s.Text == "" && i < len(s.Claims); i++ {
				given = append(given, provenance.Figures(s.Claims[i].Text())...)
			}
		}
	}
	return shared && (inferred || !slices.ContainsFunc(provenance.Figures(old.Text), func(f provenance.Figure) bool {
		return !slices.ContainsFunc(given, func(g provenance.Figure) bool { return g.Value == f.Value })
	}))
}
