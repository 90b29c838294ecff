package modelwork

import (
	"cmp"
	"context"

	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/derive"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
	"github.com/ibid-wiki/ibid/wiki/internal/page"
)

const (
	judgedPerCommit = 64 // sentences
	// judgedAtUpgrade is how many sentences the first command after an upgrade waits for.
	judgedAtUpgrade = 4 * judgedPerCommit
)

// unjudged is a page with sentences that have no verdict on record: an older version of
// ibid published them, nobody could judge them, or the title or headings above their evidence have changed since.
type unjudged struct {
	page  string
	cases []gate.Case
}

func findUnjudged(c *catalog.Catalog, waiting bool) (found []unjudged) {
	for key, state := range c.Renderings.Unsettled() {
		if p := c.Pages.Get(key); p != nil && state&directory.Unjudged != 0 {
			found = append(found, unjudged{key, page.Unjudged(c, p, waiting)})
		}
	}
	return found
}

// judgeOwed gives the judge all the written text that has no verdict. It calls no chat model.
func (j *job) judgeOwed(ctx context.Context) error {
	return j.judgeAgain(ctx, j.ForArticles(j.Gate()), 0)
}

// judgeAgain puts written text with no verdict to a gate, and stops after limit sentences
// unless that is 0. What fails leaves its pages and waits in review.
func (j *job) judgeAgain(ctx context.Context, g gate.Gate, limit int) error {
	if g.JudgeOf == nil && g.Second == nil {
		return nil
	}
	// The model has had its turn with the sentences that wait, and an ingest does not pay for another.
	owed, err := catalog.Get(j.Ledger, func(c *catalog.Catalog) []unjudged { return findUnjudged(c, g.Second == nil || j.retryWaiting) })
	judged, failed, total := 0, 0, len(owed)
	for len(owed) > 0 && err == nil && (limit == 0 || judged < limit) {
		j.Progress("judging", "texts", total-len(owed), total)
		var cases []gate.Case
		var batch []unjudged
		for ; len(owed) > 0 && len(cases) < judgedPerCommit; owed = owed[1:] {
			batch, cases = append(batch, owed[0]), append(cases, owed[0].cases...)
		}
		var verdicts []gate.Verdict
		verdicts, err = g.Check(ctx, cases)
		var event journal.Rejudging
		for i, v := range verdicts {
			if event.Judgements = append(event.Judgements, gate.Record(cases[i], v.Judge, v.Stands)...); !v.Stands && !v.Unchecked {
				failed++
			}
		}
		if judged += len(event.Judgements); len(event.Judgements) > 0 {
			if unsaved := j.store(ctx, func(w *derive.Writer) error { return keepJudgements(w, event, batch) }); unsaved != nil {
				return unsaved
			}
		}
	}
	if judged == 0 {
		return err
	}
	if failed > 0 {
		j.warn("of %s written earlier, %d did not pass the judge; `ibid review` lists what has left the pages", display.Count(judged, "sentence"), failed)
	}
	if len(owed) > 0 && err == nil {
		j.Notice("%s written earlier still wait for the judge; `ibid ingest` carries on", display.Count(len(owed), "text"))
	}
	return cmp.Or(j.publish(ctx), err)
}

// keepJudgements journals the verdicts on some texts, then files them and owes their pages.
func keepJudgements(w *derive.Writer, event journal.Rejudging, texts []unjudged) error {
	staged := w.Root.Batch()
	journal.Rejudgings.Add(&staged, event.Judgements[0].Key, &event)
	if err := staged.Commit(); err != nil {
		return err
	}
	return w.Update(func(c *catalog.Catalog) {
		c.Verdicts.AddJudgements(event.Judgements)
		c.Articles.Stale(lists.Map(texts, func(text unjudged) string { return text.page })...)
	})
}
