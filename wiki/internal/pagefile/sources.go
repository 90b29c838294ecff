package pagefile

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// Source is an entry of the frontmatter's sources, as the Open Knowledge Format
// has them. A page has one for each footnote, and one for any file that it rests on without quoting.
type Source struct {
	// ID is the footnote's label, or "".
	ID string
	// Resource is the file in raw/, relative to the page.
	Resource string

	added string // whatever else a person wrote in the entry
}

// SourceOf returns the entry by which the page at one path of the workspace cites the file at another.
func SourceOf(id, page, file string) Source {
	return Source{ID: id, Resource: strings.Repeat("../", strings.Count(page, "/")) + file}
}

// Path is the source's path within the workspace.
func (s Source) Path() string { return strings.TrimLeft(s.Resource, "./") }

// Cites reports whether a page's file lists a source that wanted accepts.
// It is quick where the list is still as ibid wrote it.
func Cites(text string, wanted func(path string) bool) bool {
	_, sources, ok := cutSources(text)
	if !ok {
		sources = Parse(text).Sources
	}
	return slices.ContainsFunc(sources, func(s Source) bool { return wanted(s.Path()) })
}

// summed is what the checksum covers of some sources. Of a bare path, which
// is how earlier releases listed a source, that is the path alone.
func summed(sources []Source) string {
	return strings.Join(lists.Map(sources, func(s Source) string { return s.ID + s.Resource + s.added }), "\n")
}

func writeSources(b *strings.Builder, sources []Source) {
	if len(sources) == 0 {
		b.WriteString("sources: []\n")
		return
	}
	b.WriteString("sources:\n")
	for _, s := range sources {
		if b.WriteString("  - {"); s.ID != "" {
			b.WriteString("id: " + strconv.Quote(s.ID) + ", ")
		}
		b.WriteString("resource: " + strconv.Quote(s.Resource) + "}\n")
	}
}

// cutSources reads the list that writeSources wrote, if nobody has laid it out anew, and returns
// the text without it. The list is most of the frontmatter, and a YAML parser takes long over it.
func cutSources(text string) (rest string, sources []Source, ok bool) {
	before, list, _ := strings.Cut(text, "\nsources:\n")
	for !strings.HasPrefix(list, "ibid: ") {
		var s Source
		var line string
		if line, list, ok = strings.Cut(list, "}\n"); !ok {
			return text, nil, false
		}
		if line, ok = strings.CutPrefix(line, "  - {"); !ok {
			return text, nil, false
		}
		if quoted, found := strings.CutPrefix(line, `id: "`); found {
			s.ID, line, _ = strings.Cut(quoted, `", `)
		}
		quoted, found := strings.CutPrefix(line, "resource: ")
		resource, err := strconv.Unquote(quoted)
		if !found || err != nil {
			return text, nil, false
		}
		s.Resource = resource
		sources = append(sources, s)
	}
	return before + "\n" + list, sources, !strings.Contains(before, "\n---\n")
}

// readSources reads the list in any layout.
func readSources(list *yaml.Node) (sources []Source) {
	for _, path := range values(list) {
		sources = append(sources, Source{Resource: path})
	}
	for _, entry := range list.Content {
		if entry.Kind != yaml.MappingNode {
			continue
		}
		var s Source
		for pair := range slices.Chunk(entry.Content, 2) {
			switch pair[0].Value {
			case "id":
				s.ID = pair[1].Value
			case "resource":
				s.Resource = pair[1].Value
			default:
				s.added += pair[0].Value
			}
		}
		sources = append(sources, s)
	}
	return sources
}
