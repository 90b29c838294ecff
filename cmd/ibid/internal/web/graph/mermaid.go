package graph

import (
	"html"
	"regexp"
	"strings"
	"sync"
)

// mostDrawn bounds the nodes and the edges of a diagram; more would be a tangle.
const mostDrawn = 400

var (
	mermaidNode = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([\pL\pN_./]+)\s*(?:[\[({]+(?:"([^"]*)"|([^\])}"]*))[\])}]+)?$`)
	})
	mermaidEntity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#(\d+|[a-z]+);`) })
)

// Mermaid reads a flowchart of nodes and plain arrows. It reports false for a
// diagram that says anything else, which is better shown as written than in part.
func Mermaid(text string) (g Graph, ok bool) {
	kind, body, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if !strings.HasPrefix(kind, "graph") && !strings.HasPrefix(kind, "flowchart") {
		return g, false
	}
	indexes := map[string]int{}
	for line := range strings.Lines(body) {
		if line = strings.TrimRight(strings.TrimSpace(line), ";"); line == "" || strings.HasPrefix(line, "%%") {
			continue
		}
		from := -1
		for part := range strings.SplitSeq(line, "-->") {
			match := mermaidNode().FindStringSubmatch(strings.TrimSpace(part))
			if match == nil || len(g.Nodes) > mostDrawn || len(g.Edges) > mostDrawn {
				return g, false
			}
			to, seen := indexes[match[1]]
			if !seen {
				to, indexes[match[1]] = len(g.Nodes), len(g.Nodes)
				g.Nodes = append(g.Nodes, Node{Label: match[1]})
			}
			if label := match[2] + match[3]; label != "" {
				g.Nodes[to].Label = mermaidEntity().ReplaceAllStringFunc(label, decodeEntity)
			}
			if from >= 0 {
				g.Edges = append(g.Edges, Edge{from, to})
			}
			from = to
		}
	}
	return g, len(g.Nodes) > 0
}

// decodeEntity reads Mermaid's "#quot;" and "#35;".
func decodeEntity(entity string) string {
	if entity[1] > '9' {
		entity = entity[1:]
	}
	return html.UnescapeString("&" + entity)
}
