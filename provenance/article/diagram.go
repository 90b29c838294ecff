package article

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/lazy"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

const arrow = " --> "

var (
	diagramNode = lazy.Regexp(`([\pL\pN_./-]*[\pL\pN_])(?:\[+"?([^\]"]*)"?\]+)?`)
	arrowLabel  = lazy.Regexp(`\|[^|]*\|`)
)

// arrowsIn reads a Mermaid flowchart, a line of which is "A --> B" and its citations. Any other line becomes a sentence that is no arrow.
func arrowsIn(chart string) (arrows []*Sentence) {
	names := map[string]string{}
	for text := range strings.Lines(chart) {
		l := new(line)
		l.write(arrowLabel().ReplaceAllString(text, " "))
		var nodes []string
		for part := range strings.SplitSeq(strings.Trim(l.text, " %;"), "-->") {
			if node := diagramNode().FindStringSubmatch(part); node != nil && node[0] == strings.TrimSpace(part) {
				names[node[1]] = cmp.Or(node[2], names[node[1]], node[1])
				nodes = append(nodes, names[node[1]])
			}
		}
		for i := 1; i < len(nodes); i++ {
			arrows = append(arrows, &Sentence{Sentence: journal.Sentence{Kind: journal.Arrow}, Wording: nodes[i-1] + arrow + nodes[i], Labels: l.labels()})
		}
		if kind, _, _ := strings.Cut(l.text, " "); len(nodes) == 0 && kind != "" && kind != "graph" && kind != "flowchart" {
			arrows = append(arrows, &Sentence{Sentence: journal.Sentence{Kind: journal.Arrow}, Wording: strings.TrimSpace(l.text)})
		}
	}
	return arrows
}

// checkArrow says why no claim proves an arrow, or "". Code proves it if it lies in what the arrow leaves and names what it points to.
func checkArrow(wording string, claims []provenance.Claim) string {
	from, to, ok := strings.Cut(wording, arrow)
	if !ok || strings.ContainsFunc(from+to, func(r rune) bool { return !inName(r) && !strings.ContainsRune("./-", r) }) {
		return `is not an arrow between two names in the code, such as "Flush --> format"`
	}
	for _, claim := range claims {
		file := claim.Source().Path
		within := append(claim.Passage.Headings(), file, path.Dir(file))
		if claim.Source().Format == chunk.SourceCode && slices.ContainsFunc(within, func(name string) bool { return endsIn(name, from) }) &&
			slices.Contains(strings.FieldsFunc(claim.Quote(), func(r rune) bool { return !inName(r) }), to[strings.LastIndexAny(to, "./")+1:]) {
			return ""
		}
	}
	return fmt.Sprintf("cites no code that lies in %s and names %s", from, to)
}

func inName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func endsIn(name, tail string) bool {
	return name == tail || strings.HasSuffix(name, "."+tail) || strings.HasSuffix(name, "/"+tail)
}

// diagram writes arrows as a flowchart. A page cites after the chart; a draft on each line, so that it can be read back.
func (w *writer) diagram(arrows []*Sentence) string {
	lines, marks := []string{"graph LR"}, ""
	var nodes []string
	var names []string
	leaves := map[string]bool{} // the names that an arrow leaves, and so has placed
	for _, s := range arrows {
		ends := strings.Split(s.Text, arrow)
		if names = append(names, ends...); len(s.Claims) > 0 && slices.Contains(s.Claims[0].Passage.Headings(), ends[0]) {
			leaves[ends[0]] = true
		}
	}
	slices.Sort(names)
	node := func(name string) string {
		// "Write" is "Writer.Write", if that is the only one and the code has no plain "Write".
		if fuller := slices.Compact(slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name || !endsIn(other, name) })); len(fuller) == 1 && !w.Draft && !leaves[name] {
			name = fuller[0]
		}
		if at := slices.Index(nodes, name); at >= 0 {
			return fmt.Sprintf("n%d", at)
		}
		nodes = append(nodes, name)
		return fmt.Sprintf("n%d[%q]", len(nodes)-1, name)
	}
	for _, s := range arrows {
		if from, to, ok := strings.Cut(s.Text, arrow); ok {
			line := "  " + node(from) + arrow + node(to)
			if w.Draft {
				line += " " + w.cites(s.Claims)
			} else if mark := w.cites(s.Claims); !strings.Contains(marks, mark) {
				marks += mark
			}
			lines = append(lines, line)
		}
	}
	if len(nodes) == 0 {
		return ""
	} else if w.Draft {
		return md.Fence("mermaid", strings.Join(lines, "\n"))
	}
	return md.Fence("mermaid", strings.Join(lines, "\n")) + "\n" + DiagramCaption + marks
}

// DiagramCaption stands under a diagram on a page.
const DiagramCaption = "*An arrow leads from a part of the code to one that it names.*"
