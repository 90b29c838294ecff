package query

import (
	"context"
	"slices"
	"testing"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/retrieve/internal/corpustest"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

const alder = "# Alder Mills\n\nAlder Mills supplies paper. The late fee is $40.\n"

// inquire starts a question on three sources whose files have not changed.
func inquire(t *testing.T, question string) *Inquiry {
	e := corpustest.Engine(t, "alder.md", alder, "birch.md", "# Birch Freight\n\nThe late fee is $75.\n", "menu.md", "Soup is served at noon.\n")
	return New(e, Request{Question: question, Mode: walk.Hybrid, Freshness: func(warn func(string)) *provenance.Freshness {
		return &provenance.Freshness{Warn: warn, Look: func(context.Context, *provenance.Source) (*provenance.Drift, string) { return nil, "" }}
	}})
}

func TestAQuoteIsTheSourcesOwnBytes(t *testing.T) {
	q := inquire(t, "What is the late fee of Alder Mills?")
	if err := q.Quote(t.Context()); err != nil || len(q.Sentences) == 0 {
		t.Fatalf("got %+v, %v", q.Answer, err)
	}
	s := q.Sentences[0]
	if c := s.Citations[0]; s.Text != "The late fee is $40." || s.Author != ByRule || c.Source != "raw/alder.md" || alder[c.Start:c.End] != s.Text {
		t.Errorf("got %+v", s)
	}
}

func TestEachSourceGetsARow(t *testing.T) {
	q := inquire(t, "What is the late fee?")
	if err := q.QuoteEach(t.Context(), func(int, int) {}); err != nil {
		t.Fatal(err)
	}
	figures := [][]string{{"$40"}, {"$75"}, {}}
	if !slices.EqualFunc(q.Rows, figures, func(row Row, want []string) bool {
		return slices.Equal(row.Figures, want) && row.Answered == (len(want) > 0)
	}) {
		t.Errorf("got %+v", q.Rows)
	}
}

func TestARefusedDraftCostsNoOther(t *testing.T) {
	q := inquire(t, "What is the late fee of Alder Mills?")
	if err := q.Quote(t.Context()); err != nil {
		t.Fatal(err)
	}
	fee := []string{q.claims[0].ID()}
	sound := Draft{"The late fee is $40.", fee}
	for name, unsound := range map[string][]Draft{
		"none":           nil,
		"another figure": {{"The late fee is $75.", fee}},
		"no evidence":    {{"The late fee is $40.", nil}},
		"an unknown id":  {{"The late fee is $40.", []string{"000000000000"}}},
	} {
		q := inquire(t, q.Question)
		if err := q.Submit(t.Context(), gate.Gate{}, "agent", append(unsound, sound)); err != nil || len(q.Refused) != len(unsound) || len(q.Sentences) != 1 {
			t.Errorf("%s: got %+v, %v", name, q.Answer, err)
		}
	}
}
