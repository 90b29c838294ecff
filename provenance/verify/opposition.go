package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/gate"
)

// opposition returns the sentences that both contradict a statement and
// conflict with one that supports it, and what the first of them differs in.
// Another vendor's terms or another year's figure do only the first.
func opposition(c *provenance.Records, disputes *dispute.Store, statement string, supporting []provenance.Claim) (against []provenance.Claim, reason string) {
	seen := map[provenance.Ref]bool{}
	for _, claim := range supporting {
		for d := range disputes.Of(claim.Ref()) {
			other, ok := c.Claims.Get(d.B)
			if !ok || d.Relation != conflict.Conflicts || seen[other.Ref()] || !c.Allows(other.Passage.ID) {
				continue
			}
			seen[other.Ref()] = true
			differs := conflict.Differ(conflict.Statement{Text: statement}, dispute.StatementOf(other)).String()
			v := gate.ByRule(statement, gate.EvidenceOf([]provenance.Claim{other}, false))
			if v.Contradicted || !v.Stands && (differs != "" || takesSide(statement, claim, other, d.Difference)) {
				against, reason = append(against, other), cmp.Or(reason, differs, d.Message())
			}
		}
	}
	return against, reason
}

// takesSide reports whether a statement gives the very figure of a claim that another disputes, in whatever words.
func takesSide(statement string, claim, other provenance.Claim, disputed conflict.Difference) bool {
	gives := func(text string, f provenance.Figure) bool {
		return slices.ContainsFunc(provenance.Figures(text), func(g provenance.Figure) bool { return g.Value == f.Value && g.Unit == f.Unit })
	}
	return slices.ContainsFunc(provenance.Figures(claim.Text()), func(f provenance.Figure) bool {
		holds := func(c conflict.Contrast) bool { return strings.Contains(c.A, f.Text) || strings.Contains(c.B, f.Text) }
		return slices.ContainsFunc(disputed, holds) && gives(statement, f) && !gives(other.Text(), f)
	})
}
