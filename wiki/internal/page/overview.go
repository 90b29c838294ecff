package page

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/excerpt"
)

const arrowsDrawn = 120

func planOverview(c *retrieve.Corpus) *directory.Page {
	if topics, packages := excerpt.MainTopics(c); len(topics)+len(packages) == 0 {
		return nil
	}
	return &directory.Page{Key: directory.OverviewKey, Name: "topics/overview", Type: "topic", Title: "Overview", Description: "The main topics of this wiki"}
}

func (w *writer) overview() {
	topics, packages := excerpt.MainTopics(w.c.Corpus)
	w.writtenLead()
	var items []string
	for _, topic := range topics {
		if hub, members := excerpt.Topic(w.c.Corpus, topic.Key, 6); hub != nil {
			items = append(items, "**"+w.link(topic)+"**: "+md.Series(w.links(append([]*directory.Page{hub}, members...))))
		}
	}
	w.list("Topics", items)
	if len(packages) == 0 {
		return
	}
	slices.SortFunc(packages, func(a, b *directory.Page) int { return strings.Compare(a.Key, b.Key) })
	items = nil
	for _, p := range packages {
		item := w.link(p)
		if doc, ok := excerpt.Definition(w.c.Corpus, p); ok {
			item += ": “" + unlinked(doc) + "”" + w.citeShown(doc)
		}
		items = append(items, item)
	}
	w.list("Packages", items)
	if diagram := importDiagram(w.c.Corpus, packages); diagram != "" {
		w.heading("Imports")
		w.paragraph("An arrow leads from a package to one that it imports.")
		w.paragraph(md.Fence("mermaid", diagram))
	}
}

// importDiagram draws the imports among some packages in Mermaid, or returns ""
// if there are none. In a crowded diagram it leaves out each arrow that two others imply.
func importDiagram(c *retrieve.Corpus, packages []*directory.Page) string {
	imports, total := make([][]int, len(packages)), 0
	for i, p := range packages {
		inside, _ := importsOf(c, p)
		for _, imported := range inside {
			if j := slices.Index(packages, imported); j >= 0 {
				imports[i], total = append(imports[i], j), total+1
			}
		}
	}
	if total == 0 {
		return ""
	}
	lines := []string{"graph LR"}
	for i, p := range packages {
		lines = append(lines, fmt.Sprintf("  p%d[\"%s\"]", i, strings.Map(inDiagram, p.Title)))
	}
	for i, targets := range imports {
		for _, j := range targets {
			implied := slices.ContainsFunc(targets, func(k int) bool { return slices.Contains(imports[k], j) && !slices.Contains(imports[j], k) })
			if (!implied || total <= excerpt.PackagesInOverview) && len(lines) <= len(packages)+arrowsDrawn {
				lines = append(lines, fmt.Sprintf("  p%d --> p%d", i, j))
			}
		}
	}
	return strings.Join(lines, "\n")
}

// inDiagram keeps the characters that mean nothing to Mermaid.
func inDiagram(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/-_.", r) {
		return r
	}
	return ' '
}
