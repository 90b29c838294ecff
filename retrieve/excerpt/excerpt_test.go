package excerpt

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/internal/corpustest"
)

// reading runs a test on a corpus whose first source has a text.
func reading(t *testing.T, text string, test func(*retrieve.Corpus, *provenance.Source)) {
	err := corpustest.Engine(t, "a.md", text).View(func(c *retrieve.Corpus, _ retrieve.Index) error {
		test(c, c.Sources.Get(1))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestARunHasWhatItsSentenceNeeds(t *testing.T) {
	reading(t, "Mara kept the light. She lit it at dusk. The oil was dear.\n\nIt rained.\n\nThe rule is this:\n\nTrim the wick.\n", func(c *retrieve.Corpus, s *provenance.Source) {
		all := c.Claims.In(s.First, s.Last)
		for at, want := range [][]provenance.Claim{all[:1], all[:2], all[2:3], all[3:4], all[4:6]} {
			if got := corpustest.Quotes(Run(c, all[at], 1)); !slices.Equal(got, corpustest.Quotes(want)) {
				t.Errorf("the run of %q is %q", all[at].Text(), got)
			}
		}
		if got := Run(c, all[0], 9); len(got) != 3 {
			t.Errorf("a run left its paragraph: %q", corpustest.Quotes(got))
		}
	})
}

func TestASummaryIsSpreadOverItsPart(t *testing.T) {
	var text strings.Builder
	for day := range 120 {
		fmt.Fprintf(&text, "On day %03d the crew hauled the nets and mended the sails until dark.\n\n", day)
	}
	reading(t, text.String(), func(c *retrieve.Corpus, s *provenance.Source) {
		quarters := map[int]bool{}
		for _, claim := range Summary(c, c.Sources.Whole(s), 4) {
			quarters[4*claim.End/s.Size] = true
		}
		if len(quarters) != 4 {
			t.Errorf("four sentences come from the quarters %v", quarters)
		}
	})
}

func TestASubjectsDefinitionLeadsWhereverItStands(t *testing.T) {
	reading(t, "We met Oda Lind at noon.\n\n## People\n\nOda Lind is a pilot from Bergen.\n\n## Later\n\nThe boat took Oda Lind home.\n", func(c *retrieve.Corpus, _ *provenance.Source) {
		if got := corpustest.Quotes(MainAbout(c, subject.Key("Oda Lind"), 9)); len(got) != 3 || got[0] != "Oda Lind is a pilot from Bergen." {
			t.Errorf("got %q", got)
		}
		if got := MainAbout(c.Within(provenance.Only()), subject.Key("Oda Lind"), 9); len(got) > 0 {
			t.Errorf("out of scope, got %q", corpustest.Quotes(got))
		}
	})
}

func TestFindName(t *testing.T) {
	for text, start := range map[string]int{"Ann": 0, "Anna and Ann": 9, "Ann_id _Ann_": 8, "见Ann了": 3, "Joann's": -1} {
		if got := FindName(text, "Ann"); got.Start != max(start, 0) || (got.End == 0) != (start < 0) {
			t.Errorf("in %q got %v", text, got)
		}
	}
}
