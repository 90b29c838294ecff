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
	return Writer{Client: llm.New(llmtest.New(t, handler).Endpoint(), llm.Options{Sleep: llmtest.NoSleep}), ContextTokens: 4096}
}

func TestOnlyWhatTheCitedSentenceSaysPasses(t *testing.T) {
	claims := claimsOf(t, "The rent is $900 a month. The deposit is $1,800.")
	w := writerThatReplies(t, llmtest.Always(llmtest.JSON(json.RawMessage(`{"search": "", "sentences": [
		{"cites": [1], "text": "Yes, the rent is $900 a month."},
		{"cites": [1], "text": "The deposit is $2,000."},
		{"cites": [7], "text": "Pay at https://example.com/pay today."}]}`))))
	cases, _, err := w.Write(t.Context(), "Is there rent?", claims, nil)
	if err != nil {
		t.Fatal(err)
	}
	draft, err := Judge(t.Context(), gate.Gate{}, cases)
	if err != nil || len(draft.Sentences) != 1 || draft.Sentences[0].Text != "The rent is $900 a month." || len(draft.Refused) != 2 {
		t.Fatalf("got %+v, %v", draft, err)
	}
	if strings.Contains(draft.Refused[1].Text, "example.com") {
		t.Errorf("a refusal keeps its link: %q", draft.Refused[1].Text)
	}
	if got := corpustest.Quotes(draft.Displaced("How much do I pay?", claims)); !slices.Equal(got, []string{"The deposit is $1,800."}) {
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
	if _, _, err := w.Write(t.Context(), "What colour?", claims[:1], nil); err != nil || searches != MostSearches {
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
	for room := 40; room < 1500; room += 97 {
		o := fitOffer(slices.Concat(claims, claims), room)
		if used := llm.EstimateTokens(o.String()); used > room || !gate.Has(o, claims[0]) || len(Union(o)) != len(o) {
			t.Errorf("in %d tokens, the offer takes %d:%s", room, used, o)
		}
	}
}
