// Package lint holds the checks of a wiki's pages that need no workspace.
package review

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Twins are two pages that seem to be about one thing. Into is the weightier.
type Twins struct {
	From, Into *directory.Page
	Why        string
}

// spellings brings British and American endings, and some short forms, to one form.
var spellings = strings.NewReplacer(
	"isation", "ization", "ise ", "ize ", "ised ", "ized ", "ising ", "izing ", "our ", "or ", "tre ", "ter ", "ence ", "ense ", "ogue ", "og ", "mme ", "m ",
	" & ", " and ", " saint ", " st ", " mount ", " mt ",
)

// skeleton is what is left of a name without its spacing and spelling. Figures keep their bounds, so "MW 2 3" is not "MW 23".
func skeleton(p *directory.Page) string {
	name := " " + p.Key + " "
	if strings.Contains(p.Key, " ") || p.Type == "concept" { // alone, "Barbour" and "Barbor" are two names
		name = spellings.Replace(name)
	}
	var b strings.Builder
	afterDigit := false
	for _, r := range name {
		if r != ' ' && r != '.' && r != '\'' || afterDigit {
			b.WriteRune(r)
		}
		afterDigit = unicode.IsDigit(r)
	}
	if bare := b.String(); p.Type == "concept" && len(bare) > 4 && !strings.HasSuffix(bare, "ss") && !strings.HasSuffix(bare, "ics") {
		return strings.TrimSuffix(bare, "s")
	}
	return b.String()
}

// initials returns the acronym of a title of three or more capitalised words, or "".
func initials(title string) string {
	var letters []rune
	capitalised := false
	for word := range strings.FieldsSeq(title) {
		first := []rune(word)[0]
		if capitalised = unicode.IsUpper(first); capitalised {
			letters = append(letters, first)
		} else if unicode.IsDigit(first) {
			return ""
		}
	}
	if len(letters) < 3 || !capitalised {
		return ""
	}
	return string(letters)
}

// Named reports whether a page is about a name in prose. Only those can be merged.
func Named(p *directory.Page) bool {
	return (p.Type == "entity" || p.Type == "concept") && !strings.Contains(p.Key, ":")
}

// Lookalikes pairs the pages whose names differ only in spacing or spelling, or of which one is the other's initials.
func Lookalikes(pages []*directory.Page) (spelled, abbreviated []Twins) {
	pages = slices.DeleteFunc(slices.Clone(pages), func(p *directory.Page) bool { return !Named(p) })
	slices.SortFunc(pages, func(a, b *directory.Page) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Key, b.Key))
	})
	bySkeleton, byTitle := map[string]*directory.Page{}, map[string]*directory.Page{}
	for _, p := range pages {
		byTitle[p.Title] = p
		if key := skeleton(p); bySkeleton[key] == nil {
			bySkeleton[key] = p
		} else {
			spelled = append(spelled, Twins{p, bySkeleton[key], "the names differ only in spacing or spelling"})
		}
	}
	for _, p := range pages {
		if short := byTitle[initials(p.Title)]; short != nil {
			abbreviated = append(abbreviated, Twins{short, p, "one is the other's initials, and a source uses both"})
		}
	}
	return spelled, abbreviated
}

// UsedTogether reports whether some source speaks of both pages' subjects.
func UsedTogether(c *catalog.Catalog, t Twins) bool {
	sources := map[uint32]bool{}
	for _, m := range c.Names.Mentions(t.From.Key) {
		sources[m.Source] = true
	}
	return slices.ContainsFunc(c.Names.Mentions(t.Into.Key), func(m provenance.Mention) bool { return sources[m.Source] })
}
