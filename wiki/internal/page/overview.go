package page

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// OverviewKey is the key of the page that sets out the main topics and packages.
const OverviewKey = TopicKey + ":overview"

const (
	topicsInOverview   = 20
	packagesInOverview = 30
	arrowsDrawn        = 120
)

// mainTopics returns the heaviest topics and packages, heaviest first.
func mainTopics(c *catalog.Catalog) (topics, packages []*catalog.Page) {
	const read = 120
	for _, p := range Heaviest(c, "topics", read) {
		if p.Package() == "" {
			topics = append(topics, p)
		} else if !isHidden(p.Package()) {
			packages = append(packages, p)
		}
	}
	return topics[:min(len(topics), topicsInOverview)], packages[:min(len(packages), packagesInOverview)]
}

// isHidden reports whether a folder in raw/ lies in one such as .github, which holds the settings of tools.
// The folder that was ingested may itself have such a name.
func isHidden(folder string) bool { return strings.Contains(strings.TrimPrefix(folder, "raw/"), "/.") }

func planOverview(c *catalog.Catalog) *catalog.Page {
	if topics, packages := mainTopics(c); len(topics)+len(packages) == 0 {
		return nil
	}
	return &catalog.Page{Key: OverviewKey, Name: "topics/overview", Type: "topic", Title: "Overview", Description: "The main topics of this wiki"}
}

func (w *writer) overview() {
	topics, packages := mainTopics(w.c)
	w.writtenLead()
	var items []string
	for _, topic := range topics {
		if hub, members := circle(w.c, topic.Key, 6); hub != nil {
			items = append(items, "**"+w.link(topic)+"**: "+md.Series(w.links(append([]*catalog.Page{hub}, members...))))
		}
	}
	w.list("Topics", items)
	if len(packages) == 0 {
		return
	}
	slices.SortFunc(packages, func(a, b *catalog.Page) int { return strings.Compare(a.Key, b.Key) })
	items = nil
	for _, p := range packages {
		item := w.link(p)
		if doc, ok := Definition(w.c, p); ok {
			item += ": “" + unlinked(doc) + "”" + w.citeShown(doc)
		}
		items = append(items, item)
	}
	w.list("Packages", items)
	if diagram := importDiagram(w.c, packages); diagram != "" {
		w.heading("Imports")
		w.paragraph("An arrow leads from a package to one that it imports.")
		w.paragraph(md.Fence("mermaid", diagram))
	}
}

// importDiagram draws the imports among some packages in Mermaid, or returns ""
// if there are none. In a crowded diagram it leaves out each arrow that two others imply.
func importDiagram(c *catalog.Catalog, packages []*catalog.Page) string {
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
			if (!implied || total <= packagesInOverview) && len(lines) <= len(packages)+arrowsDrawn {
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

// mainOfOverview returns the leading claim of each main package and topic.
func mainOfOverview(c *catalog.Catalog, n int) (claims []catalog.Claim) {
	topics, packages := mainTopics(c)
	for _, p := range append(packages, topics...) {
		if len(claims) < n {
			claims = append(claims, mainAbout(c, strings.TrimPrefix(p.Key, TopicKey), 1)...)
		}
	}
	return firstDistinct(claims, n)
}
