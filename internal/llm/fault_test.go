package llm_test

import (
	"errors"
	"strings"
	"testing"
	"unicode"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

func TestRecovers(t *testing.T) {
	for name, c := range map[string]struct {
		first    llmtest.Reply
		requests int
	}{
		"fenced":            {llmtest.Fenced(net30), 1},
		"thinking":          {llmtest.Thinking(llmtest.Fenced(net30)), 1},
		"whole at limit":    {llmtest.Reply{Content: net30.Content + "\n\n\n", FinishReason: "length"}, 1},
		"content in parts":  {llmtest.Raw(200, `{"choices":[{"message":{"content":[{"type":"text","text":"{\"days\":30}"}]}}]}`), 1},
		"null error":        {llmtest.Raw(200, `{"error":null,"choices":[{"message":{"content":"{\"days\":30}"}}]}`), 1},
		"empty":             {llmtest.Empty(), 2},
		"prose":             {llmtest.Text("Thirty days."), 2},
		"429":               {llmtest.RateLimited(3), 2},
		"500":               {llmtest.ServerError(), 2},
		"loading":           {llmtest.Error(503, "", "Loading model"), 2},
		"proxy page":        {llmtest.Raw(502, "<html>Bad gateway</html>"), 2},
		"200 with an error": {llmtest.ErrorWithStatusOK(), 2},
		"200, blank":        {llmtest.Raw(200, "\n\n"), 2},
		"200, half a body":  {llmtest.Raw(200, `{"choices":[{"mess`), 2},
		"disconnect":        {llmtest.Disconnect(), 2},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "m", llmtest.Always(net30))
			r.Queue(c.first)
			ask(t, r.client)
			ask(t, r.client)
			sent := r.Requests()
			if len(sent) != c.requests+1 || sent[len(sent)-1].Format != "json_schema" {
				t.Errorf("%d requests, the last with format %q", len(sent), sent[len(sent)-1].Format)
			}
		})
	}
}

func TestExplains(t *testing.T) {
	raw := llmtest.Raw
	for name, c := range map[string]struct {
		reply    llmtest.Reply
		kind     error
		requests int
		says     string
	}{
		"wrong key":         {llmtest.WrongKey(key), llm.ErrFatal, 1, "provided: [key]); check OPENAI_API_KEY"},
		"masked key":        {llmtest.WrongKey("Zq81*****4471"), llm.ErrFatal, 1, "provided: [key])"},
		"wrong key as 400":  {raw(400, `[{"error":{"code":400,"message":"API key not valid."}}]`), llm.ErrFatal, 1, "OPENAI_API_KEY"},
		"wrong key as 200":  {raw(200, `{"error":{"code":401,"message":"Who are you?"}}`), llm.ErrFatal, 1, "OPENAI_API_KEY"},
		"unknown model":     {llmtest.UnknownModel(), llm.ErrFatal, 1, `does not serve the model "m"`},
		"unknown as 400":    {raw(400, `{"error":{"message":"Model Not Exist"}}`), llm.ErrFatal, 1, "model's name"},
		"error as a string": {raw(404, `{"error":"model 'm' not found"}`), llm.ErrFatal, 1, "model 'm' not found"},
		"no quota":          {llmtest.OutOfQuota(), llm.ErrFatal, 1, "add credit"},
		"no balance":        {raw(402, ""), llm.ErrFatal, 1, "(HTTP 402)"},
		"wrong path":        {raw(404, "404 page not found"), llm.ErrFatal, 1, "ends in /v1"},
		"a web site":        {raw(200, "<html>Welcome</html>"), llm.ErrFatal, 1, "ends in /v1"},
		"another API":       {raw(200, `{"choices":7}`), llm.ErrFatal, 1, "OpenAI-compatible"},
		"a long pause":      {llmtest.RateLimited(3600), llm.ErrFatal, 1, "1h0m0s"},
		"throttled":         {llmtest.RateLimited(1), llm.ErrUnavailable, 8, "fewer calls"},
		"failing":           {llmtest.Error(500, "", "a\n\x1b[2Jb "+key+strings.Repeat(" c", 999)), llm.ErrUnavailable, 5, "a [2Jb [key] c"},
		"200 with an error": {llmtest.ErrorWithStatusOK(), llm.ErrUnavailable, 5, "upstream"},
		"too long":          {llmtest.PromptTooLong(), llm.ErrPromptTooLong, 1, "less text"},
		"too long, flat":    {raw(400, `{"object":"error","message":"This model's maximum context length is 4096"}`), llm.ErrPromptTooLong, 1, "4096"},
		"too long as 429":   {llmtest.Error(429, "rate_limit_exceeded", "Request too large for m"), llm.ErrPromptTooLong, 1, "less text"},
		"413":               {raw(413, "<html>"), llm.ErrPromptTooLong, 1, "HTTP 413"},
		"cut off":           {llmtest.CutOff(llmtest.Text(`{"days":30,"note":"and so on and so on"}`)), llm.ErrCutOff, 1, "cut off"},
		"cut off, thinking": {llmtest.CutOff(llmtest.Thinking(net30)), llm.ErrCutOff, 2, "cut off"},
		"empty":             {llmtest.Empty(), llm.ErrBadReply, 2, "it is empty"},
		"wrong type":        {llmtest.Text(`{"note":"x","days":"thirty"}`), llm.ErrBadReply, 2, "stronger model"},
		"declined":          {llmtest.Reply{FinishReason: "content_filter"}, llm.ErrBadReply, 1, "declined"},
		"filtered":          {llmtest.Error(400, "content_filter", "Blocked"), llm.ErrBadReply, 1, "Blocked"},
		"garbled":           {llmtest.Error(500, "", "Failed to parse input at pos 0"), llm.ErrBadReply, 1, "less text"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "m", llmtest.Always(c.reply))
			var got terms
			_, err := r.client.JSON(t.Context(), question, &got)
			if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.says) || len(r.Requests()) != c.requests || got != (terms{}) {
				t.Fatalf("stored %+v after %d requests: %v", got, len(r.Requests()), err)
			}
			if stop := c.kind == llm.ErrFatal; errors.Is(err, llm.ErrFatal) != stop || (stop && llm.TrySmaller(err)) { //nolint:errorlint // the table holds sentinels
				t.Errorf("the caller is misadvised by: %v", err)
			}
			for _, line := range append(r.warnings, err.Error()) {
				if strings.Contains(line, key[:4]) || strings.ContainsFunc(line, unicode.IsControl) || len(line) > 400 || !strings.Contains(line, "; ") {
					t.Errorf("unfit to print: %q", line)
				}
			}
			t.Log(err)
		})
	}
}

func TestFailuresInARowBecomeFatal(t *testing.T) {
	for _, bad := range []llmtest.Reply{llmtest.ServerError(), llmtest.Error(400, "", "No")} {
		r := newRig(t, "m", llmtest.Always(bad))
		for range 2 { // a call that works starts the count again
			for call := 1; call <= 3; call++ {
				if _, err := r.client.JSON(t.Context(), question, new(terms)); err == nil || errors.Is(err, llm.ErrFatal) != (call == 3) {
					t.Errorf("call %d: %v", call, err)
				}
			}
			r.Queue(net30)
			ask(t, r.client)
		}
	}
}
