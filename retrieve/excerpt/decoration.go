package excerpt

import (
	"regexp"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
)

// decoration matches what a reader does not see as words: images, the targets and definitions of links, tags and entities.
var decoration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`!\[[^\]]*\](?:\([^)]*\)|\[[^\]]*\])?|\[[^\]]+\]: +\S+|\]\([^)]*\)|\]\[[^\]]*\]|</?[a-z][^<>]*>|&\w+;|https?://[^\s)]*[^\s).]`)
})

// visible returns a claim's text without its decoration and the marks around it.
func visible(claim provenance.Claim) string {
	text := prose.Comment(claim.Quote())
	if strings.ContainsAny(text, "[<&:") {
		text = prose.Unwrap(strings.ReplaceAll(decoration().ReplaceAllString(text, ""), "[", ""))
	}
	return strings.Trim(text, "*_ ")
}

// isDecoration reports whether a claim has no word to read, as a row of badges has none.
func isDecoration(claim provenance.Claim) bool { return len(prose.Words(visible(claim))) == 0 }

// pastDecoration returns the first claim with words from this one on, within its comment or prose.
func pastDecoration(c *retrieve.Corpus, claim provenance.Claim) (provenance.Claim, bool) {
	for isDecoration(claim) {
		next, ok := adjoining(c, claim, +1)
		if !ok || next.Kind != claim.Kind || next.Passage.Section != claim.Passage.Section {
			return claim, false
		}
		claim = next
	}
	return claim, true
}
