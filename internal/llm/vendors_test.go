package llm_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

// thinker spends so many tokens of the limit on thoughts. shape is its response,
// given the content, the reason for finishing, the thoughts, and the tokens with and without them.
func thinker(tokens int, shape func(content, finish, thoughts string, all, visible int) string) llmtest.Handler {
	return func(r llmtest.Request) llmtest.Reply {
		if r.MaxTokens < tokens+6 {
			return llmtest.Raw(200, shape(`{"da`, "length", strings.Repeat("hmm, ", r.MaxTokens*2/3), r.MaxTokens, 2))
		}
		return llmtest.Raw(200, shape(net30.Content, "stop", strings.Repeat("hmm, ", tokens*2/3), tokens+6, 6))
	}
}

func likeGemini(content, finish, _ string, all, visible int) string {
	return fmt.Sprintf(`{"choices":[{"message":{"content":%q},"finish_reason":%q}],"usage":{"prompt_tokens":20,"completion_tokens":%d,"total_tokens":%d}}`,
		content, finish, visible, 20+all)
}

func likeOllama(content, finish, thoughts string, all, _ int) string {
	return fmt.Sprintf(`{"choices":[{"message":{"content":%q,"reasoning":%q},"finish_reason":%q}],"usage":{"prompt_tokens":20,"completion_tokens":%d,"total_tokens":%d}}`,
		content, thoughts, finish, all, 20+all)
}

func TestThinkingGetsRoomAndIsCounted(t *testing.T) {
	for name, c := range map[string]struct {
		server       llmtest.Handler
		calls, spent int
	}{
		"Gemini":         {thinker(900, likeGemini), 2, 906},
		"Gemini, longer": {thinker(9000, likeGemini), 3, 9006},
		"Ollama":         {thinker(900, likeOllama), 2, 906},
		"Ollama, longer": {thinker(9000, likeOllama), 3, 9006},
	} {
		r := newRig(t, "m", c.server)
		if first, next := ask(t, r.client), ask(t, r.client); first.Calls != c.calls || next != (llm.Usage{Calls: 1, PromptTokens: 20, CompletionTokens: c.spent}) {
			t.Errorf("%s: spent %+v, then %+v", name, first, next)
		}
	}
}

func TestThoughtsLeftOutOfTheCount(t *testing.T) {
	thoughts := strings.Repeat("Let me see. ", 100)
	r := newRig(t, "m", llmtest.Always(llmtest.Raw(200, likeOllama(net30.Content, "stop", thoughts, 6, 6))))
	if got := ask(t, r.client); got.CompletionTokens < llm.EstimateTokens(thoughts) {
		t.Errorf("spent %+v", got)
	}
}

func TestNoRetryBeyondWhatIsAfforded(t *testing.T) {
	r, spent, thrifty := newRig(t, "m", thinker(900, likeGemini)), errors.New("spent"), question
	thrifty.Afford = func(tokens int) error {
		if tokens > 500 {
			return spent
		}
		return nil
	}
	if usage, err := r.client.JSON(t.Context(), thrifty, new(terms)); !errors.Is(err, spent) || usage.Tokens() != 70 {
		t.Errorf("spent %+v: %v", usage, err)
	}
}

func TestGeminiQuotas(t *testing.T) {
	exhausted := func(quota string) llmtest.Reply {
		return llmtest.Raw(429, `[{"error":{"code":429,"message":"You exceeded your current quota, please check your plan and billing details.","status":"RESOURCE_EXHAUSTED","details":[
			{"@type":"type.googleapis.com/google.rpc.QuotaFailure","violations":[{"quotaId":"GenerateRequests`+quota+`PerProjectPerModel-FreeTier"}]},
			{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"37s"}]}}]`)
	}
	r := newRig(t, "m", llmtest.Always(exhausted("PerDay")))
	r.Queue(exhausted("PerMinute"), net30)
	if ask(t, r.client); !slices.Equal(r.pauses, []time.Duration{38 * time.Second}) {
		t.Errorf("paused %v", r.pauses)
	}
	if _, err := r.client.JSON(t.Context(), question, new(terms)); !errors.Is(err, llm.ErrFatal) || !strings.Contains(err.Error(), "tomorrow") || len(r.pauses) != 2 {
		t.Errorf("after %v: %v", r.pauses, err)
	}
}

func TestAnthropicKeepsTheSchemaLessItsBounds(t *testing.T) {
	r := newRig(t, "m", func(r llmtest.Request) llmtest.Reply {
		switch {
		case r.Format == "json_object":
			return llmtest.Error(400, "invalid_request_error", "response_format.type: Input should be 'json_schema'")
		case strings.Contains(string(r.Schema), "maxItems"):
			return llmtest.Error(400, "invalid_request_error", "output_format.schema: For 'array' type, property 'maxItems' is not supported")
		}
		return net30
	})
	bounded := question
	bounded.Schema = json.RawMessage(`{"properties":{"maximum":{"minItems":1,"maxItems":3,"type":"array"},"days":{"type":"integer","minimum":-1,"maximum":9.5}}}`)
	for _, request := range []llm.Request{bounded, bounded, {User: "When?"}} {
		if _, err := r.client.JSON(t.Context(), request, new(terms)); err != nil {
			t.Fatal(err)
		}
	}
	sent := r.Requests()
	if len(sent) != 5 || string(sent[2].Schema) != `{"properties":{"maximum":{"type":"array"},"days":{"type":"integer"}}}` || sent[4].Format != "" {
		t.Errorf("%d requests, the third with %s", len(sent), sent[2].Schema)
	}
}

func TestAzure(t *testing.T) {
	s := llmtest.New(t, nil)
	s.Intercept(func(r llmtest.Request) (llmtest.Reply, bool) {
		switch {
		case r.Query != "api-version=2024-10-21":
			return llmtest.Error(404, "404", "Resource not found"), true
		case r.Header.Get("Api-Key") != key:
			return llmtest.WrongKey(""), true
		case r.Path != "/openai/deployments/mine/chat/completions":
			return llmtest.Error(404, "DeploymentNotFound", "The API deployment for this resource does not exist."), true
		}
		return net30, true
	})
	for address, advice := range map[string]string{
		"/openai/deployments/mine/chat/completions?api-version=2024-10-21": "",
		"/openai/deployments/mine?api-version=2024-10-21":                  "",
		"/openai/responses?api-version=2024-10-21":                         "",
		"/?api-version=2024-10-21":                                         "",
		"/openai/deployments/gpt-4o?api-version=2024-10-21":                "the name of your deployment",
		"/openai/deployments/mine?api-version=2024-07-18":                  s.Host + "/openai/v1",
	} {
		env := func(name string) string {
			return map[string]string{"OPENAI_BASE_URL": "http://" + s.Host + address}[name]
		}
		_, err := llm.New(resolve(t, "mine", env, ""), llm.Options{}).JSON(t.Context(), question, new(terms))
		if (err == nil) != (advice == "") || err != nil && !strings.Contains(err.Error(), advice) {
			t.Errorf("%s: %v", address, err)
		}
	}
}
