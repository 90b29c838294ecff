package llm

import (
	"math"
	"unicode"

	"github.com/ibid-wiki/ibid/internal/text/fold"
)

// Usage is what calls to a model cost. Tokens are estimated when the server reports none.
type Usage struct {
	Calls            int `json:"calls"`
	PromptTokens     int `json:"prompt_tokens"`
	CompletionTokens int `json:"completion_tokens"`
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Calls += other.Calls
	u.PromptTokens += other.PromptTokens
	u.CompletionTokens += other.CompletionTokens
}

// Tokens is the prompt and completion tokens together.
func (u Usage) Tokens() int { return u.PromptTokens + u.CompletionTokens }

// EstimateTokens guesses how many tokens a model makes of text. Tokenizers
// differ, so leave a margin when fitting a context.
func EstimateTokens(text string) int {
	tokens, previous := 0.0, rune(0)
	for _, r := range text {
		switch {
		case unicode.IsDigit(r): // many tokenizers keep digits apart
			tokens++
		case fold.IsCJK(r):
			tokens++
		case r == previous && !unicode.IsLetter(r): // indents and rules
			tokens += 0.06
		case r == ' ' || (r <= unicode.MaxASCII && unicode.IsLetter(r)):
			tokens += 0.21
		case unicode.IsLetter(r) || unicode.IsMark(r):
			tokens += 0.45
		default:
			tokens += 0.8
		}
		previous = r
	}
	return int(math.Ceil(tokens))
}

// promptWasCut reports whether a server that counted read tokens, in a prompt
// estimated at sent, dropped part of it in silence, as Ollama does.
func promptWasCut(sent, read int, selfHosted bool) bool {
	const (
		smallestContext = 512 // a lower count leaves out cached tokens, or is made up
		slack           = 4   // tokens that the server keeps or reserves when it cuts
	)
	if read < smallestContext-slack {
		return false
	}
	if read*5 < sent*2 { // further off than any tokenizer is from the estimate
		return true
	}
	// A smaller loss shows as a count that lands on a context size.
	nearestContext := 1 << int(math.Round(math.Log2(float64(read))))
	return selfHosted && nearestContext >= 2048 && sent > read && max(read-nearestContext, nearestContext-read) <= slack
}
