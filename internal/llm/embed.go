package llm

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

const (
	firstBatchSize = 64
	shortestInput  = 64 // runes; a server that finds this too long has another problem
)

// Embed returns a vector of unit length for each text, in order. Batches shrink
// until the server takes them, and a text that is too long on its own is
// embedded by its beginning, with a warning.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	release, err := c.takeTurn(ctx)
	if err != nil {
		return nil, err
	}
	defer release()

	vectors := make([][]float32, 0, len(texts))
	for len(vectors) < len(texts) {
		next, err := c.embedSome(ctx, texts[len(vectors):])
		if err != nil {
			return nil, c.explain(err)
		}
		vectors = append(vectors, next...)
	}
	for _, v := range vectors {
		if len(v) != len(vectors[0]) || !normalize(v) {
			return nil, failure(ErrBadReply, "%s sent vectors that are empty, zero or of differing lengths; check that %q is an embedding model", c.endpoint.Host(), c.endpoint.Model)
		}
	}
	return vectors, nil
}

// embedSome embeds as many of the first texts as the server takes at once, at least one.
func (c *Client) embedSome(ctx context.Context, texts []string) ([][]float32, error) {
	c.mu.Lock()
	batch := slices.Clone(texts[:min(len(texts), c.batchSize)])
	c.mu.Unlock()
	for i, text := range batch {
		if strings.TrimSpace(text) == "" {
			batch[i] = "." // OpenAI refuses a whole batch for one empty text
		}
	}

	for tooMany := false; ; {
		var resp openai.EmbeddingResponse
		err := c.retry(ctx, func(ctx context.Context) (err error) {
			resp, err = c.api(transport{}).CreateEmbeddings(ctx, openai.EmbeddingRequestStrings{
				Model: openai.EmbeddingModel(c.endpoint.Model), Input: batch,
			})
			return err
		}, nil)
		if err == nil {
			if tooMany {
				c.mu.Lock()
				c.batchSize = min(c.batchSize, len(batch))
				c.mu.Unlock()
			}
			return c.inOrder(resp.Data, len(batch))
		}
		var f *fault
		if !errors.As(err, &f) || (f.kind != refused && f.kind != tooLong) {
			return nil, err
		}
		switch first := []rune(batch[0]); {
		case len(batch) > 1:
			// One long text says nothing about the batches that follow.
			batch, tooMany = batch[:len(batch)/2], f.kind == refused
		case f.kind == tooLong && len(first) > shortestInput:
			batch[0] = string(first[:len(first)*2/3])
			c.warnShortened.Do(func() {
				c.warn("some passages are too long for %q; embedding the beginning of each", c.endpoint.Model)
			})
		default:
			return nil, err
		}
	}
}

func (c *Client) inOrder(data []openai.Embedding, want int) ([][]float32, error) {
	if len(data) != want {
		return nil, failure(ErrBadReply, "%s sent %d vectors for %d texts; check that %q is an embedding model", c.endpoint.Host(), len(data), want, c.endpoint.Model)
	}
	numbered := slices.ContainsFunc(data, func(e openai.Embedding) bool { return e.Index != 0 })
	slices.SortStableFunc(data, func(a, b openai.Embedding) int { return a.Index - b.Index })
	vectors := make([][]float32, want)
	for i, e := range data {
		if numbered && e.Index != i {
			return nil, failure(ErrBadReply, "%s numbered its vectors wrongly, so they cannot be matched to texts; try another server", c.endpoint.Host())
		}
		vectors[i] = e.Embedding
	}
	return vectors, nil
}

// normalize scales v to unit length, and reports whether that was possible.
func normalize(v []float32) bool {
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	if squares == 0 {
		return false
	}
	length := math.Sqrt(squares)
	for i, x := range v {
		v[i] = float32(float64(x) / length)
	}
	return true
}
