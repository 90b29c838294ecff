package answer

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/subject"
)

// wish is the kind of answer that a question's wording asks for.
type wish struct{ date, quantity, name bool }

var wishes = sync.OnceValue(func() [3]*regexp.Regexp {
	return [3]*regexp.Regexp{
		regexp.MustCompile(`(?i)^\W*when\b|\bwhen (is|are|was|were|did|does|do|will)\b|\b(what|which) (year|date|day|month|century|decade)\b|何时|何時|什么时候|什麼時候|哪一?年|哪一?天`),
		regexp.MustCompile(`(?i)\bhow (many|much|long|old|far|large|big|high|tall|often)\b|\b(percent|percentage|population|price|cost|rate|amount|limit|discount|fee)\b|多少|多久|多大|多长|多長|几|幾`),
		regexp.MustCompile(`(?i)\b(who|whom|whose|where)\b|谁|誰|哪里|哪裡`),
	}
})

func wishOf(question string) wish {
	w := wishes()
	return wish{date: w[0].MatchString(question), quantity: w[1].MatchString(question), name: w[2].MatchString(question)}
}

// grantedBy reports whether a claim has a figure or a name of the wished kind that the question does not already hold.
func (w wish) grantedBy(claim catalog.Claim, question string) bool {
	if w.date || w.quantity {
		return slices.ContainsFunc(provenance.Figures(claim.Quote()), func(f provenance.Figure) bool {
			timely := f.Kind == provenance.Date || f.Kind == provenance.Duration
			return (w.date && timely || w.quantity && f.Kind != provenance.Date) && !strings.Contains(question, f.Text)
		})
	}
	for about, at := range claim.Subjects() {
		if w.name && about.Kind == subject.Entity && at.Name.End > at.Name.Start && !strings.Contains(question, claim.Passage.Cut(at.Name)) {
			return true
		}
	}
	return false
}

// oppositePenalty puts a sentence on the maximum behind one on the minimum that
// was asked for. Words, vectors and the reranker all take opposites for near kin.
const oppositePenalty = 1.5

var opposites = sync.OnceValue(func() (pairs [][]string) {
	for pair := range strings.FieldsSeq(`early/late earliest/latest minimum/maximum min/max highest/lowest largest/smallest
		longest/shortest oldest/youngest upper/lower inner/outer indoor/outdoor inbound/outbound incoming/outgoing input/output
		internal/external upload/download encode/decode encrypt/decrypt enable/disable arrival/departure weekday/weekend`) {
		pairs = append(pairs, retrieve.Terms(pair))
	}
	return pairs
})

// opposes reports whether a sentence has the opposite of a word in the question, and not the word.
func opposes(sentence, question []string) bool {
	only := func(terms []string, has, lacks string) bool {
		return slices.Contains(terms, has) && !slices.Contains(terms, lacks)
	}
	return slices.ContainsFunc(opposites(), func(p []string) bool {
		return only(question, p[0], p[1]) && only(sentence, p[1], p[0]) || only(question, p[1], p[0]) && only(sentence, p[0], p[1])
	})
}
