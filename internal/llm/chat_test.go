package llm_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

const key = "Zq81-private-4471"

type terms struct {
	Days int    `json:"days"`
	Note string `json:"note,omitempty"`
}

var (
	question = llm.Request{
		System: "Read the terms.", User: "Invoices are due net 30.", MaxTokens: 50,
		SchemaName: "terms", Schema: json.RawMessage(`{"type": "object", "required": ["days"]}`),
	}
	net30 = llmtest.JSON(terms{Days: 30})
)

// rig is a client with a key, its server, and what the client did besides calling it.
type rig struct {
	*llmtest.Server
	client   *llm.Client
	pauses   []time.Duration
	warnings []string
}

func newRig(t *testing.T, model string, chat llmtest.Handler) *rig {
	r := &rig{Server: llmtest.New(t, chat)}
	r.client = llm.New(resolve(t, model, r.Env, ""), llm.Options{
		Warn:  func(line string) { r.warnings = append(r.warnings, line) },
		Sleep: func(_ context.Context, d time.Duration) error { r.pauses = append(r.pauses, d); return nil },
	})
	return r
}

func resolve(t *testing.T, model string, env func(string) string, workspaceURL string) llm.Endpoint {
	t.Helper()
	e, err := llm.Resolve(model, func(name string) string {
		if name == "OPENAI_API_KEY" {
			return key
		}
		return env(name)
	}, workspaceURL)
	if err != nil || !e.Local() {
		t.Fatalf("resolved %s: %v", e, err)
	}
	return e
}

func ask(t *testing.T, c *llm.Client) llm.Usage {
	t.Helper()
	got := terms{Note: "stale"}
	usage, err := c.JSON(t.Context(), question, &got)
	if err != nil || got != (terms{Days: 30}) {
		t.Errorf("got %+v, %v", got, err)
	}
	return usage
}

func TestRequestOnTheWire(t *testing.T) {
	for _, c := range []struct{ model, has, lacks string }{
		{"m", `{"temperature":0,`, "max_completion_tokens"},
		{"m", `"max_tokens":50`, "Reply with"},
		{"m", `"name":"terms","schema":{"type":"object","required":["days"]},"strict":true`, "json_object"},
		{"o3-mini", `"max_completion_tokens":4146`, "max_tokens"},
		{"openai:gpt-5", `"model":"gpt-5"`, "temperature"},
	} {
		r := newRig(t, c.model, llmtest.Always(net30))
		ask(t, r.client)
		if body := string(r.Requests()[0].Body); !strings.Contains(body, c.has) || strings.Contains(body, c.lacks) {
			t.Errorf("%+v: sent %s", c, body)
		}
	}
}

func TestAdaptsAndRemembers(t *testing.T) {
	refusing := func(part, message string) llmtest.Handler {
		return func(r llmtest.Request) llmtest.Reply {
			if strings.Contains(string(r.Body), part) {
				return llmtest.Error(400, "", message)
			}
			return net30
		}
	}
	for name, c := range map[string]struct {
		server llmtest.Handler
		first  int // requests that the first call takes
		sends  string
	}{
		"no json_schema":  {llmtest.WithoutSchemas(llmtest.Always(net30)), 2, `one json object and nothing else. It must fit this schema: {\"type\"`},
		"no reason given": {refusing("json_schema", "Bad request"), 2, `"type":"json_object"`},
		"no format":       {refusing("response_format", "Unknown field response_format"), 3, "one json object"},
		"not strict":      {refusing(`"strict":true`, "Invalid schema: 'additionalProperties' must be false"), 2, `"strict":false`},
		"no max_tokens":   {refusing("max_tokens", "Unsupported parameter: use 'max_completion_tokens'"), 2, `"max_completion_tokens":50`},
		"no temperature":  {refusing("temperature", "'temperature' does not support 0"), 2, "json_schema"},
		"no system role":  {refusing(`"system"`, "System role not supported"), 2, `Read the terms.\n\nInvoices`},
		"schema ignored": {func(r llmtest.Request) llmtest.Reply {
			if !strings.Contains(r.System, `"days"`) {
				return llmtest.Text(`{"period": 30}`)
			}
			return net30
		}, 2, "must fit this schema"},
		"thinks past the limit": {func(r llmtest.Request) llmtest.Reply {
			if r.MaxTokens < 1000 {
				return llmtest.CutOff(llmtest.Thinking(net30))
			}
			return llmtest.Thinking(net30)
		}, 2, `"max_tokens":4146`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "m", c.server)
			ask(t, r.client)
			ask(t, r.client)
			sent := r.Requests()
			if last := string(sent[len(sent)-1].Body); len(sent) != c.first+1 || !strings.Contains(last, c.sends) || len(r.warnings) > 1 {
				t.Errorf("%d requests, the last %s; warnings %q", len(sent), last, r.warnings)
			}
		})
	}
}

func TestOneBadCallTeachesNothing(t *testing.T) {
	bad := llmtest.Error(400, "", "Bad request")
	for name, replies := range map[string][]llmtest.Reply{
		"refused": {bad, bad, bad},
		"empty":   {llmtest.Empty(), llmtest.Empty()},
	} {
		r := newRig(t, "m", llmtest.Always(net30))
		r.Queue(replies...)
		if _, err := r.client.JSON(t.Context(), question, new(terms)); !errors.Is(err, llm.ErrBadReply) {
			t.Fatalf("%s: %v", name, err)
		}
		ask(t, r.client)
		if sent := r.Requests(); !slices.Equal(sent[0].Body, sent[len(sent)-1].Body) {
			t.Errorf("%s: the request became %s", name, sent[len(sent)-1].Body)
		}
	}
}

func TestUsage(t *testing.T) {
	r := newRig(t, "m", llmtest.Always(llmtest.Reply{Content: net30.Content, NoUsage: true}))
	r.Queue(
		llmtest.ServerError(),
		llmtest.Raw(200, `{"choices":[],"usage":{"prompt_tokens":20,"completion_tokens":1}}`),
		llmtest.Raw(200, `{"choices":[{"message":{"content":"{\"days\":30}"}}],"usage":{"prompt_tokens":40,"completion_tokens":6}}`),
	)
	if got := ask(t, r.client); got != (llm.Usage{Calls: 2, PromptTokens: 60, CompletionTokens: 7}) {
		t.Errorf("reported: %+v", got)
	}
	if got := ask(t, r.client); got.Calls != 1 || got.PromptTokens < 10 || got.CompletionTokens != llm.EstimateTokens(net30.Content) {
		t.Errorf("estimated: %+v", got)
	}
}

func TestPromptCutInSilence(t *testing.T) {
	r := newRig(t, "ollama:m", llmtest.WithSilentContext(4096, llmtest.Always(net30)))
	long := question
	long.User = strings.Repeat("Invoices are due net 30. ", 600)
	var got terms
	usage, err := r.client.JSON(t.Context(), long, &got)
	if !errors.Is(err, llm.ErrPromptTooLong) || !strings.Contains(err.Error(), "OLLAMA_CONTEXT_LENGTH") || got.Days != 0 || usage.Calls != 1 {
		t.Errorf("got %+v, %+v, %v", got, usage, err)
	}
	ask(t, r.client)
}

func TestCallersMistakesSendNothing(t *testing.T) {
	r := newRig(t, "m", nil)
	_, notPointer := r.client.JSON(t.Context(), question, terms{})
	_, badSchema := r.client.JSON(t.Context(), llm.Request{Schema: json.RawMessage("{")}, new(terms))
	_, noKey := llm.New(llm.NeedingKey(r.Endpoint()), llm.Options{}).JSON(t.Context(), question, new(terms))
	for _, err := range []error{notPointer, badSchema, noKey} {
		if !errors.Is(err, llm.ErrFatal) || len(r.Requests()) > 0 {
			t.Errorf("got %v after %d requests", err, len(r.Requests()))
		}
	}
}
