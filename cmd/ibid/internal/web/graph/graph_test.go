package graph

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
)

func TestMermaid(t *testing.T) {
	for text, want := range map[string]string{
		"graph LR\n  a[\"net/http\"] --> b[\"say #quot;hi#35;\"]\n  b --> c;": `[net/http say "hi# c] [{0 1} {1 2}] [[0] [1] [2]]`,
		"flowchart TD\n%% a cycle\na --> b --> a\nb --> b\nd(Alone)":          "[a b Alone] [{0 1} {1 0} {1 1}] [[1 2] [0]]",
		"graph LR\nb --> c\na --> c\na --> b":                                 "[b c a] [{0 1} {2 1} {2 0}] [[2] [0] [1]]",
		"graph LR\na -->|calls| b":                                            "",
		"sequenceDiagram\na->>b: hello":                                       "",
		"graph LR":                                                            "",
	} {
		got := ""
		if g, ok := Mermaid(text); ok {
			var labels []string
			for _, n := range g.Nodes {
				labels = append(labels, n.Label)
			}
			got = fmt.Sprint(labels, g.Edges, g.columns())
		}
		if got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}

func TestDrawingsHoldEveryNode(t *testing.T) {
	var g Graph
	for n := range 8 {
		g.Nodes, g.Edges = append(g.Nodes, Node{Label: "<諸葛亮 & co>", Address: `/a?b="c"`}), append(g.Edges, Edge{n / 2, n})
		for _, svg := range []string{g.Ring(), g.Layers()} {
			var drawn struct {
				Labels []string `xml:"a>text"`
			}
			if err := xml.Unmarshal([]byte(svg), &drawn); err != nil || len(drawn.Labels) != n+1 || drawn.Labels[n] != g.Nodes[n].Label || strings.Contains(svg, "NaN") {
				t.Errorf("%d nodes: %v\n%s", n+1, err, svg)
			}
		}
	}
}
