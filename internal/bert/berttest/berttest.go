// Package berttest writes a tiny BERT model with random weights in a test's temporary folder. It
// imports nothing from ibid.
package berttest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// The model's sizes.
const Hidden, Inner, Heads, Layers = 32, 48, 2, 2

// Model is a folder with a model's files, and the weights in them.
type Model struct {
	Dir     string
	Tensors map[string][]float32
}

type tensorEntry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

// New generates a model. tokenizer is the path of a tokenizer.json with up to 16 tokens.
func New(t testing.TB, architecture, tokenizer string) Model {
	m := Model{t.TempDir(), map[string][]float32{}}
	rng, header, data := rand.New(rand.NewPCG(3, 4)), map[string]tensorEntry{}, []byte{}
	add := func(name string, mean float64, shape ...int) {
		start, count := len(data), 1
		for _, n := range shape {
			count *= n
		}
		for range count {
			v := float32(mean + rng.NormFloat64()/5)
			m.Tensors[name] = append(m.Tensors[name], v)
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
		}
		header[name] = tensorEntry{"F32", shape, [2]int{start, len(data)}}
	}
	dense := func(name string, out, in int) { add(name+".weight", 0, out, in); add(name+".bias", 0, out) }
	norm := func(name string) {
		add(name+".LayerNorm.weight", 1, Hidden)
		add(name+".LayerNorm.bias", 0, Hidden)
	}
	add("embeddings.word_embeddings.weight", 0, 16, Hidden)
	add("embeddings.position_embeddings.weight", 0, 100, Hidden)
	add("embeddings.token_type_embeddings.weight", 0, 2, Hidden)
	norm("embeddings")
	for i := range Layers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			dense(layer+"attention."+name, Hidden, Hidden)
		}
		dense(layer+"intermediate.dense", Inner, Hidden)
		dense(layer+"output.dense", Hidden, Inner)
		norm(layer + "attention.output")
		norm(layer + "output")
	}
	dense("pooler.dense", Hidden, Hidden)
	dense("classifier", 1, Hidden)

	index, err := json.Marshal(header)
	if err != nil {
		t.Fatal(err)
	}
	vocabulary, err := os.ReadFile(tokenizer)
	if err != nil {
		t.Fatal(err)
	}
	m.Write(t, "tokenizer.json", string(vocabulary))
	m.Write(t, "model.safetensors", string(slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(index))), index, data)))
	m.Write(t, "config.json", fmt.Sprintf(`{"model_type":"bert","architectures":[%q],"hidden_size":%d,"intermediate_size":%d,
		"num_attention_heads":%d,"num_hidden_layers":%d,"max_position_embeddings":100,"vocab_size":16}`,
		architecture, Hidden, Inner, Heads, Layers))
	m.Write(t, "modules.json", `[{"path":"","type":"models.Transformer"},{"path":"pool","type":"models.Pooling"}]`)
	m.Write(t, "sentence_bert_config.json", `{"max_seq_length":90}`)
	m.Write(t, "pool/config.json", `{"pooling_mode_mean_tokens":true}`)
	return m
}

// Write adds or replaces a file of the model.
func (m Model) Write(t testing.TB, file, content string) {
	path := filepath.Join(m.Dir, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}
