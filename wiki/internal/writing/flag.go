package writing

import (
	"slices"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/written"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// flaggedCopies bounds the work for a sentence that thousands of sources repeat.
const flaggedCopies = 8

// raiseFlags records the disputes between a statement's claims and those that its author said it contradicts.
func raiseFlags(c *catalog.Catalog, s *written.Statement) {
	for _, id := range s.Contradicts {
		others := c.Claims.ByID(id)
		for _, other := range others[:min(len(others), flaggedCopies)] {
			raiseFlag(c, s, other)
		}
	}
}

func raiseFlag(c *catalog.Catalog, s *written.Statement, other provenance.Claim) {
	for _, a := range c.Claims.Cited(s.Cites) {
		b := other
		if provenance.CompareClaims(a, b) > 0 {
			a, b = b, a
		}
		if relation, difference := relate(c, a, b); relation == conflict.Conflicts {
			d := dispute.Dispute{A: a.Ref(), B: b.Ref(), Relation: relation, Difference: difference}
			if difference == nil {
				d.FlaggedBy = s.Author
			}
			c.Disputes.Add(d)
		}
	}
}

// relate believes a model that two claims disagree unless they are plainly
// unrelated: about different things or times, or with hardly a word in common.
func relate(c *catalog.Catalog, a, b provenance.Claim) (conflict.Relation, conflict.Difference) {
	if a.ID() == b.ID() || !dispute.Comparable(a.Passage) || !dispute.Comparable(b.Passage) {
		return conflict.Unrelated, nil
	}
	verdict := conflict.Believe(c.Disputes.Reading(a), c.Disputes.Reading(b))
	if verdict.Relation == conflict.Unrelated || !meet(keysOf(a, subject.Implied), keysOf(b, subject.Implied)) {
		return conflict.Unrelated, nil
	}
	if verdict.Difference != nil {
		return verdict.Relation, verdict.Difference
	}
	within := func(a, b provenance.Claim) bool {
		return gate.Within(a.Text(), gate.EvidenceOf([]provenance.Claim{b}, false))
	}
	said, other := matter(a), matter(b)
	shared := 0
	for word := range said {
		if other[word] {
			shared++
		}
	}
	if shared == 0 || shared*3 < min(len(said), len(other)) ||
		within(a, b) || within(b, a) {
		return conflict.Unrelated, nil
	}
	return conflict.Conflicts, nil
}

func meet(a, b []string) bool {
	return slices.ContainsFunc(a, func(key string) bool { return slices.Contains(b, key) })
}

// keysOf returns the keys of the subjects that a claim bears on at least as closely as role.
func keysOf(claim provenance.Claim, role subject.Role) (keys []string) {
	for s, about := range claim.Subjects() {
		if subject.Role(about.Role) >= role {
			keys = append(keys, s.Key)
		}
	}
	return keys
}

// matter returns a claim's content words, less the names of its subjects.
func matter(claim provenance.Claim) map[string]bool {
	words := contentWords(claim.Text())
	for s := range claim.Subjects() {
		for _, name := range append([]string{s.Title}, s.Aliases...) {
			for word := range contentWords(name) {
				delete(words, word)
			}
		}
	}
	return words
}
