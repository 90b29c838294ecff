package article

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

const termTable ledger.Table = "articles by term" // hash of a term, key

const (
	termHash = 6
	// articlesPerTerm is the most that one term leads to. A commoner one leads to none.
	articlesPerTerm = 64
)

// index returns the entries by which a question finds an article. The store replaces them whenever the article changes.
// They hold its names, its headings, and the words that its writer added. The rest lead to it through the chunks that it cites.
func index(a *Article) (entries []ledger.Entry) {
	terms := lex.Terms(a.Title + " " + strings.Join(a.Aliases, " "))
	for _, section := range a.Sections {
		var theirs []string
		for _, claim := range Cited(section) {
			theirs = append(theirs, lex.Terms(claim.Text())...)
		}
		terms = append(terms, lex.Terms(section.Heading)...)
		for s := range Sentences(section) {
			if s.Text != "" {
				terms = append(terms, slices.DeleteFunc(lex.Terms(s.Statement()), func(term string) bool { return slices.Contains(theirs, term) })...)
			}
		}
	}
	for _, term := range slices.Compact(slices.Sorted(slices.Values(terms))) {
		entries = append(entries, ledger.Entry{Table: termTable, Key: slices.Concat(ledger.Hash(term, termHash), []byte(a.Key)), Value: []byte{}})
	}
	return entries
}

// Matching returns the keys of the articles that some distinct terms lead to, those with the most and the rarest first.
func (st *Store) Matching(terms []string) []string {
	scores := map[string]float64{}
	for _, term := range terms {
		var keys []string
		for key := range st.tx.Scan(termTable, ledger.Hash(term, termHash)) {
			if keys = append(keys, string(key[termHash:])); len(keys) > articlesPerTerm {
				keys = nil
				break
			}
		}
		for _, key := range keys {
			scores[key] += 1 / float64(1+len(keys))
		}
	}
	return slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
}
