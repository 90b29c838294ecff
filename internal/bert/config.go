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
	"strconv"
	"strings"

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
	debertaConfig

	*architecture
	labels     []string // of a classifier, in the order of its logits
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

var errImpossibleSize = errors.New("config.json lacks a size or gives an impossible one; fetch the model again")

// jsonWords is a list of words, which older configs give as "a|b".
type jsonWords []string

func (w *jsonWords) UnmarshalJSON(data []byte) error {
	var joined string
	if json.Unmarshal(data, &joined) == nil {
		*w = strings.Split(joined, "|")
		return nil
	}
	return json.Unmarshal(data, (*[]string)(w))
}

func readConfig(ctx context.Context, repo *hub.Repo) (config, error) {
	c := config{Activation: "gelu", PositionType: "absolute", Epsilon: 1e-12, Segments: 2}
	if err := readJSON(ctx, repo, "config.json", &c); err != nil {
		return c, err
	}
	if err := c.validate(); err != nil {
		return c, err
	}
	c.maxTokens = c.Positions
	if slices.ContainsFunc(c.Architectures, func(name string) bool { return strings.HasSuffix(name, "ForSequenceClassification") }) {
		c.firstToken, c.labels = true, make([]string, max(1, len(c.Labels)))
		for i := range c.labels {
			c.labels[i] = c.Labels[strconv.Itoa(i)]
		}
		return c, nil
	}
	err := c.readModules(ctx, repo)
	return c, err
}

func (c *config) validate() error {
	switch c.architecture = architectures[c.ModelType]; {
	case c.architecture == nil:
		return unsupported("the architecture %q", c.ModelType)
	case c.Activation != "gelu":
		return unsupported("the activation %q", c.Activation)
	}
	sizes := []int{c.Hidden, c.Inner, c.Heads, c.Layers, c.Positions, c.Vocabulary}
	if slices.Min(sizes) < 1 || slices.Max(sizes) > maxSize || c.Segments > maxSize || c.Layers > maxLayers || c.Positions < minTokens {
		return errImpossibleSize
	}
	if c.Hidden%(c.Heads*kernel.TileCols) != 0 || c.Inner%kernel.TileCols != 0 {
		return unsupported("heads or layers whose width is not a multiple of %d", kernel.TileCols)
	}
	return c.check(c)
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
	return fmt.Errorf("cannot run %s; choose a BERT or DeBERTa-v3 model, as the defaults are", fmt.Sprintf(format, args...))
}

func damaged(file string, cause error) error {
	return fmt.Errorf("%s is damaged: %w; delete it and fetch the model again", file, cause)
}
