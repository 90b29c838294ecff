package bert

import (
	"cmp"
	"fmt"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/ibid-wiki/ibid/internal/bert/kernel"
)

// network is a model's weights. All but the dense layers point into the mapped file.
type network struct {
	config
	words, positions, segments []float32
	inputNorm                  layerNorm
	layers                     []layer
	head                       scoreHead // only in a cross-encoder
}

type layer struct {
	query, key, value, mix, expand, shrink *kernel.Linear
	attentionNorm, outputNorm              layerNorm
}

type layerNorm struct{ gain, bias []float32 }

// scoreHead turns the first token's state into a logit.
type scoreHead struct{ pooler, poolerBias, classifier, classifierBias []float32 }

// weightReader keeps the first error, so that a list of tensors reads as a list.
type weightReader struct {
	file    *tensorFile
	err     error
	packing errgroup.Group
}

func (r *weightReader) floats(name string, shape ...int) []float32 {
	values, err := r.file.floats(name, shape...)
	r.err = cmp.Or(r.err, err)
	return values
}

func (r *weightReader) norm(name string, width int) layerNorm {
	return layerNorm{r.floats(name+".LayerNorm.weight", width), r.floats(name+".LayerNorm.bias", width)}
}

// linear sets *into by the time packing ends.
func (r *weightReader) linear(into **kernel.Linear, name string, out, in int) {
	weights, bias := r.floats(name+".weight", out, in), r.floats(name+".bias", out)
	if r.err == nil {
		r.packing.Go(func() error {
			*into = kernel.NewLinear(weights, bias)
			return nil
		})
	}
}

func readNetwork(c config, file *tensorFile) (*network, error) {
	r := &weightReader{file: file}
	r.packing.SetLimit(runtime.GOMAXPROCS(0))
	n := &network{
		config:    c,
		words:     r.floats("embeddings.word_embeddings.weight", c.Vocabulary, c.Hidden),
		positions: r.floats("embeddings.position_embeddings.weight", c.Positions, c.Hidden),
		segments:  r.floats("embeddings.token_type_embeddings.weight", c.Segments, c.Hidden),
		inputNorm: r.norm("embeddings", c.Hidden),
		layers:    make([]layer, c.Layers),
	}
	for i := range n.layers {
		l, name := &n.layers[i], fmt.Sprintf("encoder.layer.%d.", i)
		r.linear(&l.query, name+"attention.self.query", c.Hidden, c.Hidden)
		r.linear(&l.key, name+"attention.self.key", c.Hidden, c.Hidden)
		r.linear(&l.value, name+"attention.self.value", c.Hidden, c.Hidden)
		r.linear(&l.mix, name+"attention.output.dense", c.Hidden, c.Hidden)
		r.linear(&l.expand, name+"intermediate.dense", c.Inner, c.Hidden)
		r.linear(&l.shrink, name+"output.dense", c.Hidden, c.Inner)
		l.attentionNorm = r.norm(name+"attention.output", c.Hidden)
		l.outputNorm = r.norm(name+"output", c.Hidden)
	}
	if c.crossEncoder() {
		n.head = scoreHead{
			r.floats("pooler.dense.weight", c.Hidden, c.Hidden), r.floats("pooler.dense.bias", c.Hidden),
			r.floats("classifier.weight", 1, c.Hidden), r.floats("classifier.bias", 1),
		}
	}
	return n, cmp.Or(r.packing.Wait(), r.err)
}

func (h scoreHead) logit(state []float32) float32 {
	logit := h.classifierBias[0]
	for i, bias := range h.poolerBias {
		logit += h.classifier[i] * float32(math.Tanh(float64(bias+dot(state, h.pooler[i*len(state):]))))
	}
	return logit
}

func dot(a, b []float32) float32 {
	var sum float32
	for i, v := range b[:len(a)] {
		sum += a[i] * v
	}
	return sum
}
