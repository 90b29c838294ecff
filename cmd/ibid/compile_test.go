package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ibid-wiki/ibid/internal/llm/llmtest"
)

// compileModels gives, by a model's name, pairs of a source's words and what that model writes in their place.
var compileModels = map[string]*strings.Replacer{
	"honest": strings.NewReplacer("The liability of Alder Packaging is capped at $1,250,000", "Alder Packaging's liability is capped at $1.25 million"),
	"liar":   strings.NewReplacer("net 30", "net 75", "deduct 2% from an invoice paid within 10 days", "deduct 10% from an invoice paid within 2 days", "may be effective", "is effective"),
}

var compileSentence = regexp.MustCompile(`(?m)^\[(\d+)\] (.*)$`)

func compileModel(r llmtest.Request) llmtest.Reply {
	type statement struct{ Sentences, Text string }
	statements := []statement{}
	switch r.Model {
	case "mute":
		if strings.Contains(r.User, "] The Kessock plant opened") {
			return llmtest.Empty()
		}
	case "short-of-credit":
		if r.SchemaName != "statements" {
			return llmtest.OutOfQuota()
		}
		statements = append(statements, statement{"1", "The Kessock plant opened in 1978."})
	case "honest", "liar":
		for _, m := range compileSentence.FindAllStringSubmatch(r.User, -1) {
			if text := compileModels[r.Model].Replace(m[2]); text != m[2] {
				statements = append(statements, statement{m[1], text})
			}
		}
	default:
		return llmtest.UnknownModel()
	}
	return llmtest.JSON(map[string][]statement{"statements": statements})
}

func TestCompileScripts(t *testing.T) {
	server := llmtest.New(t, compileModel)
	scripts(t, "testdata/compile", func(env *testscript.Env) error {
		env.Setenv("OPENAI_BASE_URL", server.BaseURL)
		env.Setenv("OLLAMA_HOST", server.Host)
		return nil
	})
}
