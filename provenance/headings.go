package provenance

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

// reversal returns the heading above a list item if that reverses it, and whether it negates ("Not covered") or discards ("Rejected ideas").
func (c Claim) reversal() (heading string, negates bool) {
	const mostWords = 6
	headings := c.Passage.Headings()
	if len(headings) == 0 || c.Kind != chunk.Prose {
		return "", false
	}
	heading = strings.TrimRight(headings[len(headings)-1], ":?")
	if strings.Count(heading, " ") >= mostWords || strings.HasPrefix(heading, "Why") {
		return "", false
	}
	match := reversing().FindStringSubmatch(heading)
	if match == nil || !c.mayBeItem() {
		return "", false
	}
	return heading, match[1] != ""
}

// underHeading puts a list item after its heading, if that reverses it.
func (c Claim) underHeading(item string) string {
	switch heading, negates := c.reversal(); {
	case heading == "":
		return item
	case negates:
		return heading + "; " + item // so that the negation does not reach into an item that is a whole sentence
	default:
		return heading + ": " + item
	}
}

// Discarded reports whether the claim is an item under a heading such as "Rejected ideas".
func (c Claim) Discarded() bool {
	heading, negates := c.reversal()
	return heading != "" && !negates
}

// mayBeItem is IsItem, but guesses for a passage's first claim, whose bullet lies before the passage.
func (c Claim) mayBeItem() bool {
	const mostWords = 12
	if c.Index > 0 {
		return c.IsItem()
	}
	return strings.Count(c.Quote(), " ") < mostWords || len(c.Passage.Pointers) > 1 && c.Passage.Claim(1).IsItem()
}
