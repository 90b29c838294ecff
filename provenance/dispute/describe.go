package dispute

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

const valuesNamed = 6

// Message says what differs: "net 30 against net 45", or for a timeline "40, then 45, then 52".
func (g *Group) Message() string {
	sides := g.Sides[max(0, len(g.Sides)-valuesNamed):]
	var values []string
	for i := 1; i < len(sides); i++ {
		differs := conflict.Differ(StatementOf(sides[i-1].Claim), StatementOf(sides[i].Claim))
		if len(differs) == 0 {
			continue
		}
		for _, value := range []string{differs[0].A, differs[0].B} {
			if g.Timeline || !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	switch {
	case len(values) == 0:
		return slices.MinFunc(g.pairs, func(a, b pair) int { return strings.Compare(a.message, b.message) }).message
	case !g.Timeline:
		return strings.Join(values, " against ")
	case len(sides) < len(g.Sides):
		values[0] = "… " + values[0]
	}
	return strings.Join(slices.Compact(values), ", then ")
}

// Decided says who made a ruling, when and why: "by dana on 2025-02-01: the amendment is signed".
func Decided(r Ruling) string {
	text := "by " + r.By
	switch {
	case r.When != "" && r.ID == "":
		text += " as of " + r.When
	case r.When != "":
		text += " on " + r.When
	}
	if r.Why != "" {
		text += ": " + r.Why
	}
	return text
}

// Precedence orders claims for a reader who wants one answer: superseded ones last and, in a timeline, later ones first.
func (g *Group) Precedence(a, b provenance.Claim) int {
	switch aLost, bLost := g.StateOf(a.Ref()) == Superseded, g.StateOf(b.Ref()) == Superseded; {
	case aLost && !bLost:
		return +1
	case bLost && !aLost:
		return -1
	case g.Timeline:
		return strings.Compare(b.Source().Date, a.Source().Date)
	}
	return 0
}
