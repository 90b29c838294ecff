package model

import (
	"testing"

	"github.com/ibid-wiki/ibid/wiki"
)

func TestTallyCountsWrongAndLostFigures(t *testing.T) {
	terms := []wiki.Citation{{Source: "raw/a.md", Quote: "Pay in 30 days, or in 10 days for 2% off."}}
	fee := []wiki.Citation{{Source: "raw/a.md", Quote: "The fee is $40."}}
	compiled := &wiki.CompileReport{Refusals: []wiki.RefusedDraft{{Text: "Pay in 45 days, or in 10 days for less.", Citations: terms}}}
	compiled.Statements.Accepted = 1
	got := tally(compiled, []wiki.Claim{
		{Author: "rule", Text: terms[0].Quote, Citations: terms}, {Author: "rule", Text: fee[0].Quote, Citations: fee},
		{Author: "a-model", Text: "It costs $40.", Citations: fee},
	})
	if want := (Reading{Statements: 2, Refused: 1, WrongFigures: 1, LostFigures: 2, SourceFigures: 4}); *got != want {
		t.Errorf("got %+v, want %+v", *got, want)
	}
}
