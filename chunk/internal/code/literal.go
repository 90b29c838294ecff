package code

import (
	"strings"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// literalEnd returns the end of the string, character or regular expression
// that starts at i, or i if none does.
func (l *lexer) literalEnd(i int) int {
	text := l.text
	switch c := text[i]; {
	case c == '`' && l.syntax == scriptSyntax:
		return l.templateEnd(i)
	case c == '/' && l.syntax == scriptSyntax && l.expectsOperand():
		return l.quotedEnd(i)
	case c == '$' && l.syntax == sqlSyntax: // $tag$ ... $tag$
		if tag, _, ok := strings.Cut(text[i+1:chars.IdentifierEnd(text[:min(len(text), i+64)], i)], "$"); ok {
			return after(text, i+len(tag)+2, "$"+tag+"$")
		}
	case c != '"' && c != '\'':
	case l.syntax == sqlSyntax:
		return sqlStringEnd(text, i)
	case (l.syntax == pythonSyntax || l.syntax == javaSyntax) && i+2 < len(text) && text[i+1] == c && text[i+2] == c:
		return escapedEnd(text, i+3, text[i:i+3])
	case l.syntax == rustSyntax && c == '"':
		return escapedEnd(text, i+1, `"`)
	case l.syntax == rustSyntax: // a character, unless it is a lifetime
		if r, n := utf8.DecodeRuneInString(text[i+1:]); r == '\\' || strings.HasPrefix(text[i+1+n:], "'") {
			return l.quotedEnd(i)
		}
		return chars.IdentifierEnd(text, i+1)
	default:
		return l.quotedEnd(i)
	}
	return i
}

// prefixedEnd returns the end of a string at i that the given word is a prefix of, or i.
func (l *lexer) prefixedEnd(prefix string, i int) int {
	rest := l.text[i:]
	if len(prefix) > 3 || rest == "" || rest[0] != '"' && rest[0] != '\'' && rest[0] != '#' {
		return i
	}
	switch {
	case l.syntax == pythonSyntax && rest[0] != '#' && strings.Trim(prefix, "rRbBuUfFtT") == "":
		return l.literalEnd(i)
	case l.syntax == rustSyntax && (prefix == "r" || prefix == "br" || prefix == "cr"):
		if quoted := strings.TrimLeft(rest, "#"); strings.HasPrefix(quoted, `"`) {
			hashes := rest[:len(rest)-len(quoted)]
			return after(l.text, i+len(hashes)+1, `"`+hashes)
		}
	case l.syntax == cSyntax && rest[0] == '"' && strings.TrimLeft(prefix, "uUL8") == "R":
		if tag, _, ok := strings.Cut(rest[1:min(len(rest), 18)], "("); ok {
			return after(l.text, i+len(tag)+2, ")"+tag+`"`)
		}
	}
	return i
}

// quotedEnd returns the end of a literal that must close on its line. If it
// does not, as with an apostrophe in JSX text, it returns i.
func (l *lexer) quotedEnd(i int) int {
	text, quote := l.text, l.text[i]
	if i < l.unclosed[quote] {
		return i
	}
	inClass := false
	j := i + 1
	for ; j < len(text) && text[j] != '\n'; j++ {
		switch c := text[j]; {
		case c == '\\':
			j++
		case quote == '/' && (c == '[' || c == ']'):
			inClass = c == '['
		case c == quote && !inClass:
			return j + 1
		}
	}
	l.unclosed[quote] = j
	return i
}

// escapedEnd returns the offset past the first closer from i that no backslash escapes.
func escapedEnd(text string, i int, closer string) int {
	for ; i < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == closer[0] && strings.HasPrefix(text[i:], closer) {
			return i + len(closer)
		}
	}
	return len(text)
}

// sqlStringEnd serves dialects with and without backslash escapes: a quote
// after a backslash ends the string only where a string could end.
func sqlStringEnd(text string, i int) int {
	quote := text[i]
	for i++; i < len(text); i++ {
		if rest := text[i+1:]; text[i] == '\\' && rest != "" {
			if rest[0] != quote || len(rest) > 1 && !strings.ContainsRune(",;)\n", rune(rest[1])) {
				i++
			}
		} else if text[i] == quote {
			return i + 1
		}
	}
	return len(text)
}

// templateEnd follows `a ${b + `c`} d` to its end.
func (l *lexer) templateEnd(i int) int {
	text, open := l.text, []byte{'`'}
	for i++; i < len(text); i++ {
		c, inText := text[i], open[len(open)-1] == '`'
		switch {
		case c == '\\':
			i++
		case inText && c == '`', !inText && c == '}':
			if open = open[:len(open)-1]; len(open) == 0 {
				return i + 1
			}
		case inText:
			if strings.HasPrefix(text[i:], "${") {
				open = append(open, '{')
				i++
			}
		case c == '`' || c == '{':
			open = append(open, c)
		case l.commentEnd(i) > i:
			i = l.commentEnd(i) - 1
		case c == '"' || c == '\'' || c == '/' && text[i-1] == '(':
			i = max(i, l.quotedEnd(i)-1)
		}
	}
	return len(text)
}

var beforeOperand = lex.Set(`return typeof case in of void delete throw yield await else`)

// expectsOperand reports whether a slash here opens a regular expression.
func (l *lexer) expectsOperand() bool {
	if len(l.tokens) == 0 {
		return true
	}
	last := l.tokens[len(l.tokens)-1]
	text := l.text[last.start:last.end]
	if last.kind == punctuation {
		return !strings.Contains(")]}<", text)
	}
	return beforeOperand[text]
}
