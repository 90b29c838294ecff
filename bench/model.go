package bench

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/BurntSushi/toml"

	"github.com/ibid-wiki/ibid/bench/internal/model"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/wiki"
)

const defaultContextTokens = 16_000

// connect finds the named model's server, before anything is built. Nothing is sent.
func (r *run) connect(ctx context.Context) error {
	name := cmp.Or(r.AnswerModel, r.Model)
	if name == "none" {
		return nil
	}
	var own struct {
		BaseURL string `toml:"base_url"`
	}
	if r.corpus != nil { // a user's workspace, whose text must go where its settings say
		if err := r.corpus.CheckTrust(ctx, name); errors.Is(err, wiki.ErrUntrusted) {
			r.Notice(err.Error())
			return nil
		} else if err != nil {
			return err
		}
		if _, err := toml.DecodeFile(filepath.Join(r.corpus.Dir(), "ibid.toml"), &own); err != nil {
			return err
		}
	}
	endpoint, err := llm.Resolve(name, r.Getenv, own.BaseURL)
	if err != nil {
		return usageError{err}
	}
	r.client = llm.New(endpoint, llm.Options{
		Announce: func(host string) { r.Notice("the bench is sending text to " + host + " for " + endpoint.Model) }, Warn: r.Notice,
		Timeout: r.Timeout,
	})
	return nil
}

// askModel measures the model's answers. Unless arms were named it asks only rag and hybrid, since each costs tokens.
func (r *run) askModel(ctx context.Context) (err error) {
	if r.client == nil || r.SearchOnly || len(r.plan.Arms) == 0 {
		return nil
	}
	trial := model.Trial{Plan: r.plan, Corpus: r.corpus, Client: r.client, ContextTokens: cmp.Or(r.ContextTokens, defaultContextTokens)}
	if len(r.Arms) == 0 {
		trial.Plan.Arms = []wiki.Mode{wiki.ModeRAG, wiki.ModeHybrid}
	}
	if r.result.Model, err = trial.Run(ctx, r.asked); r.result.Model != nil {
		r.sections = append(r.sections, r.result.Model.Section())
	}
	return err
}
