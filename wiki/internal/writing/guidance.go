package writing

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/lazy"
	"github.com/ibid-wiki/ibid/internal/text/fold"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/decision"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// Guidance is what SCHEMA.md asks of a model.
type Guidance struct {
	// advice holds a paragraph or list item each, emphasis first.
	advice   []string
	glossary []string
	// Kinds are the kinds of page that a writer may make, and described says what the file says of them.
	Kinds     []string
	described []string
}

var (
	htmlComment = lazy.Regexp(`(?s)<!--.*?-->`)
	adviceBreak = lazy.Regexp(`\n\s*\n|\n(?:[-*] )`)
	kindName    = lazy.Regexp(`^\pL[\pL\pN -]{0,39}$`)
)

// ParseGuidance reads the sections of SCHEMA.md. Its opening speaks to people and is left out.
func ParseGuidance(schema string) (g Guidance) {
	sections := strings.Split("\n"+htmlComment().ReplaceAllString(prose.Lines(strings.TrimPrefix(schema, "\ufeff")), ""), "\n## ")
	if len(sections) == 1 {
		sections = append(sections, "\n"+strings.TrimPrefix(strings.TrimSpace(sections[0]), "# Schema"))
	}
	for _, section := range sections[1:] {
		title, body, _ := strings.Cut(section, "\n")
		var items []string
		for _, item := range adviceBreak().Split("\n"+body, -1) {
			if item = strings.TrimPrefix(prose.Unwrap(item), "- "); item != "" {
				items = append(items, item)
			}
		}
		switch strings.ToLower(strings.TrimSpace(title)) {
		case "page kinds":
			g.described = items
		case "glossary":
			g.glossary = append(g.glossary, items...)
		case "emphasis":
			g.advice = append(items, g.advice...)
		default:
			g.advice = append(g.advice, items...)
		}
	}
	g.Kinds = lists.Filter(decision.ParseSchema(schema).WritersKinds(), kindName().MatchString)
	return g
}

// DescribeKinds gives a line for each of Kinds.
func (g Guidance) DescribeKinds() []string {
	return lists.Map(g.Kinds, func(kind string) string {
		if at := slices.IndexFunc(g.described, func(line string) bool { return strings.HasPrefix(strings.ToLower(line), kind+":") }); at >= 0 {
			return g.described[at]
		}
		return kind
	})
}

// For returns, in about limit tokens, the glossary's entries for the terms that some claims use, and the advice.
func (g Guidance) For(claims []provenance.Claim, limit int) string {
	var text strings.Builder
	for _, claim := range claims {
		text.WriteString(fold.Lower(claim.Text()) + "\n")
	}
	var terms []string
	for _, entry := range g.glossary {
		for name := range strings.FieldsFuncSeq(entry, func(r rune) bool { return strings.ContainsRune(":,：，", r) }) {
			if name = fold.Lower(strings.TrimSpace(name)); name != "" && strings.Contains(text.String(), name) {
				terms = append(terms, "Use the first of these names: "+entry)
				break
			}
		}
	}
	terms, used := within(terms, limit/2)
	advice, more := within(g.advice, limit-used)
	if left := limit - used - more; len(advice) < len(g.advice) && left > 20 {
		advice = append(advice[:len(advice):len(advice)], prose.Clip(g.advice[len(advice)], left*len([]rune(g.advice[len(advice)]))/(tokens(g.advice[len(advice)])+2)))
	}
	return strings.Join(append(advice[:len(advice):len(advice)], terms...), "\n")
}

// within returns the first lines that fit in limit tokens, and their size.
func within(lines []string, limit int) (fitting []string, used int) {
	for i, line := range lines {
		size := tokens(line) + 1
		if used+size > limit {
			return lines[:i], used
		}
		used += size
	}
	return lines, used
}
