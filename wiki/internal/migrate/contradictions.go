package migrate

import (
	"slices"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// copiesFlagged bounds the work for a sentence that thousands of sources repeat.
const copiesFlagged = 8

// carryContradictions files the sentences that a model said a point contradicts. They never waited for approval.
func (m *migration) carryContradictions(c *catalog.Catalog, p *point, cited []provenance.Claim, ids []string) {
	r := &journal.Revision{Writing: journal.Writing{Author: p.Author}, Page: p.part, Hash: p.hash, Carried: journal.Adds}
	for _, id := range ids {
		others := withID(c, id)
		for i, side := range p.Cites {
			for _, other := range others[:min(len(others), copiesFlagged)] {
				if cited == nil || believed(cited[i], other) {
					r.Disagreements = append(r.Disagreements, [2]journal.Anchor{side, c.Articles.Anchor(other)})
				}
			}
			if former, read := m.sources.formerly(id, nil); read && len(others) == 0 {
				r.Disagreements = append(r.Disagreements, [2]journal.Anchor{side, former})
			}
		}
	}
	if len(r.Disagreements) > 0 {
		m.add(r, p.in.Time)
	}
}

// believed reports whether a flag on two claims counted when it was made. A reading recorded every flag, but only those on
// claims with a subject in common, and with figures or much of their wording, became conflicts.
func believed(a, b provenance.Claim) bool {
	about := func(claim provenance.Claim) (keys []string) {
		for s, how := range claim.Subjects() {
			if subject.Role(how.Role) >= subject.Implied {
				keys = append(keys, s.Key)
			}
		}
		return keys
	}
	theirs := about(b)
	figures := len(provenance.Figures(a.Text())) > 0 && len(provenance.Figures(b.Text())) > 0
	return slices.ContainsFunc(about(a), func(key string) bool { return slices.Contains(theirs, key) }) && (figures || dispute.MayDisagree(a, b))
}
