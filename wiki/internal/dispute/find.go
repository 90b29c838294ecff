package dispute

import (
	"cmp"
	"slices"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

const (
	// rivalsCompared bounds the work for a matter that thousands of sources speak of.
	rivalsCompared = 16
	// Sentences of neighbouring chunks that are less alike in wording are not compared.
	leastSimilarity = 0.4
)

// Comparable returns the claims of a passage that can conflict with others.
func Comparable(p *catalog.Passage) []catalog.Claim {
	if p == nil || !p.Comparable() {
		return nil
	}
	return slices.DeleteFunc(p.Claims(), func(claim catalog.Claim) bool { return claim.Kind != chunk.Prose && claim.Kind != chunk.Row })
}

// finder is one run of Find.
type finder struct {
	*catalog.Catalog
	compared map[[2]catalog.Ref]bool           // a pair may share several keys
	disputed map[catalog.Ref][]catalog.Dispute // what this run found, by side A
	spread   map[string]bool                   // the ids of the claims whose repeats have been compared
	found    []catalog.Dispute
}

// Find compares the claims that have each of some matters with the earlier ones
// that have it too. The matters are sorted; one that a chunk has twice comes twice.
func Find(c *catalog.Catalog, matters []catalog.Matter) []catalog.Dispute {
	f := finder{
		Catalog: c, compared: map[[2]catalog.Ref]bool{},
		disputed: map[catalog.Ref][]catalog.Dispute{}, spread: map[string]bool{},
	}
	var sharing []catalog.Matter
	for i, m := range matters {
		if i > 0 && m == matters[i-1] {
			continue
		}
		if i == 0 || m.Key != matters[i-1].Key {
			sharing = c.SameMatter(m.Key)
		}
		at, stored := slices.BinarySearchFunc(sharing, m.Chunk, func(other catalog.Matter, chunk uint32) int { return cmp.Compare(other.Chunk, chunk) })
		if repeats := i+1 < len(matters) && m == matters[i+1]; !stored || at == 0 && !repeats {
			continue
		}
		var rivals []catalog.Claim
		for _, earlier := range sharing[max(0, at-rivalsCompared):at] {
			rivals = append(rivals, c.ClaimsOf(earlier)...)
		}
		for _, claim := range c.ClaimsOf(sharing[at]) {
			for _, other := range rivals[max(0, len(rivals)-4*rivalsCompared):] { // a table's rows may all share a key
				f.meet(claim, other, len(sharing) > rivalsCompared)
			}
			rivals = append(rivals, claim)
		}
	}
	return f.found
}

// meet compares a new claim with an earlier one. In a crowded matter not every
// pair is compared, so a dispute is also passed on to the claims that repeat its sides.
func (f *finder) meet(claim, earlier catalog.Claim, crowded bool) {
	switch {
	case !crowded:
		f.compare(claim, earlier)
	case f.compare(claim, earlier):
		f.passOn(earlier, claim)
		f.passOn(claim, earlier)
	case f.disputed[claim.Ref()] == nil && claim.Quote() == earlier.Quote():
		disputes := append(f.DisputesOf(earlier.Ref()), f.disputed[earlier.Ref()]...)
		for _, d := range disputes[:min(len(disputes), rivalsCompared)] {
			if rival, ok := f.Claim(d.B); ok {
				f.compare(claim, rival)
			}
		}
	}
}

// passOn compares a rival with those repeats of a claim that are in no dispute yet.
func (f *finder) passOn(claim, rival catalog.Claim) {
	id := claim.ID()
	if f.spread[id] {
		return
	}
	f.spread[id] = true
	for _, repeat := range f.ClaimsByID(id) {
		if f.disputed[repeat.Ref()] == nil && repeat.Passage.Comparable() && len(f.DisputesOf(repeat.Ref())) == 0 {
			f.compare(repeat, rival)
		}
	}
}

// compare reports whether two claims are in a dispute that had not been found.
func (f *finder) compare(a, b catalog.Claim) bool {
	refs := [2]catalog.Ref{a.Ref(), b.Ref()}
	if f.compared[refs] {
		return false
	}
	f.compared[refs] = true
	d, ok := Compare(f.Catalog, a, b)
	if ok {
		f.found = append(f.found, d)
		f.disputed[d.A] = append(f.disputed[d.A], d)
		f.disputed[d.B] = append(f.disputed[d.B], catalog.Dispute{A: d.B, B: d.A})
	}
	return ok
}

// Compare returns the dispute between two claims and reports whether there is one.
// Values with dates of their own are a series only if they come from sources of different dates.
func Compare(c *catalog.Catalog, a, b catalog.Claim) (catalog.Dispute, bool) {
	if a.Quote() == b.Quote() {
		return catalog.Dispute{}, false
	}
	if catalog.CompareClaims(a, b) > 0 {
		a, b = b, a
	}
	relation, detail := provenance.Compare(statementsOf(c, a, b))
	relation = relate(c, a, b, relation)
	return catalog.Dispute{A: a.Ref(), B: b.Ref(), Relation: relation, Detail: detail},
		relation == provenance.Conflicts || relation == provenance.Succeeds && compareDates(a.Source().Date, b.Source().Date) != 0
}

// Reworded says what differs between two claims, or "" if they do not conflict.
// That holds only if their vectors, given the same figure, have at least the cosine that it returns.
func Reworded(c *catalog.Catalog, a, b catalog.Claim) (detail string, cosine float32) {
	const sharingAWord, sharingNone = 0.68, 0.88
	relation, detail := provenance.CompareParaphrased(statementsOf(c, a, b))
	if relation != provenance.Conflicts || Apart(c, a, b) {
		return "", 1
	}
	if relation, _ := provenance.CompareReworded(statementsOf(c, a, b)); relation == provenance.Conflicts {
		return detail, sharingAWord
	}
	return detail, sharingNone
}

// HasFigure reports whether a claim holds a figure.
func HasFigure(claim catalog.Claim) bool { return len(provenance.Figures(claim.Quote())) > 0 }

// AmongNeighbours compares the figures of some chunks with those of the chunks
// nearest in meaning. It finds the restatements that share no matter key.
func AmongNeighbours(c *catalog.Catalog, chunks []uint32) (disputes []catalog.Dispute) {
	cache := map[uint32][]catalog.Claim{}
	figured := func(id uint32) []catalog.Claim {
		claims, ok := cache[id]
		if !ok {
			claims = slices.DeleteFunc(Comparable(c.Passage(id)), func(claim catalog.Claim) bool { return !HasFigure(claim) })
			cache[id] = claims
		}
		return claims
	}
	for _, id := range chunks {
		for _, claim := range figured(id) {
			for _, near := range c.Neighbours(id) {
				for _, other := range figured(near.Chunk) {
					if provenance.Similarity(claim.Quote(), other.Quote()) < leastSimilarity {
						continue
					}
					if d, ok := Compare(c, claim, other); ok {
						disputes = append(disputes, d)
					}
				}
			}
		}
	}
	return disputes
}
