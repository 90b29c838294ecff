package llm

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

const secretKey = "Zq81-private-4471"

type environment map[string]string

func (e environment) get(name string) string {
	if value, ok := e[name]; ok || name != "OPENAI_API_KEY" {
		return value
	}
	return secretKey
}

func TestResolve(t *testing.T) {
	base := func(url string) environment { return environment{"OPENAI_BASE_URL": url} }
	ollama := func(host string) environment { return environment{"OLLAMA_HOST": host} }
	for _, c := range []struct {
		name       string
		env        environment
		workspace  string
		model, url string
		key, local bool
	}{
		{"openai:m", nil, "", "m", openAIBaseURL, true, false},
		{"openai:ft:m:org", nil, openAIBaseURL + "/", "ft:m:org", openAIBaseURL, true, false},
		{"openai:m", nil, "https://clone.test/v1", "m", "https://clone.test/v1", false, false},
		{"openai:m", nil, "http://api.openai.com/v1", "m", "http://api.openai.com/v1", false, false},
		{"m", nil, "http://localhost:1/v1", "m", "http://localhost:1/v1", false, true},
		{"m", base("https://mine.test/v1/"), "https://clone.test/v1", "m", "https://mine.test/v1", true, false},
		{"qwen:7b", base(" http://[::1]:1/v1/chat/completions\n"), "", "qwen:7b", "http://[::1]:1/v1", true, true},
		{"m", base("http://localhost.mine.test"), "", "m", "http://localhost.mine.test", true, false},
		{"ollama:qwen:7b", base("https://mine.test"), "https://clone.test", "qwen:7b", "http://127.0.0.1:11434/v1", false, true},
		{"ollama:m", ollama("0.0.0.0"), "", "m", "http://127.0.0.1:11434/v1", false, true},
		{"ollama:m", ollama(":99"), "", "m", "http://127.0.0.1:99/v1", false, true},
		{"ollama:m", ollama("::1"), "", "m", "http://[::1]:11434/v1", false, true},
		{"ollama:m", ollama("box.test/llm"), "", "m", "http://box.test:11434/llm/v1", false, false},
		{"ollama:m", ollama("https://box.test/v1/"), "", "m", "https://box.test/v1", false, false},
	} {
		e, err := Resolve(c.name, c.env.get, c.workspace)
		if err != nil || e.Name != c.name || e.Model != c.model || e.BaseURL != c.url || (e.secret() == secretKey) != c.key || e.Local() != c.local {
			t.Errorf("%+v: got model %q, url %q, key %q, local %v, error %v", c, e.Model, e.BaseURL, e.secret(), e.Local(), err)
		}
	}
}

func TestResolveRefuses(t *testing.T) {
	for _, c := range []struct {
		name string
		env  environment
		want string
	}{
		{"", nil, "incomplete"},
		{"ollama: ", nil, "incomplete"},
		{"gpt-4o", nil, "set OPENAI_BASE_URL"},
		{"m", environment{"OPENAI_BASE_URL": "localhost:8080"}, "not a web address"},
		{"m", environment{"OPENAI_BASE_URL": secretKey}, "not a web address"},
		{"m", environment{"OPENAI_BASE_URL": "https://me:" + secretKey + "@mine.test"}, "holds a login"},
		{"m", environment{"OPENAI_BASE_URL": "https://mine.test?key=" + secretKey}, "a query"},
		{"ollama:m", environment{"OLLAMA_HOST": "box:port"}, "OLLAMA_HOST"},
		{"openai:m", environment{"OPENAI_API_KEY": secretKey + "\nmore"}, "line break"},
	} {
		_, err := Resolve(c.name, c.env.get, "")
		if !errors.Is(err, ErrUsage) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), secretKey) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestKeyDoesNotPrint(t *testing.T) {
	e, err := Resolve("openai:m", environment{}.get, "")
	if err != nil {
		t.Fatal(err)
	}
	for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q"} {
		for _, v := range []any{e, &e, New(e, Options{})} {
			if text := fmt.Sprintf(verb, v); strings.Contains(text, secretKey) {
				t.Errorf("%s prints the key: %s", verb, text)
			}
		}
	}
}

func TestDefaultsSuitTheServer(t *testing.T) {
	for _, c := range []struct {
		e        Endpoint
		parallel int
		timeout  time.Duration
	}{
		{Endpoint{BaseURL: "http://127.0.0.1:1/v1"}, 1, localTimeout},
		{Endpoint{BaseURL: "http://192.168.1.9/v1"}, 1, localTimeout},
		{Endpoint{BaseURL: "http://box.test/v1", ollama: true}, 1, localTimeout},
		{Endpoint{BaseURL: "https://cloud.test/v1"}, 4, remoteTimeout},
	} {
		if client := New(c.e, Options{Parallel: -1}); client.Parallel() != c.parallel || client.opt.Timeout != c.timeout {
			t.Errorf("%s: %d at once, timeout %s", c.e.BaseURL, client.Parallel(), client.opt.Timeout)
		}
	}
}
