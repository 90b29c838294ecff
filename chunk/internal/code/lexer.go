package code

import (
	"strings"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
)

type tokenKind uint8

const (
	punctuation tokenKind = iota
	word
	literal   // a string, character, number or regular expression
	directive // a whole preprocessor line
)

type token struct {
	start, end int32
	closer     int32 // for an opening bracket that is closed, the index of its partner
	kind       tokenKind
	opensLine  bool
}

// lexer splits a text into tokens, pairs their brackets and notes comments.
type lexer struct {
	*File
	syntax syntax
	tokens []token

	open       []int32 // brackets not yet closed
	conditions []condition
	// unclosed[q] is the end of the last line on which quote q was found not to
	// close. Not looking again keeps the scan linear.
	unclosed [128]int
}

// condition is an #if. When its first branch leaves brackets open, the other
// branches open the same ones again, and theirs must not count.
type condition struct {
	depth int
	muted bool
}

func (l *lexer) lex() {
	text := l.text
	l.tokens = make([]token, 0, len(text)/6+1)
	opensLine := true
	for i := 0; i < len(text); {
		c := text[i]
		if isSpace(c) {
			opensLine = opensLine || c == '\n'
			i++
			continue
		}
		if c == '\\' && strings.HasPrefix(text[i+1:], "\n") {
			i += 2
			continue
		}
		if end := l.commentEnd(i); end > i {
			l.addComment(i, end)
			i = end
			continue
		}
		kind, end := l.next(i, opensLine)
		l.tokens = append(l.tokens, token{start: int32(i), end: int32(end), kind: kind, opensLine: opensLine})
		switch kind {
		case punctuation:
			l.pair(c)
		case directive:
			l.branch(text[i:end])
		}
		i, opensLine = end, false
	}
}

// commentEnd returns i if no comment starts there.
func (l *lexer) commentEnd(i int) int {
	rest := l.text[i:]
	switch {
	case l.syntax == pythonSyntax:
		if rest[0] == '#' {
			return lineEnd(l.text, i)
		}
	case strings.HasPrefix(rest, "/*"):
		if l.syntax == rustSyntax {
			return nestedCommentEnd(l.text, i)
		}
		return after(l.text, i+2, "*/")
	case l.syntax == sqlSyntax:
		if strings.HasPrefix(rest, "--") {
			return lineEnd(l.text, i)
		}
	case strings.HasPrefix(rest, "//"), i == 0 && strings.HasPrefix(rest, "#!/"):
		return lineEnd(l.text, i)
	}
	return i
}

func nestedCommentEnd(text string, i int) int {
	for depth := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			if depth--; depth == 0 {
				return i + 2
			}
			i++
		}
	}
	return len(text)
}

func (l *lexer) next(i int, opensLine bool) (tokenKind, int) {
	text := l.text
	if end := l.literalEnd(i); end > i {
		return literal, end
	}
	switch c := text[i]; {
	case chars.IsDigit(c):
		end := chars.IdentifierEnd(text, i)
		for end+1 < len(text) && (text[end] == '.' || text[end] == '\'' && l.syntax == cSyntax) && chars.InIdentifier(text[end+1]) {
			end = chars.IdentifierEnd(text, end+1)
		}
		return literal, end
	case chars.InIdentifier(c), c == '#' && l.syntax == scriptSyntax:
		end := chars.IdentifierEnd(text, i+1)
		if prefixed := l.prefixedEnd(text[i:end], end); prefixed > end {
			return literal, prefixed
		}
		return word, end
	case c == '#' && opensLine && l.syntax == cSyntax:
		return directive, l.directiveEnd(i)
	}
	switch text[i:min(i+2, len(text))] {
	case "::", "->", "=>", "==", "!=", "<=", "+=", "-=", "|=", ":=":
		return punctuation, i + 2
	}
	return punctuation, i + 1
}

// directiveEnd follows continued lines, and stops before a closing comment.
func (l *lexer) directiveEnd(i int) int {
	end := i + 1
	for i = end; i < len(l.text) && l.text[i] != '\n'; {
		if rest := l.text[i:]; strings.HasPrefix(rest, "/*") || strings.HasPrefix(rest, "//") && l.text[i-1] != ':' {
			next := len(l.text) - len(strings.TrimLeft(l.text[l.commentEnd(i):], " \t"))
			if next == len(l.text) || l.text[next] == '\n' {
				break
			}
			i = next
			continue
		}
		switch c := l.text[i]; {
		case isSpace(c):
			i++
		case c == '\\' && strings.HasPrefix(l.text[i+1:], "\n"):
			i += 2
		default:
			i = max(i+1, l.literalEnd(i))
			end = i
		}
	}
	return end
}

func (l *lexer) pair(c byte) {
	if n := len(l.conditions); n > 0 && l.conditions[n-1].muted {
		return
	}
	here := int32(len(l.tokens) - 1)
	switch c {
	case '(', '[', '{':
		l.open = append(l.open, here)
	case ')', ']', '}':
		opener := "([{"[strings.IndexByte(")]}", c)]
		for len(l.open) > 0 {
			top := &l.tokens[l.open[len(l.open)-1]]
			matches := l.text[top.start] == opener
			if !matches && c != '}' { // only a brace closes what was left open inside it
				return
			}
			l.open = l.open[:len(l.open)-1]
			if matches {
				top.closer = here
				return
			}
		}
	}
}

// directiveName splits "# define X" into "define" and the offset after it.
func directiveName(line string) (string, int) {
	start := skipSpace(line, 1)
	end := chars.IdentifierEnd(line, start)
	return line[start:end], end
}

func (l *lexer) branch(line string) {
	name, _ := directiveName(line)
	last := len(l.conditions) - 1
	switch {
	case strings.HasPrefix(name, "if"):
		l.conditions = append(l.conditions, condition{len(l.open), last >= 0 && l.conditions[last].muted})
	case last >= 0 && strings.HasPrefix(name, "el"):
		c := &l.conditions[last]
		c.muted = c.muted || len(l.open) != c.depth
	case last >= 0 && name == "endif":
		l.conditions = l.conditions[:last]
	}
}
