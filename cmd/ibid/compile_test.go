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

// compilePlan plans a page for each of two subjects that some passages name.
func compilePlan(prompt string) llmtest.Reply {
	type page struct{ Title, Type, Passages string }
	pages := []page{}
	for _, m := range compileSentence.FindAllStringSubmatch(prompt, -1) {
		for _, title := range []string{"Alder Packaging", "Kessock plant"} {
			if strings.Contains(m[2], title) {
				pages = append(pages, page{title, "entity", m[1]})
			}
		}
	}
	return llmtest.JSON(struct {
		Pages []page `json:"pages"`
	}{pages})
}

func compileModel(r llmtest.Request) llmtest.Reply {
	replacer, writes := compileModels[r.Model]
	switch {
	case r.Model == "missing":
		return llmtest.UnknownModel()
	case r.Model == "mute" && strings.Contains(r.User, "The Kessock plant opened"):
		return llmtest.Empty()
	case r.SchemaName == "plan":
		return compilePlan(r.User)
	case r.Model == "short-of-credit":
		return llmtest.OutOfQuota()
	case r.SchemaName == "repairs":
		return llmtest.Text(`{"sentences": []}`)
	}
	type section struct{ Text string }
	var lead section
	for _, m := range compileSentence.FindAllStringSubmatch(r.User, -1) {
		if writes && replacer.Replace(m[2]) != m[2] {
			lead.Text += replacer.Replace(m[2]) + "[^" + m[1] + "] "
		}
	}
	return llmtest.JSON(struct {
		Sections []section `json:"sections"`
	}{[]section{lead}})
}

func TestCompileScripts(t *testing.T) {
	server := llmtest.New(t, compileModel)
	scripts(t, "testdata/compile", func(env *testscript.Env) error {
		env.Setenv("OPENAI_BASE_URL", server.BaseURL)
		env.Setenv("OLLAMA_HOST", server.Host)
		return nil
	})
}
