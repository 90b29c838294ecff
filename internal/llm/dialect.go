package llm

import (
	"cmp"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

// One of these is added to the limit of a model that thinks before it replies,
// because servers count its thoughts against that limit.
const (
	thinkingTokens     = 4096
	longThinkingTokens = 16384
)

// A format is a way of asking for JSON, from the most binding to the least.
type format int

const (
	strictSchema format = iota
	looseSchema         // OpenAI's strict mode takes only some schemas
	jsonObject
	plainText
)

// A dialect is the form of request that a server takes. Each field only ever
// moves away from its zero value, so adapting comes to an end.
type dialect struct {
	format           format
	streaming        streaming
	schemaInPrompt   bool // the server takes a schema but ignores it
	completionTokens bool // max_completion_tokens in place of max_tokens
	noTemperature    bool
	noSystemRole     bool
	noBounds         bool // a schema may not limit lengths and numbers
	thinking         int  // tokens of room for thoughts
}

func firstDialect(model string) dialect {
	// go-openai knows OpenAI's reasoning models: it will not send them max_tokens.
	reasons := openai.NewReasoningValidator().Validate(openai.ChatCompletionRequest{Model: model, MaxTokens: 1}) != nil
	if reasons {
		return dialect{completionTokens: true, noTemperature: true, thinking: thinkingTokens}
	}
	return dialect{}
}

// roomAfter is the room for thoughts to give once a reply has been cut off.
func (d dialect) roomAfter(r reply) int {
	switch {
	case r.thinking > thinkingTokens*3/4:
		return longThinkingTokens
	case r.thinking > 0:
		return thinkingTokens
	}
	return d.thinking
}

// limit is the most tokens that the model may write, or 0 if that is left to the server.
func (d dialect) limit(req Request) int {
	if req.MaxTokens <= 0 {
		return 0
	}
	return req.MaxTokens + d.thinking
}

// bounds finds, in a compact schema, the limits on lengths and numbers, each with one comma.
// Cutting them from the text keeps the order of the properties, which servers write in.
var bounds = lazy.Regexp(`,` + bound + `|` + bound + `,?`)

const bound = `"(?:min|max)(?:Items|Length|imum)":[-\d.]+`

var (
	saysNoBounds     = lazy.Regexp(`(min|max)(items|length|imum)|too many states`)
	saysNotStrict    = lazy.Regexp(`strict|additionalproperties|'required'`)
	saysNoSystemRole = lazy.Regexp(`system (role|message|prompt|instruction)|support 'system'|developer instruction|roles must alternate`)
)

// fallBack returns the dialect to try after the server objected, if one is left.
func (d dialect) fallBack(f *fault, hasSchema, watched bool) (dialect, bool) {
	words := strings.ToLower(f.message)
	switch {
	case f.kind != refused:
		return d, false
	case !d.completionTokens && strings.Contains(words, "max_completion_tokens"):
		d.completionTokens = true
	case !d.noTemperature && strings.Contains(words, "temperature"):
		d.noTemperature = true
	case !d.noSystemRole && saysNoSystemRole().MatchString(words):
		d.noSystemRole = true
	case hasSchema && d.format <= looseSchema && !d.noBounds && saysNoBounds().MatchString(words):
		d.noBounds = true
	case hasSchema && d.format == strictSchema && saysNotStrict().MatchString(words):
		d.format = looseSchema
	case watched && d.streaming < noStream && !saysFormat().MatchString(words):
		d.streaming++
	// Not every server says what it objects to, and the format is the likeliest cause.
	case hasSchema && d.format < jsonObject:
		d.format = jsonObject
	case d.format < plainText:
		d.format = plainText
	case watched && d.streaming < noStream:
		d.streaming = noStream
	default:
		return d, false
	}
	return d, true
}

// request words req in this dialect.
func (d dialect) request(model string, req Request) openai.ChatCompletionRequest {
	out := openai.ChatCompletionRequest{Model: model}
	sendsSchema := len(req.Schema) > 0 && d.format <= looseSchema
	if schema := req.Schema; sendsSchema {
		if d.noBounds {
			schema = bounds().ReplaceAll(schema, nil)
		}
		out.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type: openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{
				Name: cmp.Or(req.SchemaName, "reply"), Schema: schema, Strict: d.format == strictSchema,
			},
		}
	} else if d.format <= jsonObject {
		out.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	}

	system, user := req.System, req.User
	if !sendsSchema || d.schemaInPrompt {
		// json_object is refused unless the prompt has the word "json".
		system = strings.TrimSpace(system + "\n\nReply with one json object and nothing else.")
		if len(req.Schema) > 0 {
			system += " It must fit this schema: " + string(req.Schema)
		}
	}
	if system != "" && d.noSystemRole {
		user = system + "\n\n" + user
	} else if system != "" {
		out.Messages = append(out.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: system})
	}
	out.Messages = append(out.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: user})

	if limit := d.limit(req); d.completionTokens {
		out.MaxCompletionTokens = limit
	} else {
		out.MaxTokens = limit //nolint:staticcheck // Ollama knows no other
	}
	return out
}

func (c *Client) knownDialect() dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.dialect
}

// learn keeps a dialect that worked, along with what other calls have learned meanwhile.
func (c *Client) learn(d dialect) {
	c.mu.Lock()
	old := c.dialect
	c.dialect = dialect{
		format:           max(old.format, d.format),
		streaming:        max(old.streaming, d.streaming),
		schemaInPrompt:   old.schemaInPrompt || d.schemaInPrompt,
		completionTokens: old.completionTokens || d.completionTokens,
		noTemperature:    old.noTemperature || d.noTemperature,
		noSystemRole:     old.noSystemRole || d.noSystemRole,
		noBounds:         old.noBounds || d.noBounds,
		thinking:         max(old.thinking, d.thinking),
	}
	c.mu.Unlock()
	if old.format < jsonObject && d.format >= jsonObject {
		c.warn("%s does not take a JSON schema; describing the reply in the prompt instead", c.endpoint.Host())
	}
}
