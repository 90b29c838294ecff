package bert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/ibid-wiki/ibid/internal/bert/kernel"
	"github.com/ibid-wiki/ibid/internal/hub"
)

// config is config.json, and what the files beside it say about input and output.
type config struct {
	ModelType     string            `json:"model_type"`
	Architectures []string          `json:"architectures"`
	Activation    string            `json:"hidden_act"`
	PositionType  string            `json:"position_embedding_type"`
	Hidden        int               `json:"hidden_size"`
	Inner         int               `json:"intermediate_size"`
	Heads         int               `json:"num_attention_heads"`
	Layers        int               `json:"num_hidden_layers"`
	Positions     int               `json:"max_position_embeddings"`
	Vocabulary    int               `json:"vocab_size"`
	Segments      int               `json:"type_vocab_size"`
	Epsilon       float32           `json:"layer_norm_eps"`
	Labels        map[string]string `json:"id2label"`

	maxTokens  int
	lowercase  bool
	firstToken bool // the output is the first token's state, not the mean of all
}

// Bounds on what a config may ask for, well outside those of real models.
const (
	maxSize   = 1 << 20
	maxLayers = 256
	minTokens = 8
)

func (c *config) crossEncoder() bool {
	return slices.Contains(c.Architectures, "BertForSequenceClassification")
}

func readConfig(ctx context.Context, repo *hub.Repo) (config, error) {
	c := config{Activation: "gelu", PositionType: "absolute", Epsilon: 1e-12, Segments: 2}
	if err := readJSON(ctx, repo, "config.json", &c); err != nil {
		return c, err
	}
	if err := c.check(); err != nil {
		return c, err
	}
	c.maxTokens, c.firstToken = c.Positions, c.crossEncoder()
	if c.crossEncoder() {
		return c, nil
	}
	err := c.readModules(ctx, repo)
	return c, err
}

func (c *config) check() error {
	switch {
	case c.ModelType != "bert":
		return unsupported("the architecture %q", c.ModelType)
	case c.Activation != "gelu":
		return unsupported("the activation %q", c.Activation)
	case c.crossEncoder() && len(c.Labels) > 1:
		return fmt.Errorf("it is a classifier with %d labels; rerank with a model such as cross-encoder/ms-marco-MiniLM-L6-v2", len(c.Labels))
	case c.PositionType != "absolute":
		return unsupported("%q position embeddings", c.PositionType)
	}
	sizes := []int{c.Hidden, c.Inner, c.Heads, c.Layers, c.Positions, c.Vocabulary, c.Segments}
	if slices.Min(sizes) < 1 || slices.Max(sizes) > maxSize || c.Layers > maxLayers || c.Positions < minTokens {
		return errors.New("config.json lacks a size or gives an impossible one; fetch the model again")
	}
	if c.Hidden%(c.Heads*kernel.TileCols) != 0 || c.Inner%kernel.TileCols != 0 {
		return unsupported("heads or layers whose width is not a multiple of %d", kernel.TileCols)
	}
	return nil
}

// readModules follows the sentence-transformers pipeline. A plain BERT has none, and gets mean pooling.
func (c *config) readModules(ctx context.Context, repo *hub.Repo) error {
	var modules []struct{ Path, Type string }
	if err := readJSON(ctx, repo, "modules.json", &modules); err != nil {
		return optional(err)
	}
	for _, module := range modules {
		var err error
		switch path.Ext(module.Type) {
		case ".Transformer":
			err = c.readInputSettings(ctx, repo)
		case ".Pooling":
			err = c.readPooling(ctx, repo, path.Join(module.Path, "config.json"))
		case ".Normalize": // vectors always have unit length
		default:
			err = unsupported("the module %q", module.Type)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *config) readInputSettings(ctx context.Context, repo *hub.Repo) error {
	var settings struct {
		MaxTokens int  `json:"max_seq_length"`
		Lowercase bool `json:"do_lower_case"`
	}
	if err := readJSON(ctx, repo, "sentence_bert_config.json", &settings); err != nil {
		return optional(err)
	}
	if settings.MaxTokens >= minTokens {
		c.maxTokens = min(c.maxTokens, settings.MaxTokens)
	}
	c.lowercase = settings.Lowercase
	return nil
}

func (c *config) readPooling(ctx context.Context, repo *hub.Repo, file string) error {
	var pooling struct {
		Mode     string `json:"pooling_mode"`
		First    bool   `json:"pooling_mode_cls_token"`
		Mean     bool   `json:"pooling_mode_mean_tokens"`
		Max      bool   `json:"pooling_mode_max_tokens"`
		Root     bool   `json:"pooling_mode_mean_sqrt_len_tokens"`
		Weighted bool   `json:"pooling_mode_weightedmean_tokens"`
		Last     bool   `json:"pooling_mode_lasttoken"`
	}
	if err := readJSON(ctx, repo, file, &pooling); err != nil {
		return err
	}
	c.firstToken = pooling.First || pooling.Mode == "cls"
	mean := pooling.Mean || pooling.Mode == "mean"
	if c.firstToken == mean || pooling.Max || pooling.Root || pooling.Weighted || pooling.Last {
		return unsupported("pooling other than by the mean or the first token")
	}
	return nil
}

func readJSON(ctx context.Context, repo *hub.Repo, file string, into any) error {
	local, err := repo.File(ctx, file)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(local)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return damaged(local, err)
	}
	return nil
}

// optional forgives a file that the model does not have.
func optional(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func unsupported(format string, args ...any) error {
	return fmt.Errorf("cannot run %s; choose a BERT model such as sentence-transformers/all-MiniLM-L6-v2", fmt.Sprintf(format, args...))
}

func damaged(file string, cause error) error {
	return fmt.Errorf("%s is damaged: %w; delete it and fetch the model again", file, cause)
}
