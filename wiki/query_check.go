package wiki

import (
	"context"
	"fmt"
	"slices"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/walk"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// drifted returns what a source's file in raw/ says now, and how it came to
// differ from what was ingested. It returns nil if it does not differ.
func (w *Workspace) drifted(ctx context.Context, s *provenance.Source) (now *provenance.Drift, how string) {
	data, err := w.root.Read(s.Path)
	switch {
	case err != nil && w.root.Gone(s.Path):
		return &provenance.Drift{}, "has been deleted since it was ingested; restore it, or run `ibid ingest --prune`"
	case err != nil:
		return &provenance.Drift{}, fmt.Sprintf("cannot be checked (%v); make it readable", err)
	case hashOf(data) == s.Hash:
		return nil, ""
	}
	return w.readDrifted(ctx, s.Copy, data), "has changed since it was ingested; run `ibid ingest`"
}

func (w *Workspace) readDrifted(ctx context.Context, of journal.Copy, data []byte) *provenance.Drift {
	doc, _, err := w.readMasked(ctx, of, data)
	if err != nil {
		return &provenance.Drift{}
	}
	return provenance.DriftOf(doc)
}

// changedAtOrigin reports whether the file that a source was copied from is there, and is no longer the same.
func (w *Workspace) changedAtOrigin(ctx context.Context, s *provenance.Source) bool {
	if !followed(s) {
		return false
	}
	data := readRegular(s.Origin)
	return data != nil && !w.sameAtOrigin(ctx, s.Copy, data)
}

// editedOut reports whether a claim's file in raw/ no longer has it. files keeps what has
// been read, by path, so that each file is read once and changed is told of it once.
func (w *Workspace) editedOut(ctx context.Context, claim provenance.Claim, files map[string]*provenance.Drift, changed func(message string)) bool {
	s := claim.Source()
	now, read := files[s.Path]
	if !read {
		var how string
		if now, how = w.drifted(ctx, s); now != nil {
			changed(s.Path + " " + how)
		} else if w.changedAtOrigin(ctx, s) {
			changed(s.Origin + " has changed since it was ingested; run `ibid ingest`")
		}
		files[s.Path] = now
	}
	return now != nil && !now.Keeps(claim)
}

// freshness checks claims against their files, reading each file once, and warns of those that changed.
type freshness struct {
	*inquiry
	files map[string]*provenance.Drift
}

func (q *inquiry) freshness() freshness { return freshness{q, map[string]*provenance.Drift{}} }

func (f freshness) warn(warning string) {
	if !slices.Contains(f.answer.Warnings, warning) {
		f.answer.Warnings = append(f.answer.Warnings, warning)
	}
}

func (f freshness) lost(ctx context.Context, claim provenance.Claim) bool {
	return f.editedOut(ctx, claim, f.files, f.warn)
}

// drop is lost for a claim that the answer was about to use. It says what is left out.
func (f freshness) drop(ctx context.Context, claim provenance.Claim) bool {
	if !f.lost(ctx, claim) {
		return false
	}
	path, warning := claim.Source().Path, ""
	if reworded := f.files[path].Reworded(claim); reworded != "" {
		warning = fmt.Sprintf("; the file now reads “%s”", prose.Clip(reworded, 300))
	}
	f.warn(fmt.Sprintf("a sentence from line %d of %s is left out, as it is no longer there%s", claim.Line, path, warning))
	return true
}

// checkFresh drops or flags the chosen claims whose file in raw/ has changed since it was ingested.
func (q *inquiry) checkFresh(ctx context.Context) error {
	var rows [][]provenance.Claim
	if len(q.answer.Rows) > 0 {
		err := q.view(func(c *catalog.Catalog) error {
			for _, row := range q.answer.Rows {
				rows = append(rows, c.Claims.Within(row.Citations...))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	f := q.freshness()
	drop := func(claim provenance.Claim) bool { return f.drop(ctx, claim) }
	q.claims = slices.DeleteFunc(q.claims, drop)
	for i, claims := range rows {
		if row := &q.answer.Rows[i]; slices.ContainsFunc(claims, drop) {
			*row = Row{Source: row.Source, Title: row.Title, Date: row.Date, Figures: []string{}, Citations: []Citation{}}
		}
	}
	// A model reads the passages whole, and an unanswered question shows them.
	q.hits = slices.DeleteFunc(q.hits, func(hit walk.Hit) bool {
		return slices.ContainsFunc(hit.Claims(), func(claim provenance.Claim) bool { return f.lost(ctx, claim) })
	})
	return ctx.Err()
}

// sidesAdded is the most claims that one conflict adds to an answer. Answer.Conflicts has them all.
const sidesAdded = 3

// addConflicts adds the other side of each conflict that a chosen claim is in.
func (q *inquiry) addConflicts(ctx context.Context) error {
	if !q.usesWiki() || len(q.claims)+len(q.answer.Rows) == 0 {
		return nil
	}
	var groups []*dispute.Group
	err := q.engine.View(func(c *retrieve.Corpus, _ retrieve.Index) error {
		claims := slices.Clone(q.claims)
		for _, row := range q.answer.Rows {
			claims = append(claims, c.Claims.Within(row.Citations...)...)
		}
		// Sentences that carry their own dates do not contradict each other.
		groups = slices.DeleteFunc(q.disputes(c).Of(claims...), func(g *dispute.Group) bool { return g.Relation != conflict.Conflicts })
		return nil
	})
	if err != nil {
		return err
	}
	f := q.freshness()
	for _, g := range groups {
		g.Sides = slices.DeleteFunc(g.Sides, func(side dispute.Side) bool { return f.drop(ctx, side.Claim) })
		if len(g.Sides) > 1 {
			q.answer.Conflicts = append(q.answer.Conflicts, describeConflict(g))
			q.addSides(g)
		}
	}
	return nil
}

// addSides puts a group's sides together where its first chosen claim is. What
// stands comes before what is superseded, and in a timeline the latest value comes first.
func (q *inquiry) addSides(g *dispute.Group) {
	inGroup := func(claim provenance.Claim) bool { return g.StateOf(claim.Ref()) != "" }
	at := slices.IndexFunc(q.claims, inGroup)
	if at < 0 {
		return
	}
	sides := slices.DeleteFunc(slices.Clone(q.claims), func(claim provenance.Claim) bool { return !inGroup(claim) })
	chosen := len(sides)
	for _, superseded := range []bool{false, true} {
		for _, side := range slices.Backward(g.Sides) {
			said := slices.ContainsFunc(sides, func(claim provenance.Claim) bool { return claim.ID() == side.ID() })
			if !said && len(sides) < chosen+sidesAdded && (side.State == dispute.Superseded) == superseded {
				sides = append(sides, side.Claim)
			}
		}
	}
	slices.SortStableFunc(sides, g.Precedence)
	q.claims = slices.Insert(slices.DeleteFunc(q.claims, inGroup), at, sides...)
}
