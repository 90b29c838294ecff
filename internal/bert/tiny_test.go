package bert

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/ibid-wiki/ibid/internal/bert/berttest"
	"github.com/ibid-wiki/ibid/internal/bert/kernel"
	"github.com/ibid-wiki/ibid/internal/bert/tokenizer"
)

const tinyHidden, tinyHeads, tinyLayers = berttest.Hidden, berttest.Heads, berttest.Layers

// tiny is a generated model in a folder, and a textbook implementation of it.
type tiny struct{ berttest.Model }

func newTiny(t *testing.T, architecture string) tiny {
	return tiny{berttest.New(t, architecture, "tokenizer/testdata/wordpiece.json")}
}

// states returns each token's final state.
func (m tiny) states(in tokenizer.Input) [][]float32 {
	row := func(table string, i int) []float32 {
		return m.Tensors["embeddings."+table+"_embeddings.weight"][i*tinyHidden:][:tinyHidden]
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
				weight := float32(math.Exp(float64(kernel.Dot(query[head:head+width], keys[j][head:])) / math.Sqrt(width)))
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
	out := slices.Clone(m.Tensors[name+".bias"])
	for i := range out {
		out[i] += kernel.Dot(x, m.Tensors[name+".weight"][i*len(x):])
	}
	return out
}

func (m tiny) norm(name string, x []float32) []float32 {
	var mean float32
	for _, v := range x {
		mean += v / tinyHidden
	}
	deviation := float32(math.Sqrt(float64(kernel.Dot(x, x)/tinyHidden - mean*mean)))
	for i, v := range x {
		x[i] = (v-mean)/deviation*m.Tensors[name+".LayerNorm.weight"][i] + m.Tensors[name+".LayerNorm.bias"][i]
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
