package lab

import "github.com/ibid-wiki/ibid/wiki"

// Tokens is the prompt and completion tokens together.
func Tokens(u wiki.Usage) int { return u.PromptTokens + u.CompletionTokens }

// AddUsage adds more to total.
func AddUsage(total *wiki.Usage, more wiki.Usage) {
	total.Calls += more.Calls
	total.PromptTokens += more.PromptTokens
	total.CompletionTokens += more.CompletionTokens
}
