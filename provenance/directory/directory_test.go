package directory_test

import (
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/provenance/internal/fixture"
)

// withPages runs a test on a directory that has some pages.
func withPages(t *testing.T, pages []directory.Page, test func(*directory.Pages)) {
	l := fixture.New(t)
	l.Update(func() {
		st := directory.OpenPages(l.Tx, l.Names)
		for _, p := range pages {
			st.Set(p.Key, &p)
		}
	})
	l.Update(func() { test(directory.OpenPages(l.Tx, l.Names)) })
}

func keys(pages iter.Seq[*directory.Page]) string {
	var all []string
	for p := range pages {
		all = append(all, p.Key)
	}
	return strings.Join(slices.Compact(all), " ")
}

func paths(st *directory.Pages) map[string]string {
	byKey := map[string]string{}
	for p := range st.Under("") {
		byKey[p.Key] = p.Path()
	}
	return byKey
}

func TestPathsDependOnlyOnWhichPagesExist(t *testing.T) {
	names := []string{"entities/ahab", "entities/Ahab", "concepts/whale"}
	for seed := range uint64(10) {
		random, live := rand.New(rand.NewPCG(seed, 0)), map[string]directory.Page{}
		var got map[string]string
		withPages(t, nil, func(st *directory.Pages) {
			for range 40 {
				key, before := fmt.Sprint("key", random.IntN(6)), paths(st)
				var page *directory.Page
				if delete(live, key); random.IntN(3) > 0 {
					page = &directory.Page{Key: key, Name: names[random.IntN(len(names))]}
					live[key] = *page
				}
				moved := st.Set(key, page)
				got = paths(st)
				for other, path := range before {
					if got[other] != path && (st.Retired()[path] == "" || other != key && !slices.Contains(moved, other)) {
						t.Fatalf("seed %d: %s left %s unreported", seed, other, path)
					}
				}
				for other, path := range got {
					if p := st.At(strings.ToLower(path)); p == nil || p.Key != other {
						t.Fatalf("seed %d: %s does not lead to %s", seed, path, other)
					}
				}
				st.ClearRetired()
			}
		})
		withPages(t, slices.Collect(maps.Values(live)), func(st *directory.Pages) {
			if want := paths(st); !maps.Equal(got, want) || st.Check() != len(live) {
				t.Errorf("seed %d:\n got %v\nwant %v", seed, got, want)
			}
		})
	}
}

func TestPagesAreFoundByTheirLabels(t *testing.T) {
	const long = "The Worshipful Company of Harbour " // more than a label holds
	withPages(t, []directory.Page{
		{Key: "zoe", Name: "entities/zoe", Title: "Zoë Brandt", Aliases: []string{"The Skipper"}, Weight: 9},
		{Key: "pilots", Name: "entities/pilots", Title: long + "Pilots", Weight: 300},
		{Key: "porters", Name: "entities/porters", Title: long + "Porters", Weight: 1},
		{Key: "code:net/http", Name: "topics/http", Type: "topic", Imports: []string{"crypto/tls"}},
		{Key: "section:raw/a.md#1", Name: "entities/section", Type: "section", Weight: 50},
	}, func(st *directory.Pages) {
		for i, c := range []struct {
			pages iter.Seq[*directory.Page]
			want  string
		}{
			{st.Called("ZOE"), "zoe"},
			{st.Called(long + "Pi"), "pilots"},
			{st.Named("the skipper"), "zoe"},
			{st.Named("Zoë"), ""},
			{st.Named(long + "Porters"), "porters"},
			{st.Packages("http"), "code:net/http"},
			{st.PackagesIn("os", "http"), ""},
			{st.Importers("tls"), "code:net/http"},
			{st.Heaviest("entities"), "pilots zoe"},
			{st.Between("entities/po", "topics"), "porters zoe"},
		} {
			if got := keys(c.pages); got != c.want {
				t.Errorf("case %d: got %q, want %q", i, got, c.want)
			}
		}
		count := func() int { return directory.Derived(st, "count", func() int { return st.Count("entities") }) }
		before := count()
		if st.Set("zoe", nil); before != 3 || count() != 2 || keys(st.Called("zoe")) != "" {
			t.Errorf("a removal took the count from %d to %d, and left %q", before, count(), keys(st.Called("zoe")))
		}
	})
}

func TestAPageIsAMemberOfOneHub(t *testing.T) {
	withPages(t, []directory.Page{{Key: "a", Name: "a"}, {Key: "b", Name: "b"}, {Key: "c", Name: "c"}}, func(st *directory.Pages) {
		for i, key := range []string{"a", "b", "c"} {
			st.SetTie(key, directory.Tie{Hub: "sea", Weight: i})
		}
		st.SetTie("b", directory.Tie{Hub: "seal"})
		if sea, seal := keys(st.Members("sea")), keys(st.Members("seal")); sea != "c a" || seal != "b" {
			t.Errorf("got %q and %q", sea, seal)
		}
	})
}

func TestARenderingLastsUntilItsPageChanges(t *testing.T) {
	withPages(t, []directory.Page{{Key: "a", Name: "a"}, {Key: "b", Name: "b"}}, func(pages *directory.Pages) {
		st := directory.OpenRenderings(pages)
		a := directory.Rendering{Fingerprint: directory.FingerprintOf("text"), Unsettled: directory.Doubted, Shown: []provenance.Ref{{Chunk: 3, Index: 1}}}
		st.Set(map[string]directory.Rendering{"a": a, "b": {Unsettled: directory.Unjudged}})
		st.Set(map[string]directory.Rendering{"b": {}})
		if got := st.Get("a"); got.Fingerprint != a.Fingerprint || !slices.Equal(got.Shown, a.Shown) {
			t.Errorf("got %+v, want %+v", got, a)
		}
		if got := maps.Collect(st.Unsettled()); len(got) != 1 || got["a"] != directory.Doubted {
			t.Errorf("unsettled: %v", got)
		}
		pages.Set("a", nil)
		if st.Set(nil); st.Get("a").Shown != nil || len(maps.Collect(st.Unsettled())) > 0 {
			t.Error("a removed page keeps its rendering")
		}
	})
}
