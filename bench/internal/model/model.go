// Package model measures answers that a language model writes: through ibid and its gate (the check of
// each sentence against what it cites), from the same passages with no gate, and from the whole corpus
// at once. It reads a workspace that package lab opens, and calls only the model that it is given.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ibid-wiki/ibid/bench/internal/dataset"
	"github.com/ibid-wiki/ibid/bench/internal/lab"
	"github.com/ibid-wiki/ibid/bench/internal/qa"
	"github.com/ibid-wiki/ibid/bench/internal/score"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/wiki"
)

// The arms that do not go through Query.
const (
	GateOff     = "gate-off"
	WholeCorpus = "whole-corpus"
)

const passagesShown = 5

// Trial says what is measured.
type Trial struct {
	// Plan's arms are asked through Query.
	Plan   qa.Plan
	Corpus *lab.Corpus
	Client *llm.Client
	// ContextTokens is the largest corpus that the model is given whole.
	ContextTokens int

	whole   string
	tooLong atomic.Bool
}

// reply is what one arm wrote for one question.
type reply struct {
	text, short string
	usage       llm.Usage
	// wrong are its figures that are not in the text it rests on.
	wrong []string
	// refused counts the sentences that the gate dropped.
	refused int
	failed  bool
}

// answered is every arm's reply to a question.
type answered struct {
	dataset.Question
	replies map[string]reply
	// figureAtHand means that the answer is a figure, and that hybrid's passages hold it.
	figureAtHand bool
}

// Run asks the questions that have a gold answer. It returns nil if none has.
func (t *Trial) Run(ctx context.Context, questions []dataset.Question) (*Result, error) {
	questions = slices.DeleteFunc(slices.Clone(questions), func(q dataset.Question) bool { return len(q.Answers) == 0 })
	if len(questions) == 0 {
		return nil, nil
	}
	if err := t.readWhole(); err != nil {
		return nil, err
	}
	all := make([]answered, len(questions))
	t.Plan.Jobs = t.Client.Parallel()
	err := t.Plan.Each(ctx, "asking the model", "questions", len(questions), func(ctx context.Context, i int) (err error) {
		if all[i], err = t.askOne(ctx, questions[i]); err != nil {
			return fmt.Errorf("question %s: %w", questions[i].ID, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	result := &Result{Model: t.Client.Endpoint().Name, Questions: len(all), BuildTokens: llm.Usage(t.Corpus.Build.Usage).Tokens(), WholeCorpusFits: !t.tooLong.Load()}
	if result.Reading, err = t.reading(); err != nil {
		return nil, err
	}
	for _, arm := range t.Plan.Arms {
		result.Arms = append(result.Arms, summarise(string(arm), all))
	}
	if result.Arms = append(result.Arms, summarise(GateOff, all)); result.WholeCorpusFits {
		result.Arms = append(result.Arms, summarise(WholeCorpus, all))
	}
	return result, nil
}

// readWhole joins the sources' texts, if they fit.
func (t *Trial) readWhole() error {
	sources, err := t.Corpus.Sources("")
	if err != nil {
		return err
	}
	var texts []string
	tokens := 2 * replyTokens // the reply, the instructions and the question
	for _, source := range sources {
		_, text, err := t.Corpus.Text(source.Path)
		if tokens += llm.EstimateTokens(text); err != nil || tokens > t.ContextTokens {
			t.tooLong.Store(true)
			return err
		}
		texts = append(texts, text)
	}
	t.whole = strings.Join(texts, "\n")
	return nil
}

func (t *Trial) askOne(ctx context.Context, q dataset.Question) (answered, error) {
	a := answered{Question: q, replies: map[string]reply{}}
	hits, err := t.Corpus.Search(ctx, q.Text, wiki.SearchOptions{K: passagesShown})
	if err != nil {
		return a, err
	}
	var passages strings.Builder
	for _, hit := range hits {
		source, _, err := t.Corpus.Text(hit.Source)
		if err != nil {
			return a, err
		}
		fmt.Fprintf(&passages, "# %s\n%s\n\n", source.Title, hit.Quote)
	}
	a.figureAtHand, _ = score.FiguresExact(passages.String(), q.Answers)
	if a.replies[GateOff], err = t.ungated(ctx, passages.String(), q.Text); isFatal(err) {
		return a, err
	}
	if !t.tooLong.Load() {
		if a.replies[WholeCorpus], err = t.ungated(ctx, t.whole, q.Text); isFatal(err) {
			return a, err
		} else if errors.Is(err, llm.ErrPromptTooLong) {
			t.tooLong.Store(true)
		}
	}
	for _, arm := range t.Plan.Arms {
		if a.replies[string(arm)], err = t.gated(ctx, arm, q.Text); err != nil {
			return a, err
		}
	}
	shortened := map[string]string{"": ""} // arms that wrote the same get the same score
	for arm, r := range a.replies {
		short, known := shortened[r.text]
		if !known {
			if short, err = shorten(ctx, t.Client, q.Text, r.text); isFatal(err) {
				return a, err
			} else if err != nil {
				short, r.failed = r.text, true
			}
		}
		shortened[r.text], r.short = short, short
		a.replies[arm] = r
	}
	return a, nil
}

// isFatal tells what ends the run from what only spoils one reply.
func isFatal(err error) bool {
	return err != nil && !llm.TrySmaller(err) && !errors.Is(err, llm.ErrUnavailable)
}

// ungated has the model answer from a text, and checks nothing.
// The text comes first, so that a server can reuse its work on a whole corpus.
func (t *Trial) ungated(ctx context.Context, passages, question string) (reply, error) {
	text, usage, err := ask(ctx, t.Client, "bench_answer", answerPrompt, fmt.Sprintf("Passages:\n%s\n\nQuestion: %s", passages, question))
	return reply{text: strings.TrimSpace(text), usage: usage, wrong: score.Stray(text, passages+"\n"+question), failed: err != nil}, err
}

func (t *Trial) gated(ctx context.Context, arm wiki.Mode, question string) (reply, error) {
	answer, err := t.Corpus.Query(ctx, question, wiki.QueryOptions{Mode: arm})
	if err != nil {
		return reply{}, err
	}
	r := reply{usage: llm.Usage(answer.Usage), refused: len(answer.Refused)}
	if answer.Answered {
		r.text = answer.Text
	}
	for _, sentence := range answer.Sentences {
		r.wrong = append(r.wrong, score.Stray(sentence.Text, citedText(sentence.Citations)+"\n"+question)...)
	}
	return r, nil
}

const (
	answerPrompt = `Answer the question from the passages, in one to three sentences, with the figures that matter. ` +
		`If the passages do not say, leave the answer empty. Reply in JSON: {"answer": "..."}`
	shortenPrompt = `You are given a question and someone's reply to it. Give the answer that the reply gives, in as few words as will do: ` +
		`a name, a figure, a phrase, or yes or no. Add nothing that the reply does not say. Reply in JSON: {"answer": "..."}`
	replyTokens = 300
)

var answerSchema = json.RawMessage(`{"type":"object","properties":{"answer":{"type":"string"}},"required":["answer"],"additionalProperties":false}`)

func ask(ctx context.Context, client *llm.Client, name, system, user string) (string, llm.Usage, error) {
	var reply struct {
		Answer string `json:"answer"`
	}
	usage, err := client.JSON(ctx, llm.Request{System: system, User: user, SchemaName: name, Schema: answerSchema, MaxTokens: replyTokens}, &reply)
	return reply.Answer, usage, err
}

// shorten turns prose into the few words that exact match and F1 compare.
func shorten(ctx context.Context, client *llm.Client, question, reply string) (string, error) {
	short, _, err := ask(ctx, client, "bench_short", shortenPrompt, fmt.Sprintf("Question: %s\n\nReply: %s", question, reply))
	return short, err
}
