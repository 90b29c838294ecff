package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

// silentHosts are not asked for limits: their models are known by name.
var silentHosts = []string{"api.openai.com", "api.anthropic.com", "generativelanguage.googleapis.com", "api.deepseek.com"}

// probe asks the server for the model's limits. What it does not learn is 0.
func (c *Client) probe(ctx context.Context) Limits {
	e := c.endpoint
	if slices.Contains(silentHosts, e.url().Hostname()) || e.azure() || (e.needsKey && e.key == nil) {
		return Limits{}
	}
	root := strings.TrimSuffix(e.BaseURL, "/v1")
	if e.ollama {
		return Limits{Context: c.ollamaContext(ctx, root)}
	}
	card := c.modelCard(ctx, e.BaseURL+"/models")
	stated := card.limits()
	// These servers run a model in less than its maximum, and say so only outside the common API.
	if stated.Context == 0 && (e.selfHosted() || e.url().Scheme == "http" || card.OwnedBy == "llamacpp") {
		for _, ask := range []func(context.Context, string) int{c.llamaContext, c.lmStudioContext, c.ollamaContext} {
			if stated.Context = ask(ctx, root); stated.Context > 0 {
				break
			}
		}
	}
	return stated
}

// modelCard is an entry in a list of models, with the fields that various servers add to OpenAI's.
type modelCard struct {
	ID      string   `json:"id"`
	Aliases []string `json:"aliases"`
	OwnedBy string   `json:"owned_by"`

	MaxModelLen         int `json:"max_model_len"`         // vLLM
	ContextLength       int `json:"context_length"`        // OpenRouter
	ContextWindow       int `json:"context_window"`        // Groq
	MaxCompletionTokens int `json:"max_completion_tokens"` // Groq
	MaxContextLength    int `json:"max_context_length"`    // Mistral
	LoadedContextLength int `json:"loaded_context_length"` // LM Studio
	TopProvider         struct {
		ContextLength       int `json:"context_length"`
		MaxCompletionTokens int `json:"max_completion_tokens"`
	} `json:"top_provider"` // OpenRouter
	State string `json:"state"` // LM Studio, whose maximum is not what it loads
}

func (m modelCard) limits() Limits {
	if m.State != "" {
		return Limits{Context: least(m.LoadedContextLength)}
	}
	return Limits{
		Context: least(m.MaxModelLen, m.ContextLength, m.ContextWindow, m.MaxContextLength, m.TopProvider.ContextLength),
		Reply:   least(m.MaxCompletionTokens, m.TopProvider.MaxCompletionTokens),
	}
}

// least is the smallest of the sizes that can be believed, or 0.
func least(sizes ...int) (smallest int) {
	for _, size := range sizes {
		if size >= 128 && size <= 1<<24 {
			smallest = min(size, cmp.Or(smallest, size))
		}
	}
	return smallest
}

// modelCard finds the client's model in the list at address. A server with one model may answer to any name.
func (c *Client) modelCard(ctx context.Context, address string) modelCard {
	var list struct {
		Data []modelCard `json:"data"`
	}
	c.fetch(ctx, address, nil, &list)
	plain, _, _ := strings.Cut(c.endpoint.Model, ":") // OpenRouter lists no variant such as ":nitro"
	for _, name := range []string{c.endpoint.Model, plain} {
		for _, card := range list.Data {
			if strings.EqualFold(card.ID, name) || slices.Contains(card.Aliases, name) {
				return card
			}
		}
	}
	if len(list.Data) == 1 {
		return list.Data[0]
	}
	return modelCard{}
}

// llamaContext is the context of one of llama.cpp's slots. The model's name matters only to its router.
func (c *Client) llamaContext(ctx context.Context, root string) int {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	c.fetch(ctx, root+"/props?"+url.Values{"model": {c.endpoint.Model}}.Encode(), nil, &props)
	return least(props.Settings.Context)
}

func (c *Client) lmStudioContext(ctx context.Context, root string) int {
	return least(c.modelCard(ctx, root+"/api/v0/models").LoadedContextLength)
}

// ollamaContext is the context in which Ollama runs the model. Unless the model sets its own, that is
// settled only as it loads, so this starts the loading, which the first call would have to wait for anyway.
func (c *Client) ollamaContext(ctx context.Context, root string) int {
	size, isOllama := c.ollamaLoaded(ctx, root)
	if size > 0 || !isOllama {
		return size
	}
	if size, runsHere := c.ollamaDeclared(ctx, root); size > 0 || !runsHere {
		return size
	}
	loaded := make(chan int, 1)
	go func() {
		// Ollama gives up loading when its caller leaves, so this outlasts the probe, and tells later callers.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.opt.Timeout)
		defer cancel()
		c.fetch(ctx, root+"/api/generate", &ollamaModel{c.endpoint.Model}, &struct{}{})
		size, _ := c.ollamaLoaded(ctx, root)
		c.limits.stated.Store(&Limits{Context: size})
		loaded <- size
	}()
	select {
	case size = <-loaded:
	case <-ctx.Done():
	}
	return size
}

type ollamaModel struct {
	Model string `json:"model"`
}

func (c *Client) ollamaLoaded(ctx context.Context, root string) (size int, isOllama bool) {
	var running struct {
		Models []struct {
			Name          string `json:"name"`
			ContextLength int    `json:"context_length"`
		} `json:"models"`
	}
	c.fetch(ctx, root+"/api/ps", nil, &running)
	for _, m := range running.Models {
		if strings.EqualFold(m.Name, c.endpoint.Model) || strings.EqualFold(m.Name, c.endpoint.Model+":latest") {
			return least(m.ContextLength), true
		}
	}
	return 0, running.Models != nil
}

var ollamaParameter = lazy.Regexp(`(?m)^num_ctx\s+(\d+)\s*$`)

// ollamaDeclared is the context that the model's Modelfile sets or, in Ollama's cloud, its maximum.
func (c *Client) ollamaDeclared(ctx context.Context, root string) (size int, runsHere bool) {
	var shown struct {
		Parameters string                     `json:"parameters"`
		RemoteHost string                     `json:"remote_host"`
		Info       map[string]json.RawMessage `json:"model_info"`
	}
	if !c.fetch(ctx, root+"/api/show", &ollamaModel{c.endpoint.Model}, &shown) {
		return 0, false
	}
	var architecture string
	_ = json.Unmarshal(shown.Info["general.architecture"], &architecture) // without it, no maximum is found
	maximum, _ := strconv.Atoi(string(shown.Info[architecture+".context_length"]))
	if shown.RemoteHost != "" || c.endpoint.ollamaCloud() {
		return least(maximum), false
	}
	if match := ollamaParameter().FindStringSubmatch(shown.Parameters); match != nil {
		if size, _ = strconv.Atoi(match[1]); least(size) > 0 {
			return least(size, maximum), true
		}
	}
	return 0, true
}

// fetch gets JSON from the client's server, once, and reports whether it came. With a model, it posts that.
func (c *Client) fetch(ctx context.Context, address string, model *ollamaModel, into any) bool {
	method, body := http.MethodGet, []byte(nil)
	if model != nil {
		method = http.MethodPost
		body, _ = json.Marshal(model) // a string always encodes
	}
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return false
	}
	if model != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if key := c.endpoint.secret(); key != "" {
		req.Header.Set("Authorization", "Bearer "+key)
	}
	resp, err := httpClient.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return false
	}
	err = json.NewDecoder(io.LimitReader(resp.Body, maxReplyBytes)).Decode(into)
	var mistyped *json.UnmarshalTypeError // such a field stays empty, and the others are read
	return err == nil || errors.As(err, &mistyped)
}
