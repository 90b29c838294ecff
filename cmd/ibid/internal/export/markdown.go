package export

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ibid-wiki/ibid/cmd/ibid/internal/web/view"
)

// frontmatter is what the Open Knowledge Format reads of a page. A reader's own keys and tags stay at home.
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
