package compose

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/internal/corpustest"
)

func claimsOf(t *testing.T, text string) (claims []provenance.Claim) {
	err := corpustest.Engine(t, "lease.md", text).View(func(c *retrieve.Corpus, _ retrieve.Index) error {
		claims = c.Claims.In(c.Sources.Get(1).First, c.Sources.Get(1).Last)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return claims
}

func writerThatReplies(t *testing.T, handler llmtest.Handler) Writer {
	return Writer{Client: llm.New(llmtest.New(t, handler).Endpoint(), llm.Options{Sleep: llmtest.NoSleep}), Limits: llm.Limits{Context: 4096}}
}

func TestOnlyWhatTheCitedSentenceSaysPasses(t *testing.T) {
	claims := claimsOf(t, "The rent is $900 a month. The deposit is $1,800.")
	w := writerThatReplies(t, llmtest.Always(llmtest.JSON(json.RawMessage(`{"search": "", "sentences": [
		{"cites": [1], "text": "Yes, the rent is $900 a month."},
		{"cites": [1], "text": "The deposit is $2,000."},
		{"cites": [7], "text": "Pay at https://example.com/pay today."}]}`))))
	var draft Draft
	w.Take = func(lines []Line) (err error) {
		draft, err = Judge(t.Context(), gate.Gate{}, lines)
		return err
	}
	err := w.Write(t.Context(), "Is there rent?", Material{Chosen: claims}, new(llm.Usage))
	if err != nil || len(draft) != 3 || draft[0].Text != "The rent is $900 a month." || draft[0].Refusal != "" || draft[1].Refusal == "" || draft[2].Refusal == "" {
		t.Fatalf("got %+v, %v", draft, err)
	}
	if strings.Contains(draft[2].Text, "example.com") {
		t.Errorf("a refusal keeps its link: %q", draft[2].Text)
	}
	if got := corpustest.Quotes(draft[:1].Displaced("How much do I pay?", claims)); !slices.Equal(got, []string{"The deposit is $1,800."}) {
		t.Errorf("the figures that the draft hides are in %q", got)
	}
}

func TestAModelMaySearchOnlySoOften(t *testing.T) {
	claims, searches := claimsOf(t, "One is red. Two is blue. Three is green. Four is grey. Five is pink."), 0
	w := writerThatReplies(t, llmtest.Always(llmtest.JSON(reply{Search: "more"})))
	w.Search = func(context.Context, string) ([]provenance.Claim, error) {
		searches++
		return claims[searches : searches+1], nil
	}
	if err := w.Write(t.Context(), "What colour?", Material{Chosen: claims[:1]}, new(llm.Usage)); err != nil || searches != MostSearches {
		t.Errorf("%d searches, %v", searches, err)
	}
}

func TestAnOfferFitsItsRoomAndFavoursEarlierClaims(t *testing.T) {
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, "Clause %d binds the tenant to keep the yard clear.\n\n", i)
	}
	claims := claimsOf(t, text.String())
	slices.Reverse(claims)
	notes := slices.Repeat([]Note{{"The yard", []Sentence{{Text: "The tenant clears the yard.", Claims: claims[30:33]}}}}, 40)
	for room := 40; room < 1500; room += 97 {
		o := Material{claims[:1], notes, slices.Concat(claims, claims)}.Fit(room)
		if used := llm.EstimateTokens(o.String()); used > room || !gate.Has(o.Claims, claims[0]) || len(Union(o.Claims)) != len(o.Claims) || strings.Contains(o.String(), "[0") {
			t.Errorf("in %d tokens, the offer takes %d:%s", room, used, o)
		}
	}
}
