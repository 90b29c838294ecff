package subject

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// letterAt returns the width of the letter or digit at text[i], or 0. Scripts
// without spaces between words are left to the Chinese rules.
func letterAt(text string, i int) int {
	if i >= len(text) {
		return 0
	}
	if b := text[i]; b < utf8.RuneSelf {
		if b|0x20-'a' < 26 || isDigit(b) {
			return 1
		}
		return 0
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	if r < 0x2000 && (unicode.IsLetter(r) || unicode.IsMark(r)) || 0xFB00 <= r && r <= 0xFB06 {
		return size
	}
	return 0
}

// wordEnd returns the end of the word that starts at i, and the end of its possessive.
func wordEnd(text string, i int) (end, resume int) {
	start, piece := i, i
	for {
		for n := letterAt(text, i); n > 0; n = letterAt(text, i) {
			i += n
		}
		if i == len(text) {
			return i, i
		}
		width := 1
		switch text[i] {
		case '-':
			if text[start] <= 'Z' && hasModifierTail(text[i+1:]) {
				return i, i
			}
		case '&':
		case '.':
			if i-piece != 1 && !isDigit(text[i-1]) || letterAt(text, i+1) == 0 || !isDigit(text[i+1]) && letterAt(text, i+2) > 0 {
				return i, i
			}
		case '+', '#':
			if i-start == 1 && text[start] >= 'A' && text[start] <= 'Z' {
				if i++; i < len(text) && text[i] == '+' {
					i++
				}
			}
			return i, i
		case '\'', "’"[0]:
			if text[i] != '\'' {
				if width = len("’"); !strings.HasPrefix(text[i:], "’") {
					return i, i
				}
			}
			if j := i + width; j < len(text) && text[j]|0x20 == 's' && letterAt(text, j+1) == 0 {
				return i, j + 1
			}
		default:
			return i, i
		}
		if letterAt(text, i+width) == 0 {
			return i, i
		}
		i += width
		piece = i
	}
}

// hasModifierTail reports whether a hyphen before rest makes an adjective of a name, as in "London-based".
func hasModifierTail(rest string) bool {
	for _, tail := range [...]string{"based", "born", "speaking", "language", "owned", "led", "era", "style", "like", "winning", "nominated"} {
		if strings.HasPrefix(rest, tail) && letterAt(rest, len(tail)) == 0 {
			return true
		}
	}
	return false
}
