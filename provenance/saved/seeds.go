package saved

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

const (
	answersRead = 16
	mostSeeds   = 8
)

// Seeds returns the chunks that the saved answers to like questions cite, the likest's first.
func (st *Store) Seeds(question string) (chunks []uint32) {
	if st.Mark() == 0 {
		return nil
	}
	terms := distinctTerms(question)
	shared := st.sharing(terms)
	keys := slices.SortedFunc(maps.Keys(shared), func(a, b string) int { return cmp.Or(shared[b]-shared[a], cmp.Compare(a, b)) })
	for _, key := range keys[:min(len(keys), answersRead)] {
		a := st.Get(key)
		if a == nil || !alike(terms, distinctTerms(a.Question)) {
			continue
		}
		for _, ref := range a.Anchored {
			if len(chunks) < mostSeeds && st.claims.HasChunk(ref.Chunk) && !slices.Contains(chunks, ref.Chunk) {
				chunks = append(chunks, ref.Chunk)
			}
		}
	}
	return chunks
}

func distinctTerms(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(lex.Terms(text))))
}

// alike lets one question add words to the other. If each has words of its
// own, which may be another name or year, they must share nearly all.
func alike(a, b []string) bool {
	shared := 0
	for _, term := range a {
		if slices.Contains(b, term) {
			shared++
		}
	}
	all := len(a) + len(b) - shared
	return shared*4 >= all*3 || shared == min(len(a), len(b)) && shared*2 >= all
}
