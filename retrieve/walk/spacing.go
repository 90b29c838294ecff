package walk

import (
	"context"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/retrieve"
)

// respacing is another way to write a stretch of a question: two words as one, or one as two.
type respacing struct {
	chunk.Span
	// first and second are in lower case.
	first, second string
	joins         bool
}

func (r respacing) joined() string { return r.first + r.second }

// respace writes a question's compounds as the sources do, where they have only the other form:
// "time out" as "timeout", and "healthcare" as "health care".
func respace(ctx context.Context, r reader, text string) (string, error) {
	const looked = 20
	ways, err := indexedWays(ctx, r, respacings(text))
	if err != nil {
		return "", err
	}
	queries := make([]retrieve.Query, len(ways))
	for i, way := range ways {
		if queries[i].Every = true; way.joins {
			queries[i].Terms = lex.Terms(way.first + " " + way.second)
		} else {
			queries[i].Terms = slices.Concat(lex.Terms(way.first), lex.Terms(way.second))
		}
	}
	together, err := r.search(ctx, queries...)
	var out strings.Builder
	done := 0
	for i, hits := range together {
		way := ways[i]
		cut, apart := way.Start+len(way.first), func(hit retrieve.Hit) bool {
			p := r.c.Claims.Passage(hit.Chunk)
			return p != nil && follow(p.Context()+"\n"+p.Text, way.first, way.second)
		}
		switch {
		case way.Start < done:
		case way.joins && len(hits) == 0:
			out.WriteString(text[done:cut] + way.second)
			done = way.End
		case !way.joins && slices.ContainsFunc(hits[:min(len(hits), looked)], apart):
			out.WriteString(text[done:cut] + " " + text[cut:way.End])
			done = way.End
		}
	}
	return out.String() + text[done:], err
}

// respacings lists, for each word in turn, its joining to the next and then each way to cut it.
func respacings(text string) (ways []respacing) {
	const shortest = 2
	words := prose.Words(text)
	for i, span := range words {
		if !isPlain(text[span.Start:span.End]) {
			continue
		}
		word := strings.ToLower(text[span.Start:span.End])
		if i+1 < len(words) {
			next := words[i+1]
			gap, second := text[span.End:next.Start], text[next.Start:next.End]
			if isPlain(second) && (gap == "-" || gap == " " && min(len(word), len(second)) >= shortest) {
				ways = append(ways, respacing{chunk.Span{Start: span.Start, End: next.End}, word, strings.ToLower(second), true})
			}
		}
		for at := 1; at <= len(word)-shortest; at++ {
			ways = append(ways, respacing{span, word[:at], word[at:], false})
		}
	}
	return ways
}

// indexedWays keeps the joinings whose compound some chunk has, and the cuts of a word that none has into two that some have.
func indexedWays(ctx context.Context, r reader, ways []respacing) ([]respacing, error) {
	termOf, indexed := map[string]string{}, map[string]bool{}
	learn := func(wordsOf func(respacing) []string) error {
		var terms []string
		for _, way := range ways {
			for _, word := range wordsOf(way) {
				if _, known := termOf[word]; !known {
					termOf[word] = lex.Terms(word)[0]
					terms = append(terms, termOf[word])
				}
			}
		}
		found, err := r.lookUp(ctx, terms)
		for _, term := range found {
			indexed[term.Text] = term.Chunks > 0
		}
		return err
	}
	if err := learn(func(way respacing) []string { return []string{way.joined()} }); err != nil {
		return nil, err
	}
	ways = slices.DeleteFunc(ways, func(way respacing) bool { return indexed[termOf[way.joined()]] != way.joins })
	err := learn(func(way respacing) []string { return []string{way.first, way.second} })
	return slices.DeleteFunc(ways, func(way respacing) bool {
		if way.joins { // "help ed" is no compound, though the stemmer finds a word in it
			return slices.Contains(lex.Terms(way.first+" "+way.second), termOf[way.joined()])
		}
		return !indexed[termOf[way.first]] || !indexed[termOf[way.second]]
	}), err
}

// isPlain reports whether a word is of English letters, and so can be cut at any byte.
func isPlain(word string) bool {
	const longest = 24
	return len(word) <= longest && strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz") == ""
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
