package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/gate"
)

// Opposition returns the sentences that both contradict a statement and
// conflict with one that supports it, and what the first of them differs in.
// Another vendor's terms or another year's figure do only the first.
func Opposition(c *catalog.Catalog, statement string, supporting []catalog.Claim) (against []catalog.Claim, reason string) {
	seen := map[catalog.Ref]bool{}
	for _, claim := range supporting {
		for d := range c.DisputesOf(claim.Ref()) {
			other, ok := c.Claim(d.B)
			if !ok || d.Relation != conflict.Conflicts || seen[other.Ref()] || !c.Index.Allows(other.Passage.ID) {
				continue
			}
			seen[other.Ref()] = true
			differs := conflict.Differ(conflict.Statement{Text: statement}, other.Statement()).String()
			v := provenance.ByRule(statement, gate.Evidence([]catalog.Claim{other}, false))
			if v.Contradicted || !v.Stands && (differs != "" || takesSide(statement, claim, other, d.Difference)) {
				against, reason = append(against, other), cmp.Or(reason, differs, d.Message())
			}
		}
	}
	return against, reason
}

// takesSide reports whether a statement gives the very figure of a claim that another disputes, in whatever words.
func takesSide(statement string, claim, other catalog.Claim, disputed conflict.Difference) bool {
	gives := func(text string, f provenance.Figure) bool {
		return slices.ContainsFunc(provenance.Figures(text), func(g provenance.Figure) bool { return g.Value == f.Value && g.Unit == f.Unit })
	}
	return slices.ContainsFunc(provenance.Figures(claim.Text()), func(f provenance.Figure) bool {
		holds := func(c conflict.Contrast) bool { return strings.Contains(c.A, f.Text) || strings.Contains(c.B, f.Text) }
		return slices.ContainsFunc(disputed, holds) && gives(statement, f) && !gives(other.Text(), f)
	})
}
