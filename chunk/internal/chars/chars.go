// Package chars has the small tests on strings that the packages under chunk share. It touches
// only the strings that it is given, and imports nothing from ibid.
package chars

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// First returns the first rune of s, or utf8.RuneError if s is empty.
func First(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

// Last returns the last rune of s, or utf8.RuneError if s is empty.
func Last(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// StartsLower reports whether s starts with a lower-case letter.
func StartsLower(s string) bool { return unicode.IsLower(First(s)) }

// StartsUpper reports whether s starts with a capital.
func StartsUpper(s string) bool { return unicode.IsUpper(First(s)) }

// FirstWord returns the letters that s starts with.
func FirstWord(s string) string { return s[:len(s)-len(strings.TrimLeftFunc(s, unicode.IsLetter))] }

// LastWord returns the letters that s ends with.
func LastWord(s string) string { return s[len(strings.TrimRightFunc(s, unicode.IsLetter)):] }

// Letters returns the letters of s alone, in lower case.
func Letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// HasPrefix reports whether s starts with any of the prefixes.
func HasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// HasSuffix reports whether s ends with any of the suffixes.
func HasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// Contains reports whether s holds any of the parts.
func Contains(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// Blank overwrites b with spaces, which hides it from a parser and moves no offset.
func Blank(b []byte) {
	for i := range b {
		b[i] = ' '
	}
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return c >= '0' && c <= '9' }

// InIdentifier reports whether c may be part of a name in source code.
func InIdentifier(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || IsDigit(c) || c == '_' || c == '$' || c >= 0x80
}

// IdentifierEnd returns the end of the name in source code that starts at text[i], or i if none does.
func IdentifierEnd(text string, i int) int {
	for i < len(text) && InIdentifier(text[i]) {
		i++
	}
	return i
}
