package lex

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/ibid-wiki/ibid/internal/text/fold"
)

const (
	longestTerm = 64      // bytes; longer runs are data, not words
	cacheSize   = 200_000 // words
)

// analyzer remembers the terms of the words that it has seen.
type analyzer struct{ words map[string][]string }

var analyzers = sync.Pool{New: func() any { return &analyzer{words: map[string][]string{}} }}

// EachTerm calls emit with the terms of text, in order. Words are folded and
// stemmed; camelCase and snake_case give the whole and its parts; C++ and C#
// give the letter and a term of their own; Chinese, Japanese and Korean give each character and each pair.
func EachTerm(text string, emit func(term string)) {
	a := analyzers.Get().(*analyzer)
	defer analyzers.Put(a)
	var before rune // the CJK character before this one
	for i := 0; i < len(text); {
		r, size := runeAt(text, i)
		switch {
		case fold.IsCJK(r):
			r = fold.Han(r)
			if before != 0 {
				emit(string([]rune{before, r}))
			}
			emit(string(r))
			before = r
		case isWordRune(r):
			size = wordLength(text[i:])
			if word := text[i : i+min(size, longestTerm)]; isNumber(word) {
				emit(word) // a table's figures would only crowd the words out of the cache
			} else {
				for _, term := range a.terms(word) {
					emit(term)
				}
			}
			if size == 1 && !isASCIIDigit(r) && hasLanguageSuffix(text[i+1:]) {
				emit(strings.ToLower(text[i : i+2]))
			}
			before = 0
		case r != '\n' && r != '\r': // a wrapped line does not end a Chinese word
			before = 0
		}
		i += size
	}
}

// hasLanguageSuffix reports whether what follows a letter makes it a name such as C++ or F#.
func hasLanguageSuffix(rest string) bool {
	if after, ok := strings.CutPrefix(rest, "#"); ok {
		next, _ := utf8.DecodeRuneInString(after)
		return !isWordRune(next)
	}
	return strings.HasPrefix(rest, "++")
}

func runeAt(text string, i int) (rune, int) {
	if text[i] < utf8.RuneSelf {
		return rune(text[i]), 1
	}
	return utf8.DecodeRuneInString(text[i:])
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || isASCIIDigit(r)
	}
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !fold.IsCJK(r)
}

func isASCIIDigit(r rune) bool { return r >= '0' && r <= '9' }

// isNumber reports whether a word has only digits and points, and so is its own term.
func isNumber(word string) bool {
	for i := range len(word) {
		if !isASCIIDigit(rune(word[i])) && word[i] != '.' {
			return false
		}
	}
	return true
}

// wordLength measures the word that text starts with. Underscores and soft
// hyphens join letters; a point joins digits, and so does a thousands comma.
func wordLength(text string) int {
	var last rune
	for i := 0; i < len(text); {
		r, size := runeAt(text, i)
		if !isWordRune(r) {
			if i+size == len(text) {
				return i
			}
			next, _ := runeAt(text, i+size)
			joins := (r == '_' || r == '\u00ad') && isWordRune(next) ||
				isASCIIDigit(last) && (r == '.' && isASCIIDigit(next) || r == ',' && leadingDigits(text[i+1:]) == 3)
			if !joins {
				return i
			}
		}
		last, i = r, i+size
	}
	return len(text)
}

func leadingDigits(text string) (n int) {
	for n < len(text) && n < 4 && isASCIIDigit(rune(text[n])) {
		n++
	}
	return n
}

func (a *analyzer) terms(word string) []string {
	terms, seen := a.words[word]
	if seen {
		return terms
	}
	word = strings.Clone(word) // the cache must not keep a whole book alive
	plain := strings.ReplaceAll(fold.Marks(strings.ToValidUTF8(word, "")), ",", "")
	parts := splitIdentifier(plain)
	if len(parts) > 1 {
		terms = append(terms, stem(strings.Join(parts, "")))
	}
	for _, part := range parts {
		terms = append(terms, stem(part))
	}
	if len(a.words) >= cacheSize {
		clear(a.words)
	}
	a.words[word] = terms
	return terms
}

// splitIdentifier cuts "parseHTTPHeader_v2" into parse, HTTP, Header and v2.
func splitIdentifier(word string) (parts []string) {
	for piece := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '_' }) {
		runes, start := []rune(piece), 0
		for i := 1; i < len(runes); i++ {
			rest := runes[i+1:]
			opensWord := len(rest) > 0 && unicode.IsLower(rest[0]) && (len(rest) > 1 || rest[0] != 's') // not "URLs"
			if unicode.IsUpper(runes[i]) && (unicode.IsLower(runes[i-1]) || opensWord) {
				parts, start = append(parts, string(runes[start:i])), i
			}
		}
		parts = append(parts, string(runes[start:]))
	}
	return parts
}

func stem(word string) string {
	word = strings.ToLower(word)
	if base, ok := irregular[word]; ok {
		word = base
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Terms returns the terms of a text, in order, without those that only frame a question.
func Terms(text string) []string {
	var terms, stops []string
	EachTerm(text, func(term string) {
		if isStop(term) {
			stops = append(stops, term)
		} else {
			terms = append(terms, term)
		}
	})
	if len(terms) == 0 {
		return stops
	}
	return terms
}
