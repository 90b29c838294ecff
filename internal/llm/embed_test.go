package llm_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

func TestEmbedShrinksBatchesAndKeepsOrder(t *testing.T) {
	r := newRig(t, "m", nil)
	r.SetEmbedder(func(text string) []float32 { return []float32{float32(len(text)), 1} })
	refusals := 0
	r.Intercept(func(req llmtest.Request) (llmtest.Reply, bool) {
		if len(req.Inputs) > 10 {
			refusals++
		}
		return llmtest.Error(400, "", "batch size is invalid, it should not be larger than 10"), len(req.Inputs) > 10
	})
	r.Queue(llmtest.RateLimited(1))
	var texts []string
	for n := 1; n <= 150; n++ {
		texts = append(texts, strings.Repeat("x", n))
	}
	vectors, err := r.client.Embed(t.Context(), texts)
	if err != nil || len(vectors) != len(texts) || refusals != 3 {
		t.Fatalf("%d vectors after %d refusals: %v", len(vectors), refusals, err)
	}
	for i, v := range vectors {
		x, y := float64(v[0]), float64(v[1])
		if math.Round(x/y) != float64(i+1) || math.Abs(math.Hypot(x, y)-1) > 1e-6 {
			t.Errorf("vector %d is %v", i, v)
		}
	}
}

func TestEmbedLongAndEmptyTexts(t *testing.T) {
	r := newRig(t, "m", nil)
	r.Intercept(func(req llmtest.Request) (llmtest.Reply, bool) {
		return llmtest.Error(500, "", "input (900 tokens) is too large to process. increase the physical batch size"),
			slices.ContainsFunc(req.Inputs, func(text string) bool { return text == "" || len(text) > 1000 })
	})
	long := strings.Repeat("萬", 2000)
	texts := []string{"a", long, "", "萬"}
	vectors, err := r.client.Embed(t.Context(), texts)
	if err != nil || !slices.Equal(vectors[1], vectors[3]) || texts[1] != long || len(r.warnings) != 1 || len(r.pauses) != 0 {
		t.Fatalf("warnings %q, pauses %v: %v", r.warnings, r.pauses, err)
	}
	before := len(r.Requests())
	if _, err := r.client.Embed(t.Context(), strings.Fields("a b c d e f")); err != nil || len(r.Requests()) != before+1 {
		t.Errorf("short texts then took %d requests: %v", len(r.Requests())-before, err)
	}
}

func TestEmbedFaults(t *testing.T) {
	data := func(list string) llmtest.Reply { return llmtest.Raw(200, `{"data":[`+list+`]}`) }
	for name, c := range map[string]struct {
		reply llmtest.Reply
		kind  error
	}{
		"unnumbered":     {data(`{"embedding":[1]},{"embedding":[2]}`), nil},
		"one missing":    {data(`{"embedding":[1]}`), llm.ErrBadReply},
		"numbered twice": {data(`{"index":1,"embedding":[1]},{"index":1,"embedding":[1]}`), llm.ErrBadReply},
		"zero":           {data(`{"embedding":[1]},{"index":1,"embedding":[0]}`), llm.ErrBadReply},
		"ragged":         {data(`{"embedding":[1]},{"index":1,"embedding":[1,2]}`), llm.ErrBadReply},
		"a chat model":   {llmtest.Error(501, "", "This server does not support embeddings"), llm.ErrBadReply},
		"never fits":     {llmtest.PromptTooLong(), llm.ErrPromptTooLong},
		"wrong key":      {llmtest.WrongKey(key), llm.ErrFatal},
	} {
		r := newRig(t, "m", nil)
		r.Intercept(func(llmtest.Request) (llmtest.Reply, bool) { return c.reply, true })
		vectors, err := r.client.Embed(t.Context(), []string{"a", "b"})
		if !errors.Is(err, c.kind) || (err == nil) != (len(vectors) == 2) {
			t.Errorf("%s: got %v, %v", name, vectors, err)
		}
	}
}
