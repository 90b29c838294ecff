package wiki

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/decision"
	"github.com/ibid-wiki/ibid/wiki/internal/dispute"
)

func (w *Workspace) policy() catalog.Policy {
	return catalog.Policy{Name: w.settings.Conflicts.Policy, Ranking: w.settings.Conflicts.Ranking}
}

// wanted returns the schema, and what the ledger should record as applied.
func (w *Workspace) wanted() (schema decision.Schema, applied catalog.Applied, err error) {
	text, err := w.root.Read("SCHEMA.md")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return schema, applied, err
	}
	schema = decision.ParseSchema(string(text))
	files, err := w.journal.DecisionFiles()
	fingerprint := dispute.Hash(append(files, fmt.Sprintf("%q %q", schema.Terms, w.policy()))...)
	return schema, catalog.Applied{Fingerprint: fingerprint, Policy: w.policy()}, err
}

// unapplied reports whether the glossary, the policy or the decisions have changed since pages were last written.
func (w *Workspace) unapplied() (bool, error) {
	_, wanted, err := w.wanted()
	if err != nil {
		return false, err
	}
	return catalog.Get(w.ledger, func(c *catalog.Catalog) bool {
		applied := c.Applied().Fingerprint
		return applied != "" && applied != wanted.Fingerprint || c.Tx.Count(decidingCount) > 0 && len(c.Owed()) > 0
	})
}

// decidingCount is 1 from when a review applies decisions to the ledger until it has written their pages.
// Pages that an ingest owes are not a review's to wait for.
const decidingCount = "deciding"

// publishDecisions is publish, such that the next review finishes it if it is interrupted.
func (w *writer) publishDecisions(ctx context.Context) error {
	mark := func(n int) func(context.Context) error {
		return func(context.Context) error {
			return w.update(func(c *catalog.Catalog) { c.Tx.SetCount(decidingCount, n) })
		}
	}
	return inTurn(ctx, mark(1), w.publish, mark(0))
}

// applyDecisions brings the ledger in line with the glossary, the conflict policy and people's decisions.
func (w *writer) applyDecisions() error {
	schema, wanted, err := w.wanted()
	if err != nil {
		return err
	}
	var changed, unweighed bool
	err = w.view(func(c *catalog.Catalog) error {
		changed, unweighed = c.Applied().Fingerprint != wanted.Fingerprint, len(c.Unweighed()) > 0
		return nil
	})
	switch {
	case err != nil || !changed && !unweighed:
		return err
	case !changed:
		return w.update(func(c *catalog.Catalog) { dispute.Weigh(c, false) })
	}
	book, err := decision.Load(w.journal)
	if err != nil {
		return err
	}
	return w.update(func(c *catalog.Catalog) {
		c.SetApplied(wanted)
		c.SetMerges(book.Merges(schema.Glossary))
		c.SetGlossaryTitles(schema.Titles())
		c.SetRulings(book.Rulings())
		w.setVerdicts(c, book.Verdicts())
		dispute.Weigh(c, true)
	})
}

// setVerdicts replaces the verdicts and owes the pages of the texts whose verdict changes.
func (w *writer) setVerdicts(c *catalog.Catalog, verdicts map[string]catalog.Verdict) {
	changed := c.Verdicts()
	maps.Copy(changed, verdicts)
	maps.DeleteFunc(changed, func(id string, _ catalog.Verdict) bool { return c.Verdict(id) == verdicts[id] })
	if len(changed) == 0 {
		return
	}
	for id := range changed { // only an undecided text is sure to tell its pages
		c.SetVerdict(id, catalog.Undecided)
	}
	var owed []string
	for _, text := range w.heldTexts(c) {
		if _, ok := changed[text.ID]; ok {
			owed = append(owed, text.PageKeys...)
		}
	}
	for id := range changed {
		for _, claim := range w.writtenClaimsByID(c, id) { // one that was never held
			for _, path := range claim.Pages {
				if p := c.PageAt(path); p != nil {
					owed = append(owed, p.Key)
				}
			}
		}
	}
	for id := range changed {
		c.SetVerdict(id, verdicts[id])
	}
	c.Owe(owed)
}

// forgetDecisions deletes from the journal any text of these sources that
// decisions hold. It is called while they are still in the ledger.
//
// Only a merge holds any: the two names. It goes when no other source uses one of them.
func (w *writer) forgetDecisions(sources []*catalog.Source) error {
	book, err := decision.Load(w.journal)
	if err != nil {
		return err
	}
	leaving := map[uint32]bool{}
	for _, s := range sources {
		leaving[s.ID] = true
	}
	files, err := catalog.Get(w.ledger, func(c *catalog.Catalog) (files []string) {
		goes := func(key string) bool {
			mentions := c.MentionsOf(key)
			return len(mentions) > 0 && !slices.ContainsFunc(mentions, func(m catalog.Mention) bool { return !leaving[m.Source] })
		}
		for _, e := range book.Entries {
			if e.Action == decision.Merge && (goes(e.From) || goes(e.Into)) {
				files = append(files, e.File)
			}
		}
		return files
	})
	for _, file := range files {
		err = errors.Join(err, w.journal.Delete(file))
	}
	return err
}
