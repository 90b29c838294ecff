package llmtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"

	openai "github.com/sashabaranov/go-openai"

	"github.com/ibid-wiki/ibid/internal/llm"
)

// Reply is what the server sends: a chat completion or, if Status is set, Body as it stands.
type Reply struct {
	Content      string
	FinishReason string // "stop" if empty
	PromptTokens int    // estimated from the prompt if 0
	NoUsage      bool

	Status int
	Header http.Header
	Body   string

	hang, disconnect, unstreamed, breaks bool
	pauseBefore                          string
	resume                               <-chan struct{}
}

// Always answers every call alike.
func Always(reply Reply) Handler { return func(Request) Reply { return reply } }

// Text is a reply in the model's own words.
func Text(content string) Reply { return Reply{Content: content} }

// JSON is a reply that holds v.
func JSON(v any) Reply { return Text(marshal(v)) }

// Empty is a reply with no text.
func Empty() Reply { return Text("") }

// Fenced puts a reply in a code fence, between pleasantries.
func Fenced(r Reply) Reply {
	r.Content = "Here you are:\n```json\n" + r.Content + "\n```\nAnything else?"
	return r
}

// Thinking puts thoughts, with JSON of their own, before a reply.
func Thinking(r Reply) Reply {
	r.Content = `<think>[1] Perhaps {"draft": true}, or {</think>` + "\n" + r.Content
	return r
}

// CutOff ends a reply halfway, at the token limit.
func CutOff(r Reply) Reply {
	r.Content, r.FinishReason = r.Content[:len(r.Content)/2], "length"
	return r
}

// Raw is any response at all.
func Raw(status int, body string) Reply { return Reply{Status: status, Body: body} }

// Error is an error in OpenAI's shape. It asks for no pause before a retry, so
// that a client with a real clock does not slow a test.
func Error(status int, code, message string) Reply {
	r := Raw(status, marshal(openai.ErrorResponse{Error: &openai.APIError{Code: code, Message: message}}))
	r.Header = http.Header{"Retry-After": {"0"}}
	return r
}

// RateLimited is a 429 that asks for a pause.
func RateLimited(seconds int) Reply {
	r := Error(http.StatusTooManyRequests, "rate_limit_exceeded", "Rate limit reached.")
	r.Header.Set("Retry-After", strconv.Itoa(seconds))
	return r
}

// ServerError is a 500.
func ServerError() Reply {
	return Error(http.StatusInternalServerError, "server_error", "Something went wrong.")
}

// ErrorWithStatusOK is a gateway's failure after it has already sent status 200.
func ErrorWithStatusOK() Reply { return Error(http.StatusOK, "", "The upstream provider failed.") }

// WrongKey is a 401 that echoes the key.
func WrongKey(key string) Reply {
	return Error(http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: "+key)
}

// UnknownModel is a 404 for the model.
func UnknownModel() Reply {
	return Error(http.StatusNotFound, "model_not_found", "The model does not exist.")
}

// OutOfQuota is the 429 that no wait cures.
func OutOfQuota() Reply {
	return Error(http.StatusTooManyRequests, "insufficient_quota", "You exceeded your current quota.")
}

// PromptTooLong refuses the prompt's length.
func PromptTooLong() Reply {
	return Error(http.StatusBadRequest, "context_length_exceeded", "The request exceeds the available context size.")
}

// FormatRefused refuses the request's response_format.
func FormatRefused() Reply {
	return Error(http.StatusBadRequest, "invalid_request_error", "This response_format type is unavailable.")
}

// Redirect sends the call elsewhere.
func Redirect(url string) Reply {
	return Reply{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {url}}}
}

// Hang sends nothing until the client gives up.
func Hang() Reply { return Reply{hang: true} }

// Disconnect drops the connection.
func Disconnect() Reply { return Reply{disconnect: true} }

// WithoutSchemas is a server that refuses json_schema, and otherwise answers as next does.
func WithoutSchemas(next Handler) Handler {
	return func(r Request) Reply {
		if r.Format == "json_schema" {
			return FormatRefused()
		}
		return next(r)
	}
}

// WithContext is a server that refuses a call whose prompt and reply limit exceed tokens.
func WithContext(tokens int, next Handler) Handler {
	return func(r Request) Reply {
		if llm.EstimateTokens(r.Prompt())+r.MaxTokens > tokens {
			return PromptTooLong()
		}
		return next(r)
	}
}

// WithSilentContext is a server that, like Ollama, shows only in its usage that
// it read no more than tokens of the prompt.
func WithSilentContext(tokens int, next Handler) Handler {
	return func(r Request) Reply {
		reply := next(r)
		reply.PromptTokens = min(tokens, llm.EstimateTokens(r.Prompt()))
		return reply
	}
}

func completion(req Request, r Reply) string {
	wire := struct {
		Choices []openai.ChatCompletionChoice `json:"choices"`
		Usage   *openai.Usage                 `json:"usage,omitempty"`
	}{Choices: []openai.ChatCompletionChoice{{
		Message:      openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant, Content: r.Content},
		FinishReason: openai.FinishReason(cmp.Or(r.FinishReason, "stop")),
	}}, Usage: usage(req, r)}
	return marshal(wire)
}

func usage(req Request, r Reply) *openai.Usage {
	if r.NoUsage {
		return nil
	}
	return &openai.Usage{PromptTokens: cmp.Or(r.PromptTokens, llm.EstimateTokens(req.Prompt())), CompletionTokens: llm.EstimateTokens(r.Content)}
}

func marshal(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic("llmtest: " + err.Error())
	}
	return string(text)
}
