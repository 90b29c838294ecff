package llm_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

func TestWhoGetsTheKey(t *testing.T) {
	s := llmtest.New(t, llmtest.Always(llmtest.WrongKey("")))
	noEnv := func(string) string { return "" }
	for _, c := range []struct {
		endpoint       llm.Endpoint
		header, advice string
	}{
		{resolve(t, "m", s.Env, ""), "Bearer " + key, "check OPENAI_API_KEY"},
		{resolve(t, "ollama:m", s.Env, ""), "", "no key is sent to Ollama"},
		{resolve(t, "m", noEnv, s.BaseURL), "", "only ibid.toml names"},
	} {
		_, err := llm.New(c.endpoint, llm.Options{}).JSON(t.Context(), question, new(terms))
		sent := s.Requests()
		if got := sent[len(sent)-1].Header.Get("Authorization"); got != c.header || err == nil || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%s: sent %q; %v", c.advice, got, err)
		}
	}
}

func TestKeyEchoedInAReply(t *testing.T) {
	r := newRig(t, "m", llmtest.Always(llmtest.JSON(terms{Note: "uses " + key})))
	var got terms
	if _, err := r.client.JSON(t.Context(), question, &got); err != nil || got.Note != "uses [key]" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRedirects(t *testing.T) {
	r, other := newRig(t, "m", llmtest.Always(net30)), llmtest.New(t, nil)
	r.Queue(llmtest.Redirect(r.BaseURL + "/chat/completions"))
	ask(t, r.client)

	r.Queue(llmtest.Redirect(other.BaseURL + "/chat/completions"))
	_, err := r.client.JSON(t.Context(), question, new(terms))
	if !errors.Is(err, llm.ErrFatal) || !strings.Contains(err.Error(), other.Host) || len(other.Requests()) > 0 {
		t.Errorf("the other server got %d requests; %v", len(other.Requests()), err)
	}
}

func TestUnreachable(t *testing.T) {
	r := newRig(t, "ollama:m", nil)
	r.Close()
	_, err := r.client.JSON(t.Context(), question, new(terms))
	if !errors.Is(err, llm.ErrFatal) || !strings.Contains(err.Error(), "OLLAMA_HOST") || len(r.pauses) != 1 {
		t.Errorf("after %d pauses: %v", len(r.pauses), err)
	}
}

func TestPauses(t *testing.T) {
	r := newRig(t, "m", llmtest.Always(net30))
	busy := llmtest.Raw(503, "")
	r.Queue(busy, busy, busy, llmtest.RateLimited(42))
	ask(t, r.client)
	p := r.pauses
	if len(p) != 4 || p[0] <= 0 || p[1] <= p[0] || p[2] <= p[1] || p[3] != 42*time.Second || len(r.warnings) != 4 {
		t.Errorf("paused %v; warned %q", p, r.warnings)
	}
}

func TestTimeout(t *testing.T) {
	s := llmtest.New(t, llmtest.Always(llmtest.Hang()))
	retries := 0
	c := llm.New(s.Endpoint(), llm.Options{Timeout: 10 * time.Millisecond, Sleep: llmtest.NoSleep, Warn: func(string) { retries++ }})
	_, err := c.JSON(t.Context(), question, new(terms))
	if !errors.Is(err, llm.ErrUnavailable) || !strings.Contains(err.Error(), "no reply within 10ms") || retries != 1 {
		t.Errorf("after %d retries: %v", retries, err)
	}
}

func TestCancel(t *testing.T) {
	for _, during := range []string{"call", "pause"} {
		ctx, cancel := context.WithCancel(t.Context())
		s := llmtest.New(t, func(llmtest.Request) llmtest.Reply {
			if during == "pause" {
				return llmtest.RateLimited(200)
			}
			cancel()
			return llmtest.Hang()
		})
		_, err := llm.New(s.Endpoint(), llm.Options{Warn: func(string) { cancel() }}).JSON(ctx, question, new(terms))
		if !errors.Is(err, context.Canceled) || len(s.Requests()) != 1 {
			t.Errorf("during a %s: %v", during, err)
		}
		cancel()
	}
}

func TestParallelLimit(t *testing.T) {
	const limit = 3
	var inFlight, announced atomic.Int32
	var once sync.Once
	full := make(chan struct{})
	s := llmtest.New(t, func(llmtest.Request) llmtest.Reply {
		n := inFlight.Add(1)
		defer inFlight.Add(-1)
		if n > limit || announced.Load() != 1 {
			t.Errorf("%d calls in flight, after %d announcements", n, announced.Load())
		}
		if n == limit {
			once.Do(func() { close(full) })
		}
		<-full
		return net30
	})
	c := llm.New(s.Endpoint(), llm.Options{Parallel: limit, Announce: func(host string) {
		if host == s.Host {
			announced.Add(1)
		}
	}})
	var calls sync.WaitGroup
	for range 30 {
		calls.Go(func() { ask(t, c) })
	}
	calls.Wait()
}
