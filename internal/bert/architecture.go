package bert

import (
	"math"
)

// An architecture is what one family of models does in its own way. All share the layers' shape.
type architecture struct {
	// prefix opens the names of its tensors when the file also holds a head.
	prefix string
	// projections name a layer's query, key and value.
	projections [3]string
	// pool is the activation between the first token's state and a classifier.
	pool func(x []float32)
	// check refuses a config of this family that cannot be run, and fills in what that leaves out.
	check func(*config) error
	// readPositions reads how a token knows its place. The layers are ready by then.
	readPositions func(*weightReader, *network)
}

// architectures are by the model_type of config.json.
var architectures = map[string]*architecture{"bert": &plainBERT, "deberta-v2": &deBERTa}

// plainBERT adds a vector for its place, and one for its segment, to each token's embedding.
var plainBERT = architecture{
	prefix:      "bert.",
	projections: [3]string{"query", "key", "value"},
	pool: func(x []float32) {
		for i, v := range x {
			x[i] = float32(math.Tanh(float64(v)))
		}
	},
	check: func(c *config) error {
		if c.PositionType != "absolute" {
			return unsupported("%q position embeddings", c.PositionType)
		}
		if c.Segments < 1 {
			return errImpossibleSize
		}
		return nil
	},
	readPositions: func(r *weightReader, n *network) {
		n.positions = r.floats("embeddings.position_embeddings.weight", n.Positions, n.Hidden)
		n.segments = r.floats("embeddings.token_type_embeddings.weight", n.Segments, n.Hidden)
	},
}
