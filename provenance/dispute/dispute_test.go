package dispute_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ibid-wiki/ibid/internal/settings"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/internal/fixture"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

func height(metres int) string { return fmt.Sprintf("The Orla Bridge is %d metres high.", metres) }

// heights has a source a year for each height, from raw/0.md on.
func heights(t *testing.T, metres ...int) *fixture.Ledger {
	l := fixture.New(t)
	for i, m := range metres {
		l.Put(journal.Copy{Path: fmt.Sprintf("raw/%d.md", i), Given: journal.Given{Date: fmt.Sprint(2020 + i)}}, height(m))
	}
	return l
}

func groups(l *fixture.Ledger, policy dispute.Policy) []*dispute.Group {
	return l.Disputes.Reader(policy, provenance.Filter{}).All()
}

func states(g *dispute.Group) (all []string) {
	for _, side := range g.Sides {
		all = append(all, side.State)
	}
	return all
}

func TestGroupsDependOnTheSourcesAndNotOnTheirHistory(t *testing.T) {
	describe := func(l *fixture.Ledger) (lines []string) {
		l.Update(func() {
			l.Disputes.Weigh(false)
			for _, g := range groups(l, dispute.Policy{}) {
				lines = append(lines, fmt.Sprint(g.ID, g.Message(), states(g), g.Keys(), l.Disputes.OpenConflicts(dispute.Policy{})))
			}
		})
		return lines
	}
	found := 0
	for seed := range uint64(6) {
		random, l, live := rand.New(rand.NewPCG(seed, 0)), fixture.New(t), map[string]string{}
		for range 12 {
			path := fmt.Sprintf("raw/%d.md", random.IntN(4))
			if random.IntN(3) == 0 {
				delete(live, path)
				l.Delete(path)
			} else {
				live[path] = height(40+random.IntN(3)) + fmt.Sprintf(" Marta Quill was born in %d.", 1909+random.IntN(2))
				l.Put(journal.Copy{Path: path}, live[path])
			}
			describe(l)
		}
		fresh := fixture.New(t)
		for _, path := range slices.Sorted(maps.Keys(live)) {
			fresh.Put(journal.Copy{Path: path}, live[path])
		}
		got, want := describe(l), describe(fresh)
		if found += len(want); !slices.Equal(got, want) {
			t.Errorf("seed %d:\n got %q\nwant %q", seed, got, want)
		}
	}
	if found == 0 {
		t.Error("no history ended with a conflict")
	}
}

func TestTwoValuesConflictAndThreeDatedOnesAreATimeline(t *testing.T) {
	for want, metres := range map[string][]int{
		"40 metres against 45 metres true":                {40, 45, 40},
		"40 metres, then 45 metres, then 52 metres false": {40, 45, 52},
	} {
		l := heights(t, metres...)
		l.Update(func() {
			all := groups(l, dispute.Policy{})
			if len(all) != 1 {
				t.Fatalf("%v: got %d groups", metres, len(all))
			}
			if got := fmt.Sprint(all[0].Message(), " ", all[0].Conflict()); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			if left := l.Disputes.Reader(dispute.Policy{}, provenance.Only(1)).All(); len(left) > 0 {
				t.Errorf("%v: one source disagrees with itself", metres)
			}
		})
	}
}

func TestPoliciesAndDecisionsSettleAConflict(t *testing.T) {
	const stands, disputed, lost = dispute.Stands, dispute.Disputed, dispute.Superseded
	newer := dispute.Policy{Name: settings.Newer}
	l := heights(t, 40, 45)
	l.Update(func() {
		for name, c := range map[string]struct {
			policy  dispute.Policy
			winners []int // the side that each decision keeps
			want    []string
		}{
			"nothing":              {want: []string{disputed, disputed}},
			"the newer":            {policy: newer, want: []string{lost, stands}},
			"a ranking":            {policy: dispute.Policy{Name: settings.Ranked, Ranking: []string{"0.md"}}, want: []string{stands, lost}},
			"a person comes first": {policy: newer, winners: []int{0}, want: []string{stands, lost}},
			"two people disagree":  {winners: []int{0, 1}, want: []string{disputed, disputed}},
		} {
			g, rulings := groups(l, dispute.Policy{})[0], map[string][]dispute.Ruling{}
			for id, winner := range c.winners {
				for _, key := range g.Keys() {
					rulings[key] = append(rulings[key], dispute.Ruling{ID: fmt.Sprint(id), By: "dana", Kept: slices.Contains(g.Keeping(g.Sides[winner]), key)})
				}
			}
			l.Disputes.SetRulings(rulings)
			g = groups(l, c.policy)[0]
			open := c.want[0] == disputed
			if !slices.Equal(states(g), c.want) || g.Open != open || g.Reopened != (len(c.winners) == 2) || (l.Disputes.OpenConflicts(c.policy) == 1) != open {
				t.Errorf("%s: states %q, open %t, reopened %t", name, states(g), g.Open, g.Reopened)
			}
			if g.Newest() != 2 || !slices.Equal(g.KeepingAll(), g.Keys()) {
				t.Errorf("%s: the newest is side %d, and to keep all keeps %q", name, g.Newest(), g.KeepingAll())
			}
		}
	})
}

func TestWeighReportsOnlyChunksThatWouldReadOtherwise(t *testing.T) {
	l := heights(t, 40, 45)
	l.Update(func() {
		if first, again := l.Disputes.Weigh(false), l.Disputes.Weigh(true); !slices.Equal(first, []uint32{1, 2}) || len(again) > 0 {
			t.Errorf("got %v and then %v", first, again)
		}
	})
	l.Delete("raw/1.md")
	l.Update(func() {
		if changed := l.Disputes.Weigh(false); !slices.Contains(changed, 1) || l.Disputes.OpenConflicts(dispute.Policy{}) != 0 {
			t.Errorf("with one side gone, %v changed and %d are open", changed, l.Disputes.OpenConflicts(dispute.Policy{}))
		}
	})
}

func TestARewordingWaitsForAnEmbedder(t *testing.T) {
	for cosine, want := range map[float32]int{0.5: 0, 0.95: 1} {
		l := fixture.New(t, "raw/a.md", "Alder Freight employs 120 people.", "raw/b.md", "Alder Freight has a workforce of 150.")
		l.Update(func() {
			suspects := l.Disputes.Suspects()
			if len(suspects) != 1 || len(groups(l, dispute.Policy{})) > 0 {
				t.Fatalf("got the suspects %+v, want one that is no conflict yet", suspects)
			}
			l.Disputes.Examine(suspects[0], cosine)
			if got := len(groups(l, dispute.Policy{})); got != want || len(l.Disputes.Suspects()) > 0 {
				t.Errorf("at %v: got %d groups, want %d and no suspect", cosine, got, want)
			}
		})
	}
}

func TestAFlagIsBelievedUnlessTheClaimsAreUnrelated(t *testing.T) {
	const claim = "Marta Quill supported the harbour tax."
	for other, want := range map[string]string{
		"Marta Quill opposed the harbour tax.":          "flagged by a model",
		"Marta Quill defied every harbourmaster.":       "flagged by a model",
		"Oren Vale opposed the harbour tax.":            "",
		"Marta Quill painted seabirds.":                 "",
		"Marta Quill supported the harbour tax openly.": "",
	} {
		l := fixture.New(t, "raw/a.md", claim, "raw/b.md", other)
		l.Update(func() {
			if dispute.MayDisagree(l.Claim(claim), l.Claim(other)) {
				l.Disputes.Flag(l.Claim(claim), l.Claim(other), "a model")
			}
			got := ""
			for _, g := range groups(l, dispute.Policy{}) {
				got += g.Message()
			}
			if got != want {
				t.Errorf("%q: got %q, want %q", other, got, want)
			}
		})
	}
}

func TestAPairIsInDisputeUntilItsLastKeyOrItsSourceGoes(t *testing.T) {
	l := fixture.New(t, "raw/a.md", "Pets are welcome.", "raw/b.md", "Leave dogs at home.")
	set := func(key conflict.Key, paired bool) {
		var found []dispute.Dispute
		if paired {
			found = append(found, dispute.Dispute{A: provenance.Ref{Chunk: 1}, B: provenance.Ref{Chunk: 2}, Relation: conflict.Conflicts, Key: key})
		}
		l.Update(func() { l.Disputes.Set(map[conflict.Key][]dispute.Dispute{key: found}) })
	}
	expect := func(when string, want int) {
		l.Update(func() {
			if got := slices.Collect(l.Disputes.In(1, 2)); len(got) != want {
				t.Errorf("%s: got %+v, want %d", when, got, want)
			}
		})
	}
	set(7, true)
	set(8, true)
	expect("under two keys", 1)
	set(7, false)
	expect("under one", 1)
	set(8, false)
	expect("under none", 0)
	set(7, true)
	l.Delete("raw/b.md")
	expect("with a source gone", 0)
}
