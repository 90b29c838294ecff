package query

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/compose"
)

// Draft is a sentence that was written elsewhere, and the ids of the claims that it cites.
type Draft struct {
	Text   string
	Claims []string
}

const mostClaimsCited = 8

// Submit makes an answer of the drafts that pass a gate, with quotes in place of the others. If none passes, there is no answer.
func (q *Inquiry) Submit(ctx context.Context, g gate.Gate, author string, drafts []Draft) error {
	entries := make([]compose.Entry, len(drafts))
	err := q.engine.View(func(c *retrieve.Corpus, _ retrieve.Index) error {
		for i, draft := range drafts {
			entries[i].Text = draft.Text
			entries[i].Claims, entries[i].Flaw = evidenceNamed(c.Claims, draft.Claims)
		}
		return nil
	})
	w := &wording{Inquiry: q, gate: g, author: author}
	if err == nil {
		err = w.take(ctx, compose.Read(entries))
	}
	if err != nil || len(w.passed) == 0 {
		return err
	}
	q.claims = w.passed.Claims()
	return w.finish(ctx, true)
}

// evidenceNamed returns the source sentences that some ids name, or why they cannot serve.
func evidenceNamed(c *provenance.Claims, names []string) (evidence []provenance.Claim, reason string) {
	if len(names) == 0 || len(names) > mostClaimsCited {
		return nil, fmt.Sprintf("cites %d claims; give the ids of 1 to %d", len(names), mostClaimsCited)
	}
	for _, name := range names {
		id, source, placed := strings.Cut(strings.TrimSpace(name), "@")
		claims := slices.DeleteFunc(c.ByID(id), func(claim provenance.Claim) bool {
			return claim.ID() != id || placed && claim.Source().Path != source && claim.Source().Path != "raw/"+source
		})
		if len(claims) == 0 {
			return nil, fmt.Sprintf("cites %q, which is not the id of a source's own sentence; only those are evidence", name)
		}
		first, last := claims[0].Source().Path, claims[len(claims)-1].Source().Path
		if first != last {
			return nil, fmt.Sprintf("cites a sentence that several sources have; say which, as in %q or %q", id+"@"+first, id+"@"+last)
		}
		evidence = compose.Union(evidence, claims[:1])
	}
	return evidence, ""
}
