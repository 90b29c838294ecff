package bert

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ibid-wiki/ibid/internal/bert/kernel"
)

// sampleTexts returns texts of many lengths, from empty to longer than the tiny model reads.
func sampleTexts() []string {
	rng, words := rand.New(rand.NewPCG(5, 6)), strings.Fields("the whale whales cafe , 鲸 zzz")
	var texts []string
	for _, length := range []int{0, 1, 2, 3, 4, 13, 14, 15, 120, 30, 5, 55, 7} {
		var text strings.Builder
		for range length {
			text.WriteString(words[rng.IntN(len(words))] + " ")
		}
		texts = append(texts, text.String())
	}
	return texts
}

func TestEmbedMatchesTextbook(t *testing.T) {
	for _, pooling := range []string{"mean", "cls"} {
		want, texts := newTiny(t, "BertModel"), sampleTexts()
		want.Write(t, "pool/config.json", `{"pooling_mode":"`+pooling+`"}`)
		m := published(t, want.Dir)
		for i, got := range embed(t, m, texts...) {
			states := want.states(m.tokenizer.Encode(texts[i], 90))
			if pooling == "cls" {
				states = states[:1]
			}
			pooled := sum(states...)
			if cosine := float64(kernel.Dot(got, pooled)) / math.Sqrt(float64(kernel.Dot(pooled, pooled))); len(got) != m.Dim() || math.Abs(cosine-1) > 1e-5 {
				t.Errorf("%s of text %d: %d numbers, cosine %v", pooling, i, len(got), cosine)
			}
		}
	}
}

func TestScoreMatchesTextbook(t *testing.T) {
	model, texts := newTiny(t, "BertForSequenceClassification"), sampleTexts()
	m := published(t, model.Dir)
	logits, err := m.Score(t.Context(), "the whale", texts)
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range texts {
		pooled := model.dense("pooler.dense", model.states(m.tokenizer.EncodePair("the whale", text, 100))[0])
		for j, v := range pooled {
			pooled[j] = float32(math.Tanh(float64(v)))
		}
		if want := model.dense("classifier", pooled)[0]; math.Abs(float64(logits[i]-want)) > 2e-3 {
			t.Errorf("text %d: got %v, want %v", i, logits[i], want)
		}
	}
}

// Vectors are cached by content, so they must be the same to the last bit.
func TestVectorsDoNotDependOnCompany(t *testing.T) {
	m, texts := published(t, newTiny(t, "BertModel").Dir), sampleTexts()
	var alone [][]float32
	for _, text := range texts {
		alone = append(alone, embed(t, m, text)[0])
	}
	var callers sync.WaitGroup
	for from := range len(texts) + 1 {
		callers.Go(func() {
			got, err := m.Embed(t.Context(), texts[from:])
			if err != nil || !slices.EqualFunc(got, alone[from:], slices.Equal) {
				t.Errorf("texts from %d differ when sent together (error: %v)", from, err)
			}
		})
	}
	callers.Wait()
}

func TestCallsThatCannotRun(t *testing.T) {
	embedder := published(t, newTiny(t, "BertModel").Dir)
	scorer := published(t, newTiny(t, "BertForSequenceClassification").Dir)
	texts := sampleTexts()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := embedder.Embed(cancelled, texts); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	_, err := embedder.Score(t.Context(), "the", texts)
	wantError(t, err, "is an embedder")
	_, err = scorer.Embed(t.Context(), texts)
	wantError(t, err, "is a reranker")
	if err := embedder.Close(); err != nil {
		t.Fatal(err)
	}
	_, err = embedder.Embed(t.Context(), texts)
	wantError(t, err, "is closed")
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestBadModelsGetClearErrors(t *testing.T) {
	swap := func(from, to string) func(string) string {
		return func(s string) string { return strings.Replace(s, from, to, 1) }
	}
	half := func(s string) string { return s[:len(s)/2] }
	for _, c := range []struct {
		file string
		edit func(string) string
		want string
	}{
		{"config.json", swap(`"bert"`, `"mpnet"`), `cannot run the architecture "mpnet"`},
		{"config.json", swap(`{`, `{"hidden_act":"relu",`), `cannot run the activation "relu"`},
		{"config.json", swap(`Model"]`, `ForSequenceClassification"],"id2label":{"0":"no","1":"yes"}`), "classifier.weight has the shape"},
		{"config.json", swap(`"bert"`, `"deberta-v2","pos_att_type":"c2p|p2c"`), "not laid out as v3 is"},
		{"config.json", swap(`heads":2`, `heads":0`), "impossible"},
		{"config.json", swap(`heads":2`, `heads":4`), "multiple of 16"},
		{"config.json", swap(`layers":2`, `layers":3`), "lacks the tensor encoder.layer.2"},
		{"config.json", swap(`size":48`, `size":64`), "has the shape [48 32], not [64 32]"},
		{"config.json", half, "config.json is damaged"},
		{"modules.json", swap("Pooling", "Dense"), `cannot run the module "models.Dense"`},
		{"modules.json", swap(`"pool"`, `"../pool"`), "outside the model's folder"},
		{"pool/config.json", swap("mean", "max"), "cannot run pooling"},
		{"tokenizer.json", half, "tokenizer.json is damaged"},
		{"tokenizer.json", swap(`"WordPiece"`, `"BPE"`), "cannot run its tokenizer"},
		{"tokenizer.json", swap(`"the": 4`, `"the": 99`), "tokens that the model lacks"},
		{"model.safetensors", half, "is cut short"},
		{"model.safetensors", func(string) string { return "" }, "it is empty"},
		{"model.safetensors", func(string) string { return "version https://git-lfs" }, "no safetensors header"},
		{"model.safetensors", func(s string) string { return strings.ReplaceAll(s, "F32", "I32") }, `holds "I32"`},
		{"model.safetensors", func(s string) string { return half(s) + strings.Repeat("\xff", len(s)) }, "weights are damaged"},
	} {
		model := newTiny(t, "BertModel")
		content, err := os.ReadFile(filepath.Join(model.Dir, c.file))
		if err != nil {
			t.Fatal(err)
		}
		model.Write(t, c.file, c.edit(string(content)))
		m, err := Load(t.Context(), model.Dir, Options{})
		if err == nil {
			_, err = m.Embed(t.Context(), []string{"the whale"})
			err = errors.Join(err, m.Close())
		}
		wantError(t, err, c.want)
	}
}

func TestHalfFloats(t *testing.T) {
	if got, want := (tensor{"F16", []byte{0, 0x3c, 0, 0xc1, 1, 0, 0xff, 0x7b}}).floats(), []float32{1, -2.5, 0x1p-24, 65504}; !slices.Equal(got, want) {
		t.Errorf("F16: got %v, want %v", got, want)
	}
	if got, want := (tensor{"BF16", []byte{0x80, 0x3f, 0x20, 0xc0}}).floats(), []float32{1, -2.5}; !slices.Equal(got, want) {
		t.Errorf("BF16: got %v, want %v", got, want)
	}
}
