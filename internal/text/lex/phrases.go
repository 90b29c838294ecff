package lex

import (
	"slices"
	"strings"
)

// Phrases finds the longest known phrase at a place in a sentence, ignoring
// case, accents and spacing. The zero value is empty.
type Phrases[T any] struct {
	byFirst map[uint32][]phrase[T]
	filter  [128]uint64 // a bit for each first word, which spares most words the map
}

type phrase[T any] struct {
	words []string
	value T
}

// Add gives a value to each phrase of a comma-separated list. Of two equal phrases the first holds.
func (p *Phrases[T]) Add(list string, value T) {
	if p.byFirst == nil {
		p.byFirst = map[uint32][]phrase[T]{}
	}
	for text := range strings.SplitSeq(list, ",") {
		// The leading word keeps a phrase such as ">" from being read as a line's marker.
		tokens := Append(nil, "a "+text)[1:]
		if len(tokens) == 0 {
			continue
		}
		words := make([]string, len(tokens))
		for i, t := range tokens {
			words[i] = t.Lower
		}
		known := append(p.byFirst[tokens[0].Hash], phrase[T]{words, value})
		slices.SortStableFunc(known, func(a, b phrase[T]) int { return len(b.words) - len(a.words) })
		p.byFirst[tokens[0].Hash] = known
		p.filter[tokens[0].Hash>>6%128] |= 1 << (tokens[0].Hash % 64)
	}
}

// Match returns the value and the length in tokens of the phrase that starts at ts[i], or a length of 0.
func (p *Phrases[T]) Match(ts Tokens, i int) (value T, length int) {
	if i < 0 || i >= len(ts) || p.filter[ts[i].Hash>>6%128]&(1<<(ts[i].Hash%64)) == 0 {
		return value, 0
	}
	known := p.byFirst[ts[i].Hash]
next:
	for k := range known {
		for n, w := range known[k].words {
			if i+n >= len(ts) || ts[i+n].Lower != w {
				continue next
			}
		}
		return known[k].value, len(known[k].words)
	}
	return value, 0
}
