package catalog

import (
	"regexp"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/chunk"
)

// reversing matches the headings under which a list says what is not so: first those that negate, then those that discard.
var reversing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(\bnot\b|n['’]ts?\b|\bnever\b)|^(rejected|discarded|abandoned|cancell?ed|excluded|exclusions|myths|non-goals|out of scope)\b`)
})

// underHeading puts a list item after its heading, if that reverses it: "Not covered", "Rejected ideas".
func (c Claim) underHeading(item string) string {
	const mostWords = 6
	headings := c.Passage.Headings()
	if len(headings) == 0 || c.Kind != chunk.Prose {
		return item
	}
	heading := strings.TrimRight(headings[len(headings)-1], ":?")
	if strings.Count(heading, " ") >= mostWords || strings.HasPrefix(heading, "Why") {
		return item
	}
	switch match := reversing().FindStringSubmatch(heading); {
	case match == nil || !c.mayBeItem():
		return item
	case match[1] != "":
		return heading + "; " + item // so that the negation does not reach into an item that is a whole sentence
	}
	return heading + ": " + item
}

// Discarded reports whether the claim is an item under a heading such as "Rejected ideas".
func (c Claim) Discarded() bool { return strings.HasSuffix(c.underHeading(""), ": ") }

// mayBeItem is IsItem, but guesses for a passage's first claim, whose bullet lies before the passage.
func (c Claim) mayBeItem() bool {
	const mostWords = 12
	if c.Index > 0 {
		return c.IsItem()
	}
	return strings.Count(c.Quote(), " ") < mostWords || len(c.Passage.Pointers) > 1 && c.Passage.Claim(1).IsItem()
}
