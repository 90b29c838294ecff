package retrieve

import (
	"slices"
	"strings"
)

// Alike returns the indexed terms that are one slip of the keyboard from a
// term of plain letters, commonest first. The first letter is taken to be right.
func (x *Index) Alike(term string) []Term {
	const letters, shortest, longest = "abcdefghijklmnopqrstuvwxyz", 4, 20
	if len(term) < shortest || len(term) > longest || strings.Trim(term, letters) != "" {
		return nil
	}
	var variants []string
	for i := 1; i <= len(term); i++ {
		head, tail := term[:i], term[i:]
		rest := tail[min(1, len(tail)):]
		for _, letter := range strings.Split(letters, "") {
			variants = append(variants, head+letter+tail, head+letter+rest)
		}
		variants = append(variants, head+rest)
		if len(tail) > 1 {
			variants = append(variants, head+tail[1:2]+tail[:1]+tail[2:])
		}
	}
	found := slices.DeleteFunc(x.Look(variants), func(t Term) bool { return t.Chunks == 0 || t.Text == term || len(t.Text) < shortest })
	slices.SortStableFunc(found, func(a, b Term) int { return b.Chunks - a.Chunks })
	return found
}
