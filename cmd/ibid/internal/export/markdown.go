package export

import (
	"context"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web/view"
	"github.com/ibid-wiki/ibid/internal/display"
)

// frontmatter is what the Open Knowledge Format reads of a page. Keys and tags that a reader added are not exported.
type frontmatter struct {
	Version     string   `yaml:"okf_version,omitempty"`
	Type        string   `yaml:"type,omitempty"`
	Title       string   `yaml:"title,omitempty"`
	Description string   `yaml:"description,omitempty"`
	Sources     []source `yaml:"sources,omitempty"`
}

type source struct {
	ID       string `yaml:"id,omitempty"`
	Resource string `yaml:"resource"`
}

// sourcesOf returns an entry for each footnote of a page that leads into raw/, and for each other file there that it links to.
func sourcesOf(path string, document *view.Document) (sources []source) {
	up, listed := strings.Repeat("../", strings.Count(path, "/")), map[string]bool{}
	for _, note := range document.Footnotes {
		sources, listed[note.Source] = append(sources, source{note.Label, up + note.Source}), true
	}
	for _, place := range document.Places {
		if !listed[place.Source] {
			sources, listed[place.Source] = append(sources, source{Resource: up + place.Source}), true
		}
	}
	return sources
}

// writeMarkdown writes a page as a file of an Open Knowledge Format bundle.
func (e *exporter) writeMarkdown(p *page) error {
	front := frontmatter{Type: p.Type, Title: p.Title, Description: p.Description, Sources: p.sources}
	if p.Path == view.IndexPath {
		front = frontmatter{Version: "0.2"}
	} else if view.IsIndex(p.Path) {
		front.Type = "index"
	}
	data, err := yaml.Marshal(front)
	if err != nil {
		return err
	}
	return e.out.writeText(p.Path, "---\n"+string(data)+"---\n"+view.Body(p.Markdown))
}

// writeLLMs writes llms.txt, as llmstxt.org describes it, and the markdown that it lists.
func (e *exporter) writeLLMs(ctx context.Context) error {
	err := e.each(ctx, "writing markdown", len(e.pages), func(i int) error { return e.writeMarkdown(e.pages[i]) })
	if err != nil {
		return err
	}
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n> A wiki of %s, made by ibid. Each footnote is an exact quote from a source, with its place there.\n", inert(e.Title), display.Count(e.report.Pages, "page"))
	if e.Claims {
		b.WriteString("\n[claims.jsonl](claims.jsonl) holds every claim, shown on a page or not, with its citations.\n")
	}
	for _, section := range [][2]string{
		{"topic", "Topics"}, {"entity", "Entities"}, {"concept", "Concepts"}, {"answer", "Saved answers"}, {"source", "Sources"},
		{"section", "Optional"}, // the heading that tells a reader what it may skip
	} {
		heading := "\n## " + section[1] + "\n\n"
		for _, p := range e.pages {
			if p.Type == section[0] || section[0] == "topic" && strings.HasPrefix(p.Path, "wiki/topics/") {
				entry := fmt.Sprintf("- [%s](%s): %s", inert(p.Title), view.Escape(p.Path), inert(p.Description))
				b.WriteString(heading + strings.TrimSuffix(entry, ": ") + "\n")
				heading = ""
			}
		}
	}
	return e.out.writeText("llms.txt", b.String())
}

// inert writes text as one line of markdown that opens no link or tag.
func inert(text string) string {
	return markdownEscapes.Replace(strings.Join(strings.Fields(text), " "))
}

var markdownEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", "&lt;", "`", "\\`", "*", `\*`)
