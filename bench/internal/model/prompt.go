package model

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/ibid-wiki/ibid/internal/llm"
)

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

// answerUngated has the model answer from a text, and checks nothing.
// The text comes first, so that a server can reuse its work on a whole corpus.
func answerUngated(ctx context.Context, client *llm.Client, passages, question string) (string, llm.Usage, error) {
	return ask(ctx, client, "bench_answer", answerPrompt, fmt.Sprintf("Passages:\n%s\n\nQuestion: %s", passages, question))
}

// shorten turns prose into the few words that exact match and F1 compare.
func shorten(ctx context.Context, client *llm.Client, question, reply string) (string, error) {
	short, _, err := ask(ctx, client, "bench_short", shortenPrompt, fmt.Sprintf("Question: %s\n\nReply: %s", question, reply))
	return short, err
}
