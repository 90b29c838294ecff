package bert

import "math"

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
