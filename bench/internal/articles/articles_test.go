package articles

import (
	"slices"
	"testing"

	"github.com/ibid-wiki/ibid/wiki"
)

func TestOnlyExactQuotesCountAndOnlyOnce(t *testing.T) {
	const text = "Leave is\n15 days. Pay is monthly."
	exact := func(c wiki.Citation) bool { return c.Quote == text[c.Start:c.End] }
	got := quotesOf(exact, []wiki.Citation{
		{Start: 18, End: 33, Quote: "Pay is weekly."}, {Start: 0, End: 17, Quote: text[:17]}, {Start: 9, End: 16, Quote: "15 days"}, {Start: 18, End: 33, Quote: text[18:]},
	})
	if !slices.Equal(got, []string{"Leave is 15 days.", "Pay is monthly."}) {
		t.Errorf("got %q", got)
	}
}

func TestALossIsReportedAsALoss(t *testing.T) {
	q := Question{Facts: [][]string{{"15 days", "three weeks"}, {"monthly"}}}
	none, half, all := q.grade("115 days", nil), q.grade("Three weeks.", nil), q.grade("15 days, paid monthly", nil)
	q.Replies = map[Stage][]Reply{Quotes: {half, all, half}, Material: {all, all, none}}
	unanswerable := Question{Replies: map[Stage][]Reply{Quotes: {{}, {Answered: true}, {}}, Material: {{}, {}, {}}}}
	r := Result{Questions: append(slices.Repeat([]Question{q}, 8), unanswerable)}
	r.summarise([]Stage{Quotes, Material})
	const want = "Against uncompiled: a loss in quotes (-50.0 points); no clear difference in material (+0.0 points). " +
		"Against rag: no clear difference in quotes (+0.0 points); a gain in material (+100.0 points)."
	if r.Verdict != want {
		t.Errorf("got %s", r.Verdict)
	}
	if s := r.Scores[0]; s.Facts.Mean != 0.5 || s.Facts.N != 8 || s.AllFacts.Mean != 0 || s.Declined.Mean != 1 || r.Scores[1].Declined.Mean != 0 {
		t.Errorf("got %+v", r.Scores)
	}
	if lost := r.Document("", nil).Sections[0].Lists[0]; lost.Total != 8 {
		t.Errorf("%d questions are listed as lost", lost.Total)
	}
}
