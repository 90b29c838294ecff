package dispute

import (
	"cmp"
	"slices"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

const (
	// Up to allPairs claims with one key are each compared with each. More are each compared with a few anchors.
	allPairs = 16
	anchors  = 4
)

// mostValues is, by kind of key, how many different values may stand under one. A wording with more is a
// form that many fill in; two words, a name or a title with more are too common to mark one point at issue.
var mostValues = [...]int{conflict.SameWords: 64, conflict.SomeWords: 8, conflict.SameName: 6, conflict.SameDocument: 16}

// Finder finds disputes within one transaction.
type Finder struct {
	st        *Store
	readings  map[provenance.Ref]*conflict.Reading
	texts     map[uint32]*wholeText
	revisions map[[2]uint32][]Dispute // two sources may share several keys
}

// Finder returns a Finder that reads the store.
func (st *Store) Finder() *Finder {
	return &Finder{st, map[provenance.Ref]*conflict.Reading{}, map[uint32]*wholeText{}, map[[2]uint32][]Dispute{}}
}

// Changes returns, for Set, the disputes under those of some keys that have or had any.
func (f *Finder) Changes(keys []conflict.Key) map[conflict.Key][]Dispute {
	found := map[conflict.Key][]Dispute{}
	for _, key := range keys {
		if disputes := f.find(key); len(disputes) > 0 || f.st.has(key) {
			found[key] = disputes
		}
	}
	return found
}

// find returns the disputes among all that have a key. They depend on who has
// it now, and not on who came first. Its cost grows no faster than their number.
func (f *Finder) find(key conflict.Key) (disputes []Dispute) {
	places := f.st.placesOf(key)
	if !contested(places, mostValues[key.Kind()]) {
		return nil
	}
	if key.Kind() == conflict.SameDocument {
		disputes = f.amongSources(places)
	} else {
		disputes = f.amongClaims(places, key.Kind())
	}
	for i := range disputes {
		disputes[i].Key = key
	}
	return disputes
}

// contested reports whether some places give more than one value, and no more than most.
func contested(places []place, most int) bool {
	var values []uint16
	for _, m := range places {
		if m.Value == mixed || !slices.Contains(values, m.Value) {
			if values = append(values, m.Value); len(values) > most {
				return false
			}
		}
	}
	return len(values) > 1 || slices.Contains(values, mixed)
}

// holder is a claim or a source that has a key, and a hash of what it says.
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

func bySourceAge(a, b *provenance.Source) int {
	return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Path, b.Path))
}

// amongClaims compares sentences. Rewordings are sought under one kind of key only, so that each is embedded once.
func (f *Finder) amongClaims(places []place, kind conflict.KeyKind) (disputes []Dispute) {
	type saying struct {
		source uint32
		quote  string
	}
	var holders []holder[provenance.Claim]
	said := map[saying]bool{}
	for _, m := range places {
		holders = append(holders, f.st.claimsAt(m)...)
	}
	for _, h := range holders {
		said[saying{h.of.Source().ID, h.of.Quote()}] = true
	}
	slices.SortFunc(holders, func(a, b holder[provenance.Claim]) int {
		return cmp.Or(bySourceAge(a.of.Source(), b.of.Source()), cmp.Compare(a.of.Start, b.of.Start))
	})
	eachPair(holders, func(a, b provenance.Claim) {
		if provenance.CompareClaims(a, b) > 0 {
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
			disputes = append(disputes, Dispute{A: a.Ref(), B: b.Ref(), Relation: v.Relation, Difference: v.Difference, Suspected: v.Reworded})
		}
	})
	return disputes
}

func (f *Finder) reading(claim provenance.Claim) *conflict.Reading {
	const mostKept = 4096
	if len(f.readings) == mostKept {
		clear(f.readings)
	}
	return ledger.Cached(f.readings, claim.Ref(), func() *conflict.Reading { return f.st.reading(claim) })
}

// amongSources compares whole sources, of which some may be versions of one document.
func (f *Finder) amongSources(places []place) (disputes []Dispute) {
	var holders []holder[*provenance.Source]
	for _, m := range places {
		if p := f.st.claims.Passage(m.Chunk); p != nil {
			holders = append(holders, holder[*provenance.Source]{p.Source, m.Value})
		}
	}
	slices.SortFunc(holders, func(a, b holder[*provenance.Source]) int { return bySourceAge(a.of, b.of) })
	eachPair(holders, func(a, b *provenance.Source) {
		if a.Path > b.Path {
			a, b = b, a
		}
		found, ok := f.revisions[[2]uint32{a.ID, b.ID}]
		if !ok && conflict.Related(f.st.document(a), f.st.document(b)) {
			ours, theirs := f.text(a), f.text(b)
			for _, r := range conflict.Revisions(ours.statements, theirs.statements) {
				found = append(found, Dispute{A: ours.refs[r.A], B: theirs.refs[r.B], Relation: r.Relation, Difference: r.Difference})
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
	refs       []provenance.Ref
}

func (f *Finder) text(s *provenance.Source) *wholeText {
	if f.texts[s.ID] == nil {
		if len(f.texts) == 2*allPairs {
			clear(f.texts)
		}
		t, d := &wholeText{}, f.st.document(s)
		for claim := range ComparableClaims(f.st.claims.Passages(s)) {
			t.statements, t.refs = append(t.statements, statementIn(claim, d)), append(t.refs, claim.Ref())
		}
		f.texts[s.ID] = t
	}
	return f.texts[s.ID]
}
