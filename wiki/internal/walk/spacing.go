package walk

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// respace writes a question's compounds as the sources do, where they have only the other form:
// "time out" as "timeout", and "healthcare" as "health care".
func respace(c *catalog.Catalog, index Index, text string) string {
	var out strings.Builder
	words, done := prose.Words(text), 0
	for i := 0; i < len(words); i++ {
		start := words[i].Start
		word := text[start:words[i].End]
		if !isPlain(word) {
			continue
		}
		if i+1 < len(words) && joins(index, word, text[words[i].End:words[i+1].Start], text[words[i+1].Start:words[i+1].End]) {
			i++
			word += strings.ToLower(text[words[i].Start:words[i].End])
		} else {
			word = split(c, index, word)
		}
		out.WriteString(text[done:start] + word)
		done = words[i].End
	}
	return out.String() + text[done:]
}

// isPlain reports whether a word is of English letters, and so can be cut at any byte.
func isPlain(word string) bool {
	const longest = 24
	return len(word) <= longest && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz") == ""
}

// indexed reports whether some chunk has the first term of a word.
func indexed(index Index, word string) bool {
	return index.Look(lex.Terms(word))[0].Chunks > 0
}

// joins reports whether the sources have two words as one, and no chunk has them apart.
func joins(index Index, first, gap, second string) bool {
	const shortest = 2
	if !isPlain(second) || gap != "-" && (gap != " " || min(len(first), len(second)) < shortest) {
		return false
	}
	joined, apart := strings.ToLower(first+second), lex.Terms(first+" "+second)
	// "help ed" is no compound, though the stemmer finds a word in it.
	return !slices.Contains(apart, lex.Terms(joined)[0]) && indexed(index, joined) && len(index.Every(apart)) == 0
}

// split cuts a word that no source has where a source has a space or a hyphen.
func split(c *catalog.Catalog, index Index, word string) string {
	const shortestEnd, looked = 2, 20
	if indexed(index, word) {
		return word
	}
	for at := 1; at <= len(word)-shortestEnd; at++ {
		first, second := strings.ToLower(word[:at]), strings.ToLower(word[at:])
		if !indexed(index, first) || !indexed(index, second) {
			continue
		}
		chunks := index.Every(slices.Concat(lex.Terms(first), lex.Terms(second)))
		for _, id := range chunks[:min(len(chunks), looked)] {
			if p := c.Passage(id); p != nil && follow(p.Context()+"\n"+p.Text, first, second) {
				return word[:at] + " " + word[at:]
			}
		}
	}
	return word
}

// follow reports whether a text has two words, in any of their forms, with one space or hyphen between them.
func follow(text, first, second string) bool {
	words, ending := prose.Words(text), lex.Terms(second)
	for i := 1; i < len(words); i++ {
		before, after := words[i-1], words[i]
		if after.Start == before.End+1 && strings.EqualFold(text[before.Start:before.End], first) &&
			slices.Equal(lex.Terms(text[after.Start:after.End]), ending) {
			return true
		}
	}
	return false
}
