package subject

import (
	"strings"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// wordEnd returns the end of the word that starts at i, and the end of its possessive.
// Both are i if no word starts there. Han characters, and the full-width letters
// that are set among them, are left to the Chinese rules.
func wordEnd(text string, i int) (end, resume int) {
	kind, end := lex.Scan(text, i, joinsName)
	if kind == lex.Mark || kind == lex.Han || text[i] >= utf8.RuneSelf && text[i:end] >= "\uff00" {
		return i, i
	}
	if end == len(text) || text[end] == ' ' {
		return end, end
	}
	mark, size := utf8.DecodeRuneInString(text[end:])
	switch {
	case (mark == '+' || mark == '#') && end == i+1 && 'A' <= text[i] && text[i] <= 'Z': // C++, F#
		if end++; strings.HasPrefix(text[end:], "+") {
			end++
		}
	case isPossessive(mark, text[end+size:]):
		return end, end + size + len("s")
	}
	return end, end
}

// joinsName keeps "Saint-Denis", "AT&T", "U.S", "2.1" and "O'Brien" whole.
func joinsName(word string, mark rune, rest string) bool {
	switch mark {
	case '-':
		return word[0] > 'Z' || !hasModifierTail(rest)
	case '&':
		return true
	case '.':
		before, _ := utf8.DecodeLastRuneInString(word[:len(word)-1])
		afterInitial := len(word) == 1 || strings.ContainsRune(".-&'’", before)
		return (afterInitial || isDigit(word[len(word)-1])) && (isDigit(rest[0]) || !lex.AtWord(rest, 1))
	case '\'', '’':
		return !isPossessive(mark, rest)
	}
	return false
}

func isPossessive(mark rune, rest string) bool {
	return (mark == '\'' || mark == '’') && rest != "" && rest[0]|0x20 == 's' && !lex.AtWord(rest, 1)
}

// hasModifierTail reports whether a hyphen before rest makes an adjective of a name, as in "London-based".
func hasModifierTail(rest string) bool {
	for _, tail := range [...]string{"based", "born", "speaking", "language", "owned", "led", "era", "style", "like", "winning", "nominated"} {
		if strings.HasPrefix(rest, tail) && !lex.AtWord(rest, len(tail)) {
			return true
		}
	}
	return false
}
