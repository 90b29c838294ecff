package subject

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/fold"
)

// maxPhrasesPerWord bounds the work at one token.
const maxPhrasesPerWord = 32

// phrase is a known title or term, to be found wherever its words occur.
type phrase struct {
	words   []int32
	name    *name
	anyCase bool // else it needs the capitals that it has in words
}

// addPhrase has findUses look for words as a use of n.
func (f *finder) addPhrase(words []int32, n *name, anyCase bool) {
	if len(words) > 1 && f.baseOf(words[0]).text == "the" {
		words = words[1:]
	}
	if len(words) == 0 || len(words) > 2*maxRun || len(words) == 1 && f.words[words[0]].class&function != 0 {
		return
	}
	f.indexPhrase(phrase{words, n, anyCase})
	if anyCase {
		for _, inflected := range f.inflections(words) {
			f.indexPhrase(phrase{inflected, n, true})
		}
	}
}

func (f *finder) indexPhrase(p phrase) {
	first := f.words[p.words[0]].base
	list := f.phrases[first]
	if len(list) < maxPhrasesPerWord && !slices.ContainsFunc(list, func(q phrase) bool { return slices.Equal(q.words, p.words) }) {
		f.words[first].startsPhrase = true
		f.phrases[first] = append(list, p)
	}
}

// inflections returns the plural or singular of a term, and in German its
// declined forms, as far as the text has their words.
func (f *finder) inflections(words []int32) [][]int32 {
	var all [][]int32
	vary := func(words []int32, at int, texts ...string) {
		for _, text := range texts {
			if id, ok := f.ids[text]; ok && id != f.words[words[at]].base && f.words[id].class&function == 0 {
				changed := slices.Clone(words)
				changed[at] = id
				all = append(all, changed)
			}
		}
	}
	last := len(words) - 1
	text := f.baseOf(words[last]).text
	if !f.isGerman {
		vary(words, last, text+"s", text+"es", strings.TrimSuffix(text, "y")+"ies", singular(text))
		return all
	}
	vary(words, last, text+"e", text+"en", text+"n", text+"s", text+"es")
	if last == 1 {
		stem := strings.TrimSuffix(strings.TrimRight(f.baseOf(words[0]).text, "rsnm"), "e")
		for _, noun := range append(slices.Clone(all), words) {
			vary(noun, 0, stem+"e", stem+"er", stem+"es", stem+"en", stem+"em")
		}
	}
	return all
}

func singular(text string) string {
	if stem, ok := strings.CutSuffix(text, "ies"); ok && len(stem) > 2 {
		return stem + "y"
	}
	if n := len(text); n > 3 && text[n-1] == 's' && !strings.ContainsRune("sui", rune(text[n-2])) {
		return text[:n-1]
	}
	return text
}

// phraseAt returns the longest phrase that starts at token i, and its end.
func (f *finder) phraseAt(i, end int) (*name, int) {
	if !f.baseAt(i).startsPhrase {
		return nil, i
	}
	var best *name
	bestEnd := i
	for _, p := range f.phrases[f.wordAt(i).base] {
		if to := i + len(p.words); to > bestEnd && to <= end && f.matches(p, i) {
			best, bestEnd = p.name, to
		}
	}
	return best, bestEnd
}

func (f *finder) matches(p phrase, at int) bool {
	for k, id := range p.words {
		want, got := &f.words[id], f.wordAt(at+k)
		switch {
		case want.base != got.base:
			return false
		case p.anyCase && k > 0 && strings.IndexByte(",;.:(|", f.tokens[at+k].before) >= 0:
			return false
		case p.anyCase && f.isGerman && k == len(p.words)-1 && got.shape == lower && (k > 0 || want.shape != lower || f.words[want.base].asCapital > 0):
			return false
		case !p.anyCase && k == 0 && want.shape >= capital && got.shape == lower && want.class&function == 0:
			return false
		case len(p.words) == 1 && len(want.text) <= maxAcronym && (want.shape == capitals) != (got.shape == capitals):
			return false
		}
	}
	return true
}

// occurrences counts the places where words occur, and those of them in lower case.
func (f *finder) occurrences(words []int32) (all, inLower int) {
	if len(words) > 1 && f.baseOf(words[0]).text == "the" {
		words = words[1:]
	}
	if len(words) == 0 || len(words) > 2*maxRun || f.baseOf(words[0]).uses == 0 {
		return 0, 0
	}
	first := f.words[words[0]].base
	for i := 0; i+len(words) <= len(f.tokens); i++ {
		k := 0
		for f.wordAt(i).base == first && k < len(words) && f.wordAt(i+k).base == f.words[words[k]].base {
			k++
		}
		if k == len(words) {
			all++
			if f.wordAt(i).shape == lower {
				inLower++
			}
		}
	}
	return all, inLower
}

func hasCJK(text string) bool { return strings.ContainsFunc(text, fold.IsCJK) }
