package gate

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// narrowing returns the words without which a denial denies more than the source does: the "delays"
// of "not liable for delays", where the statement stops at "liable", or the "payment" of "no early-payment discount".
func (p *pairing) narrowing(i int, at place) int {
	source, t, said := p.sources[at.source], p.term(at), &p.said.Terms[i]
	m := negation(source, at.term)
	if m < 0 || i < len(p.at)-1 || !negated(p.said, i) || t.Han || source.Row {
		return -1
	}
	reach := source.Markers[m].Reach
	if k := at.term - 1; reach.Has(k) && t.Joined && source.Terms[k].Class == sentence.Word && !said.Joined && (i == 0 || p.at[i-1] != nowhere) &&
		(source.Markers[m].Kind == sentence.No || !t.Verb && !source.Terms[k].Verb || isParticiple(source, k)) {
		return k
	}
	k := at.term + 1
	if reach.Has(k) && source.Terms[k].Clause == t.Clause && !source.Terms[k].Listed &&
		slices.Contains([]string{"for", "in", "on", "at", "to", "during", "from"}, source.Terms[k].Lead) {
		return k
	}
	return -1
}

// isParticiple reports whether term k is the "paid" of "entitled to paid leave".
func isParticiple(s *sentence.Sentence, k int) bool {
	from := s.Terms[k].From
	return s.Tokens[from].Past && s.Tokens.Is(from-1, "to", "for", "any", "a", "an", "the")
}

var arithmetic = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(<<|>>|\*\*?|×|\^)\s*$`)
})

// operand returns the "20" of "1 << 20" or the "Second" of "30 * Second": a figure in an expression is not its value.
func (p *pairing) operand(_ int, at place) int {
	source, t := p.sources[at.source], p.term(at)
	if t.Figure == nil || source.Row {
		return -1
	}
	for _, k := range []int{at.term - 1, at.term + 1} {
		if k < 0 || k == len(source.Terms) {
			continue
		}
		from, to := source.Tokens[source.Terms[min(k, at.term)].To-1].End, source.Tokens[source.Terms[max(k, at.term)].From].Start
		// Stars with a space on one side only are markdown's emphasis.
		if between := source.Text[from:max(from, to)]; arithmetic().MatchString(between) && strings.HasPrefix(between, " ") == strings.HasSuffix(between, " ") {
			return k
		}
	}
	return -1
}
