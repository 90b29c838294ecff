package models

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/text/date"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/verify"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/query"
	"github.com/ibid-wiki/ibid/retrieve/walk"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/files"
)

const maxQuestionLen = 4000 // characters

func checkQuestion(question string, within files.Scope, mode string) error {
	switch length := utf8.RuneCountInString(question); {
	case strings.TrimSpace(question) == "":
		return files.Invalid("the question is empty")
	case length > maxQuestionLen:
		return files.Invalid("the question has %d characters and the limit is %d; ask it in fewer words", length, maxQuestionLen)
	case !slices.Contains([]string{"", walk.Hybrid, walk.Wiki, walk.RAG, walk.Keyword, walk.Vector, walk.TwoStep}, mode):
		return files.Invalid("there is no mode %q; use hybrid, wiki or rag", mode)
	case within.AsOf != "" && !date.Valid(within.AsOf):
		return files.Invalid("the date %q is not YYYY-MM-DD, YYYY-MM or YYYY", within.AsOf)
	}
	return nil
}

// Engine checks a question and gathers what can help to answer it. Its views
// are restricted to the within.
func (w *Set) Engine(ctx context.Context, question string, within files.Scope, mode string) (engine retrieve.Engine, err error) {
	if err := checkQuestion(question, within, mode); err != nil {
		return engine, err
	}
	var filter provenance.Filter
	var size retrieve.Size
	err = w.Search(func(c *catalog.Catalog, index retrieve.Index) (err error) {
		if filter, err = within.Filter(c); err == nil && mode != walk.Keyword && w.Settings.Embedder != files.Off {
			size, err = index.Size(ctx)
		}
		return err
	})
	if err != nil {
		return engine, err
	}
	if size.Embedded > 0 {
		model, err := w.Embedder(ctx)
		if err != nil {
			return engine, err
		}
		if model != nil && model.Reads(question) {
			engine.Embed = w.forgiving(model.embed)
		}
	}
	if size.Chunks > 0 && mode != walk.Vector {
		engine.Rerank = w.reranker(ctx, question)
	}
	engine.View = func(read func(*retrieve.Corpus, retrieve.Index) error) error {
		return w.Search(func(c *catalog.Catalog, index retrieve.Index) error { return read(c.Within(filter), index) })
	}
	return engine, ctx.Err()
}

// forgiving lets a question go on by keywords when the embedder's server fails:
// after one warning, its vectors are nil, which are near nothing.
func (w *Set) forgiving(embed func(context.Context, []string) ([][]float32, error)) func(context.Context, []string) ([][]float32, error) {
	failed := false
	return func(ctx context.Context, texts []string) ([][]float32, error) {
		if !failed {
			vectors, err := embed(ctx, texts)
			if err == nil || ctx.Err() != nil {
				return vectors, err
			}
			w.Notice("%v; going on with keywords alone", err)
			failed = true
		}
		return make([][]float32, len(texts)), nil
	}
}

// Word has the model for answers, if one is named, word an answer whose quotes took so long to find.
func (w *Set) Word(ctx context.Context, q *query.Inquiry, took time.Duration, usage *llm.Usage) error {
	if w.Settings.AnswerModel == files.Off {
		return nil
	}
	limit := w.Timeout()
	if OnServer(w.Settings.Embedder) { // what it may have taken of the timeout is no longer to be had
		limit -= min(took, w.embedderShare())
	}
	client, err := w.Client(ctx, w.Settings.AnswerModel)
	if errors.Is(err, ErrUntrusted) {
		q.Warn(err.Error())
		return nil
	} else if err != nil {
		return err
	}
	return q.Word(ctx, query.Model{
		Client: client, ContextTokens: w.Settings.ContextTokens, Limit: limit,
		Gate: func(left time.Duration) gate.Gate { return w.gateAsking(client, left, usage, q.Warn) },
	}, usage)
}

// Verify checks statements against the sources in scope. spent is where the gate counts its cost, which is passed on to the results.
func (w *Set) Verify(ctx context.Context, g gate.Gate, spent *llm.Usage, statements []verify.Statement, within files.Scope) (results []verify.Result, err error) {
	const atOnce = 32
	if len(statements) == 0 {
		return nil, nil
	}
	// This mode brings the embedder and no reranker. The sample tells it the script.
	engine, err := w.Engine(ctx, "text: "+prose.Clip(statements[0].Text, maxQuestionLen/2), within, walk.Vector)
	if err != nil {
		return nil, err
	}
	v := verify.Verifier{Gate: g, Sources: query.Evidence{Engine: engine, Policy: w.Policy()}, Files: w.Freshness(func(message string) { w.Notice("%s", message) })}
	if !OnServer(w.Settings.Embedder) { // a server would be paid for each statement's sentences
		v.Embed = engine.Embed
	}
	for batch := range slices.Chunk(statements, atOnce) {
		if len(statements) > atOnce {
			w.Progress("verifying", "statements", len(results), len(statements))
		}
		found, err := v.Check(ctx, batch)
		if err != nil {
			return nil, err
		}
		found[0].Usage, *spent = *spent, llm.Usage{}
		results = append(results, found...)
	}
	return results, nil
}
