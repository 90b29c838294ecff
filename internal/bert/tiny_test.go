package bert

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

	"github.com/ibid-wiki/ibid/internal/bert/tokenizer"
)

const tinyHidden, tinyInner, tinyHeads, tinyLayers = 32, 48, 2, 2

// tiny is a generated model in a folder, and a textbook implementation of it.
type tiny struct {
	dir     string
	tensors map[string][]float32
}

func newTiny(t *testing.T, architecture string) tiny {
	m := tiny{t.TempDir(), map[string][]float32{}}
	rng, header, data := rand.New(rand.NewPCG(3, 4)), map[string]tensorEntry{}, []byte{}
	add := func(name string, mean float64, shape ...int) {
		start, count := len(data), 1
		for _, n := range shape {
			count *= n
		}
		for range count {
			v := float32(mean + rng.NormFloat64()/5)
			m.tensors[name] = append(m.tensors[name], v)
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
		}
		header[name] = tensorEntry{"F32", shape, [2]int{start, len(data)}}
	}
	dense := func(name string, out, in int) { add(name+".weight", 0, out, in); add(name+".bias", 0, out) }
	norm := func(name string) {
		add(name+".LayerNorm.weight", 1, tinyHidden)
		add(name+".LayerNorm.bias", 0, tinyHidden)
	}
	add("embeddings.word_embeddings.weight", 0, 16, tinyHidden)
	add("embeddings.position_embeddings.weight", 0, 100, tinyHidden)
	add("embeddings.token_type_embeddings.weight", 0, 2, tinyHidden)
	norm("embeddings")
	for i := range tinyLayers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for _, name := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			dense(layer+"attention."+name, tinyHidden, tinyHidden)
		}
		dense(layer+"intermediate.dense", tinyInner, tinyHidden)
		dense(layer+"output.dense", tinyHidden, tinyInner)
		norm(layer + "attention.output")
		norm(layer + "output")
	}
	dense("pooler.dense", tinyHidden, tinyHidden)
	dense("classifier", 1, tinyHidden)

	index, err := json.Marshal(header)
	if err != nil {
		t.Fatal(err)
	}
	vocabulary, err := os.ReadFile("tokenizer/testdata/wordpiece.json")
	if err != nil {
		t.Fatal(err)
	}
	m.write(t, "tokenizer.json", string(vocabulary))
	m.write(t, "model.safetensors", string(slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(index))), index, data)))
	m.write(t, "config.json", fmt.Sprintf(`{"model_type":"bert","architectures":[%q],"hidden_size":%d,"intermediate_size":%d,
		"num_attention_heads":%d,"num_hidden_layers":%d,"max_position_embeddings":100,"vocab_size":16}`,
		architecture, tinyHidden, tinyInner, tinyHeads, tinyLayers))
	m.write(t, "modules.json", `[{"path":"","type":"models.Transformer"},{"path":"pool","type":"models.Pooling"}]`)
	m.write(t, "sentence_bert_config.json", `{"max_seq_length":90}`)
	m.write(t, "pool/config.json", `{"pooling_mode_mean_tokens":true}`)
	return m
}

func (m tiny) write(t *testing.T, file, content string) {
	path := filepath.Join(m.dir, file)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// states returns each token's final state.
func (m tiny) states(in tokenizer.Input) [][]float32 {
	row := func(table string, i int) []float32 {
		return m.tensors["embeddings."+table+"_embeddings.weight"][i*tinyHidden:][:tinyHidden]
	}
	var x [][]float32
	for i, id := range in.IDs {
		x = append(x, m.norm("embeddings", sum(row("word", int(id)), row("position", i), row("token_type", int(in.Segments[i])))))
	}
	for i := range tinyLayers {
		layer := fmt.Sprintf("encoder.layer.%d.", i)
		for j, gathered := range m.attend(layer+"attention.self.", x) {
			mid := m.norm(layer+"attention.output", sum(x[j], m.dense(layer+"attention.output.dense", gathered)))
			wide := m.dense(layer+"intermediate.dense", mid)
			for k, v := range wide {
				wide[k] *= float32(math.Erfc(-float64(v)/math.Sqrt2) / 2)
			}
			x[j] = m.norm(layer+"output", sum(mid, m.dense(layer+"output.dense", wide)))
		}
	}
	return x
}

func (m tiny) attend(name string, x [][]float32) (gathered [][]float32) {
	const width = tinyHidden / tinyHeads
	var keys, values [][]float32
	for _, token := range x {
		keys, values = append(keys, m.dense(name+"key", token)), append(values, m.dense(name+"value", token))
	}
	for _, token := range x {
		query, out := m.dense(name+"query", token), make([]float32, tinyHidden)
		for head := 0; head < tinyHidden; head += width {
			var total float32
			for j := range x {
				weight := float32(math.Exp(float64(dot(query[head:head+width], keys[j][head:])) / math.Sqrt(width)))
				total += weight
				for k := head; k < head+width; k++ {
					out[k] += weight * values[j][k]
				}
			}
			for k := head; k < head+width; k++ {
				out[k] /= total
			}
		}
		gathered = append(gathered, out)
	}
	return gathered
}

func (m tiny) dense(name string, x []float32) []float32 {
	out := slices.Clone(m.tensors[name+".bias"])
	for i := range out {
		out[i] += dot(x, m.tensors[name+".weight"][i*len(x):])
	}
	return out
}

func (m tiny) norm(name string, x []float32) []float32 {
	var mean float32
	for _, v := range x {
		mean += v / tinyHidden
	}
	deviation := float32(math.Sqrt(float64(dot(x, x)/tinyHidden - mean*mean)))
	for i, v := range x {
		x[i] = (v-mean)/deviation*m.tensors[name+".LayerNorm.weight"][i] + m.tensors[name+".LayerNorm.bias"][i]
	}
	return x
}

func sum(vectors ...[]float32) []float32 {
	total := make([]float32, tinyHidden)
	for _, vector := range vectors {
		for i, v := range vector {
			total[i] += v
		}
	}
	return total
}
