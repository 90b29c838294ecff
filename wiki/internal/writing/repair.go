package writing

import (
	"context"
	"slices"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/provenance/article"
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
			s.TakePlaceOf(first)
			again.Sentences = append(again.Sentences, s)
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
