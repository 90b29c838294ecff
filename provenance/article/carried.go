package article

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
)

// mostPoints bounds a subject's list of points that were carried over. The page of a source or a chapter has all of its own.
const mostPoints = 20

// inForce returns some revisions less those carried over that have nothing to give: all their
// sentences have lost their sources, or they wait for approval and a later one has replaced them.
func (st *Store) inForce(revisions []Revision) (kept []Revision) {
	replaced := map[string]bool{} // by key
	for _, r := range slices.Backward(revisions) {
		if r.Carried != "" && len(r.Sections) > 0 && !st.stands(r) {
			continue
		}
		if verdict := st.verdicts.Get(r.ID); r.Carried == journal.Replaces && verdict != written.Rejected {
			if replaced[r.key] && r.Held && verdict == written.Undecided {
				continue
			}
			replaced[r.key] = true
		}
		kept = append(kept, r)
	}
	slices.Reverse(kept)
	return kept
}

// stands reports whether any sentence of a revision still has its sources.
func (st *Store) stands(r Revision) bool {
	for s := range Sentences(r.Sections...) {
		if len(st.resolve(s.Cites)) > 0 {
			return true
		}
	}
	return false
}

// carrying returns what a section, which may be zero, becomes with one that r carries over.
func (v version) carrying(section journal.Section[journal.Sentence], r Revision) version {
	switch {
	case v.by.Revision == nil, r.Carried == journal.Replaces && v.by.Carried != "":
		return version{Section: section, by: r, added: r.Carried == journal.Adds}
	case r.Carried == journal.Adds:
		v.Heading, v.Blocks, v.added = cmp.Or(v.Heading, section.Heading), slices.Concat(v.Blocks, section.Blocks), true
	}
	return v
}

// tidy makes one list of points that were carried over apart. It leaves out what the list or the lead has said
// already, and the quotes of what it words. Until a writer has rewritten it, the list is in the order of its sources.
func (a *Article) tidy(section *Section, rewritten bool) {
	said, quoted := map[string]bool{}, map[string]bool{}
	for s := range Sentences(a.Section(SectionID(""))) {
		said[s.Text] = true
	}
	for s := range Sentences(*section) {
		for i := 0; s.Wording != "" && i < len(s.Claims); i++ {
			quoted[s.Claims[i].ID()] = true
		}
	}
	seen := map[string]bool{}
	*section = Change(*section, func(s *Sentence) []*Sentence {
		fresh := slices.ContainsFunc(s.Claims, func(claim provenance.Claim) bool { return !quoted[claim.ID()] })
		if seen[s.ID()] || s.Text != "" && said[s.Statement()] || s.Wording == "" && !fresh {
			return nil
		}
		seen[s.ID()], said[s.Statement()] = true, true
		return []*Sentence{s}
	})
	if rewritten {
		return
	}
	points := section.Blocks
	slices.SortStableFunc(points, func(x, y Block) int {
		first, second := x.Sentences[0].Claims[0], y.Sentences[0].Claims[0]
		return cmp.Or(strings.Compare(first.Source().Date, second.Source().Date), provenance.CompareClaims(first, second))
	})
	if len(points) > mostPoints && directory.IsSharedKey(a.Key) {
		section.Blocks = make([]Block, mostPoints)
		for i := range mostPoints {
			section.Blocks[i] = points[i*len(points)/mostPoints]
		}
	}
}

// Added returns the words of a revision that only adds to a section, and what they rest on.
func (st *Store) Added(r Revision) (text string, claims []provenance.Claim) {
	for s := range Sentences(r.Sections...) {
		text, claims = strings.TrimSpace(text+" "+s.Text), append(claims, st.resolve(s.Cites)...)
	}
	return text, claims
}
