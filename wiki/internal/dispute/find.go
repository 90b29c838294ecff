package dispute

import (
	"cmp"
	"slices"

	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

const (
	// Up to allPairs claims with one key are each compared with each. More are each compared with a few anchors.
	allPairs = 16
	anchors  = 4
)

// mostValues is, by kind of key, how many different values may stand under one. A wording with
// more is a form that many fill in, and two words, a name or a title with more say nothing of the matter.
var mostValues = [...]int{conflict.SameWords: 64, conflict.SomeWords: 8, conflict.SameName: 6, conflict.SameDocument: 16}

// Finder finds disputes within one transaction.
type Finder struct {
	c         *catalog.Catalog
	readings  map[catalog.Ref]*conflict.Reading
	texts     map[uint32]*wholeText
	revisions map[[2]uint32][]catalog.Dispute // two sources may share several keys
}

// NewFinder returns a Finder that reads c.
func NewFinder(c *catalog.Catalog) *Finder {
	return &Finder{c, map[catalog.Ref]*conflict.Reading{}, map[uint32]*wholeText{}, map[[2]uint32][]catalog.Dispute{}}
}

// Find returns the disputes among all that have a key. They depend on who has
// it now, and not on who came first. Its cost grows no faster than their number.
func (f *Finder) Find(key conflict.Key) (disputes []catalog.Dispute) {
	matters := f.c.SameMatter(key)
	if !contested(matters, mostValues[key.Kind()]) {
		return nil
	}
	if key.Kind() == conflict.SameDocument {
		disputes = f.amongSources(matters)
	} else {
		disputes = f.amongClaims(matters, key.Kind())
	}
	for i := range disputes {
		disputes[i].Key = key
	}
	return disputes
}

// contested reports whether some places give more than one value, and no more than most.
func contested(matters []catalog.Matter, most int) bool {
	var values []uint16
	for _, m := range matters {
		if m.Value == catalog.Mixed || !slices.Contains(values, m.Value) {
			if values = append(values, m.Value); len(values) > most {
				return false
			}
		}
	}
	return len(values) > 1 || slices.Contains(values, catalog.Mixed)
}

// holder is something that has a key, and a hash of what it says.
type holder[T any] struct {
	of    T
	value uint16
}

// eachPair calls meet for the pairs to compare among holders, which are oldest first: all
// that differ in value or, if there are many, each with the newest holders of a few values.
func eachPair[T any](holders []holder[T], meet func(a, b T)) {
	var chosen []int
	for i, h := range slices.Backward(holders) {
		repeats := slices.ContainsFunc(chosen, func(k int) bool { return holders[k].value == h.value })
		for _, k := range chosen {
			if holders[k].value != h.value {
				meet(h.of, holders[k].of)
			}
		}
		if len(holders) <= allPairs || !repeats && len(chosen) < anchors {
			chosen = append(chosen, i)
		}
	}
}

func bySourceAge(a, b *catalog.Source) int {
	return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Path, b.Path))
}

// amongClaims compares sentences. Rewordings are sought under one kind of key only, so that each is embedded once.
func (f *Finder) amongClaims(matters []catalog.Matter, kind conflict.KeyKind) (disputes []catalog.Dispute) {
	type saying struct {
		source uint32
		quote  string
	}
	var holders []holder[catalog.Claim]
	said := map[saying]bool{}
	for _, m := range matters {
		claims, values := f.c.ClaimsOf(m)
		for i, claim := range claims {
			holders, said[saying{claim.Source().ID, claim.Quote()}] = append(holders, holder[catalog.Claim]{claim, values[i]}), true
		}
	}
	slices.SortFunc(holders, func(a, b holder[catalog.Claim]) int {
		return cmp.Or(bySourceAge(a.of.Source(), b.of.Source()), cmp.Compare(a.of.Start, b.of.Start))
	})
	eachPair(holders, func(a, b catalog.Claim) {
		if catalog.CompareClaims(a, b) > 0 {
			a, b = b, a
		}
		// Whether two sentences that one source has side by side disagree is judged there.
		if ours, theirs := a.Source().ID, b.Source().ID; ours != theirs && (said[saying{ours, b.Quote()}] || said[saying{theirs, a.Quote()}]) {
			return
		}
		first, second := f.reading(a), f.reading(b)
		if kind != conflict.SameWords && first.SameWords(second) {
			return // they meet under that key
		}
		if v := conflict.Compare(first, second); v.Relation != conflict.Unrelated && (!v.Reworded || kind == conflict.SameName) {
			disputes = append(disputes, catalog.Dispute{A: a.Ref(), B: b.Ref(), Relation: v.Relation, Difference: v.Difference, Suspected: v.Reworded})
		}
	})
	return disputes
}

func (f *Finder) reading(claim catalog.Claim) *conflict.Reading {
	const mostKept = 4096
	r, ok := f.readings[claim.Ref()]
	if !ok {
		if len(f.readings) == mostKept {
			clear(f.readings)
		}
		r = f.c.Reading(claim)
		f.readings[claim.Ref()] = r
	}
	return r
}

// amongSources compares whole sources, of which some may be versions of one document.
func (f *Finder) amongSources(matters []catalog.Matter) (disputes []catalog.Dispute) {
	var holders []holder[*catalog.Source]
	for _, m := range matters {
		if p := f.c.Passage(m.Chunk); p != nil {
			holders = append(holders, holder[*catalog.Source]{p.Source, m.Value})
		}
	}
	slices.SortFunc(holders, func(a, b holder[*catalog.Source]) int { return bySourceAge(a.of, b.of) })
	eachPair(holders, func(a, b *catalog.Source) {
		if a.Path > b.Path {
			a, b = b, a
		}
		found, ok := f.revisions[[2]uint32{a.ID, b.ID}]
		if !ok && conflict.Related(f.c.Document(a), f.c.Document(b)) {
			ours, theirs := f.text(a), f.text(b)
			for _, r := range conflict.Revisions(ours.statements, theirs.statements) {
				found = append(found, catalog.Dispute{A: ours.refs[r.A], B: theirs.refs[r.B], Relation: r.Relation, Difference: r.Difference})
			}
			f.revisions[[2]uint32{a.ID, b.ID}] = found
		}
		disputes = append(disputes, found...)
	})
	return disputes
}

// wholeText is all the statements of a source, and their places.
type wholeText struct {
	statements []conflict.Statement
	refs       []catalog.Ref
}

func (f *Finder) text(s *catalog.Source) *wholeText {
	if f.texts[s.ID] == nil {
		if len(f.texts) == 2*allPairs {
			clear(f.texts)
		}
		t, d := &wholeText{}, f.c.Document(s)
		for claim := range catalog.ComparableClaims(f.c.Passages(s)) {
			t.statements, t.refs = append(t.statements, claim.StatementIn(d)), append(t.refs, claim.Ref())
		}
		f.texts[s.ID] = t
	}
	return f.texts[s.ID]
}
