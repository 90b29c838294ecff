package review

import (
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// ShortNames finds the single words that may stand for a longer name: "Falcon" for "Project Falcon",
// and "Priya" in dated notes for the only Priya who has a source of her own. The word need not have a page.
func ShortNames(c *catalog.Catalog, pages []*directory.Page) (twins []Twins) {
	byWord := map[string][]*directory.Page{}
	for _, p := range pages {
		if first, rest, several := strings.Cut(p.Key, " "); several && Named(p) {
			if first == "project" {
				first = rest
			}
			byWord[first] = append(byWord[first], p)
		}
	}
	for _, word := range slices.Sorted(maps.Keys(byWord)) {
		full := byWord[word][0]
		if len(byWord[word]) > 1 || c.Names.Canonical(word) != word {
			continue
		}
		mentions, why := c.Names.MentionsOf(word), ""
		switch {
		case len(mentions) == 0:
			continue
		case full.Key == "project "+word:
			why = `one is the other without "Project"`
		case slices.ContainsFunc(mentions, func(m provenance.Mention) bool { return c.Sources.Get(m.Source).Date != "" }) && len(c.Names.Homes(word)) == 0 && isPerson(c, full):
			why = "dated notes use that first name, and nobody else has it"
		default:
			continue
		}
		short := c.Sources.Outline(c.Sources.Get(mentions[0].Source)).Subject(word)
		twins = append(twins, Twins{&directory.Page{Key: word, Title: short.Title}, full, why})
	}
	return twins
}

// isPerson reports whether a source about a page's subject goes on with "He" or "She".
func isPerson(c *catalog.Catalog, p *directory.Page) bool {
	for _, home := range c.Names.Homes(p.Key) {
		for _, claim := range c.Claims.Passage(home).Claims() {
			if first, _, _ := strings.Cut(claim.Text(), " "); slices.Contains([]string{"He", "She", "His", "Her"}, first) {
				return true
			}
		}
	}
	return false
}
