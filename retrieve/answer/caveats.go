package answer

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/md"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

// respellings tells the reader which words of the question the quotes have in another spelling.
func respellings(q *walk.Question, claims []provenance.Claim) (caveats []string) {
	for _, typed := range slices.Sorted(maps.Keys(q.Respelled)) {
		for _, claim := range claims {
			if asked, found := wordFor(typed, q.Text), wordFor(q.Respelled[typed], claim.Passage.Context()+"\n"+claim.Text()); asked != "" && found != "" {
				caveats = append(caveats, fmt.Sprintf("no source has %q, so it was read as %q", asked, found))
				break
			}
		}
	}
	return caveats
}

// thinMatch warns of an answer that has only one of the question's words, with nothing else to speak for it.
// Words cannot tell "Who designed Salamanca?", which "built" answers, from a question that the sources do not touch.
func thinMatch(chain []*walk.Hit, sentences []*sentence) (caveats []string) {
	q, cover := chain[0].Reading.Question, held(chain, sentences[0])
	if _, alone := lone(cover); !alone || bestLogit(sentences) >= likelyLogit || chain[0].Reading.Cosine >= nearCosine {
		return nil
	}
	var lacking []string
	for i, term := range q.Terms {
		if word := wordFor(term, q.Text); !cover[i] && word != "" && !slices.Contains(lacking, strconv.Quote(word)) {
			lacking = append(lacking, strconv.Quote(word))
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the best passage lacks %s, so these quotes may not answer the question", md.Series(lacking))}
}

// wordFor returns the first word of a text that is indexed as just that term, or "".
func wordFor(term, text string) string {
	for _, span := range prose.Words(text) {
		if word := text[span.Start:span.End]; slices.Equal(lex.Terms(word), []string{term}) {
			return word
		}
	}
	return ""
}
