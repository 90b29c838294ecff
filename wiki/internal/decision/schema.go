package decision

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/subject"
)

// Schema is what code reads of SCHEMA.md.
type Schema struct {
	// Kinds are the page kinds that it lists.
	Kinds []string
	Glossary
}

// Glossary lists the things that go by several names.
type Glossary struct {
	Terms []Term
	// Faults say which lines were passed over, and why.
	Faults []string
}

// Term is a name to use and the other names for the same thing.
type Term struct {
	Name, Key string
	Others    []string
	OtherKeys []string
}

// ParseSchema reads the lists under "Page kinds" and "Glossary". Comments are passed over.
func ParseSchema(text string) (s Schema) {
	comments := regexp.MustCompile(`(?s)<!--.*?(-->|$)`)
	text = comments.ReplaceAllStringFunc(text, func(comment string) string { return strings.Repeat("\n", strings.Count(comment, "\n")) })
	item := regexp.MustCompile(`^(?:[-*+]|\d+[.)])\s+`)
	section, depth, taken := "", 0, map[string]string{}
	for number, line := range strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n") {
		line = strings.TrimSpace(line)
		if title := strings.TrimLeft(line, "#"); title != line {
			if level := len(line) - len(title); section != "glossary" || level <= depth {
				section, depth = strings.ToLower(strings.Trim(title, " \t#")), level
			}
			continue
		}
		mark := item.FindString(line)
		name, others, found := strings.Cut(strings.Replace(line[len(mark):], "：", ":", 1), ":")
		switch name = bare(name); {
		case mark == "":
		case section == "page kinds":
			s.Kinds = append(s.Kinds, strings.ToLower(name))
		case section != "glossary":
		case !found || subject.Key(name) == "":
			s.fault(number, "is not a name, a colon, then its other names")
		default:
			s.add(number, name, others, taken)
		}
	}
	if len(s.Kinds) > 0 && !slices.ContainsFunc(articleKinds, func(kind string) bool { return slices.Contains(s.Kinds, kind) }) {
		s.Kinds = append(s.Kinds, articleKinds...)
	}
	return s
}

// articleKinds are the kinds that only a writer makes. A list that has none of them allows them all.
var articleKinds = []string{"comparison", "timeline", "theme", "overview"}

// WritersKinds returns the kinds of page that a writer may make.
func (s Schema) WritersKinds() []string {
	if len(s.Kinds) == 0 {
		return append([]string{"entity", "concept", "topic"}, articleKinds...)
	}
	return slices.DeleteFunc(slices.Clone(s.Kinds), func(kind string) bool { return kind == "source" || kind == "section" || kind == "answer" })
}

func bare(name string) string { return strings.Trim(name, " \t*_`\"“”") }

// add files a term. taken holds, by key, the term that each name so far belongs to.
func (g *Glossary) add(line int, name, others string, taken map[string]string) {
	term := Term{Name: name, Key: subject.Key(name)}
	if owner := taken[term.Key]; owner != "" {
		g.fault(line, fmt.Sprintf("defines %q, which is already a name for %q", name, owner))
		return
	}
	taken[term.Key] = name
	for other := range strings.FieldsFuncSeq(others, func(r rune) bool { return strings.ContainsRune(",;，、；", r) }) {
		other = bare(other)
		switch key := subject.Key(other); {
		case key == "" || key == term.Key || slices.Contains(term.OtherKeys, key):
		case taken[key] != "":
			g.fault(line, fmt.Sprintf("gives %q to %q, but it is already a name for %q", other, name, taken[key]))
		default:
			taken[key] = name
			term.Others, term.OtherKeys = append(term.Others, other), append(term.OtherKeys, key)
		}
	}
	g.Terms = append(g.Terms, term)
}

func (g *Glossary) fault(line int, what string) {
	g.Faults = append(g.Faults, fmt.Sprintf("line %d of SCHEMA.md %s", line+1, what))
}

// Titles returns the names to use, by key.
func (g Glossary) Titles() map[string]string {
	titles := map[string]string{}
	for _, term := range g.Terms {
		titles[term.Key] = term.Name
	}
	return titles
}
