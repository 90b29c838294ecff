// Package syntax says what each byte of code belongs to: in full, with chroma's lexers, to colour it,
// or roughly, to tell code from text. It takes any fragment of a file, does no I/O and imports nothing
// from ibid.
package syntax

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v3"
	"github.com/alecthomas/chroma/v3/lexers" // version 2 parses every lexer's XML when the program starts
)

// Kind is what a byte of code belongs to.
type Kind uint8

// The kinds.
const (
	Plain Kind = iota
	Comment
	String
	Number
	Keyword
	Call
)

// Class is the kind's name in the style sheet.
func (k Kind) Class() string { return [...]string{"", "com", "str", "num", "key", "call"}[k] }

// A lexer backtracks, so crafted text can take quadratic time. These allow many times what real code needs.
const timeToStart, timePerByte, mostTime = 100 * time.Millisecond, 50 * time.Microsecond, 10 * time.Second

// readAs names the lexer for a language that chroma lacks, or whose own cannot be interrupted.
var readAs = map[string]string{"gomod": "go", "m4": "shell", "svelte": "html"}

// Kinds returns the kind of each byte of code. Prose, an unknown language, and
// whatever the lexer does not reach in time are Plain.
func Kinds(language, code string) (kinds []Kind) {
	kinds, language = make([]Kind, len(code)), strings.ToLower(language)
	if language == "" || language == "markdown" || language == "md" {
		return kinds
	}
	// The other types of lexer read the whole text before they yield a token.
	lexer, ok := lexers.Get(cmp.Or(readAs[language], language)).(*chroma.RegexLexer)
	if !ok {
		return kinds
	}
	defer func() { _ = recover() }() // chroma panics when one match takes too long
	text, at := regular(code), 0
	tokens, err := lexer.Tokenise(nil, text)
	if err != nil {
		return kinds
	}
	deadline := time.Now().Add(min(mostTime, timeToStart+timePerByte*time.Duration(len(code))))
	for token := range tokens {
		// Tokens have no offsets, and some rules drop part of what they match.
		skipped := strings.Index(text[at:], token.Value)
		if skipped < 0 || time.Now().After(deadline) {
			break
		}
		at += skipped
		for end, kind := min(at+len(token.Value), len(code)), kindOf(token.Type); at < end; at++ {
			kinds[at] = kind
		}
	}
	return kinds
}

// regular returns code as valid UTF-8 with only LF and no byte order mark, each byte at its own offset, and a final LF.
func regular(code string) string {
	text := []byte(strings.ReplaceAll(code, "\r", "\n") + "\n")
	for at, r := range code {
		if r == utf8.RuneError || r == '\ufeff' {
			_, size := utf8.DecodeRuneInString(code[at:])
			copy(text[at:at+size], "   ")
		}
	}
	return string(text)
}

func kindOf(t chroma.TokenType) Kind {
	switch {
	case t.InCategory(chroma.Comment):
		return Comment
	case t.InSubCategory(chroma.String):
		return String
	case t.InSubCategory(chroma.Number):
		return Number
	case t.InCategory(chroma.Keyword), t == chroma.OperatorWord:
		return Keyword
	case t == chroma.NameFunction, t == chroma.NameBuiltin:
		return Call
	}
	return Plain
}
