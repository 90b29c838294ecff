package code

import "strings"

// reader finds declarations among tokens. Its positions are token indexes, and
// its ranges are half-open.
type reader struct {
	lexer
	modules map[string]bool   // the names that imports bring in
	exports map[string]bool   // the names that a script exports apart from their declarations
	roots   map[string]string // in Rust, the first element of the path that brought in each name
}

// maxNesting bounds how deep types and namespaces are looked into.
const maxNesting = 12

func newReader(f *File, s syntax) *reader {
	r := &reader{lexer: lexer{File: f, syntax: s}, modules: map[string]bool{}, exports: map[string]bool{}, roots: map[string]string{}}
	r.lex()
	f.findLicence(len(f.text))
	return r
}

// at returns the text of token i, or "" if there is none.
func (r *reader) at(i int) string {
	if i < 0 || i >= len(r.tokens) {
		return ""
	}
	return r.text[r.tokens[i].start:r.tokens[i].end]
}

func (r *reader) is(i int, kind tokenKind) bool {
	return i >= 0 && i < len(r.tokens) && r.tokens[i].kind == kind
}

// opens reports whether token i is the given bracket, and is closed.
func (r *reader) opens(i int, bracket string) bool {
	return r.at(i) == bracket && r.tokens[i].closer > 0
}

// skip returns the position after token i, or after the brackets that it opens.
func (r *reader) skip(i int) int {
	if i < len(r.tokens) && r.tokens[i].closer > 0 {
		return int(r.tokens[i].closer) + 1
	}
	return i + 1
}

// skipAngles returns the position after the <...> at i, or i if there is none.
func (r *reader) skipAngles(i, end int) int {
	if r.at(i) != "<" {
		return i
	}
	for depth := 0; i < end && r.at(i) != ";"; i = r.skip(i) {
		switch r.at(i) {
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return min(i, end)
}

// find returns the position of the first such token outside brackets, or end.
func (r *reader) find(i, end int, text string) int {
	for i < end && r.at(i) != text {
		i = r.skip(i)
	}
	return min(i, end)
}

// span covers the tokens from first up to end, of which there is at least one.
func (r *reader) span(first, end int) Span {
	return Span{int(r.tokens[first].start), int(r.tokens[end-1].end)}
}

// joined returns the tokens' text without spaces.
func (r *reader) joined(first, end int) string {
	var b strings.Builder
	for i := first; i < end; i++ {
		b.WriteString(r.at(i))
	}
	return b.String()
}

// importing records an import statement, and notes the names that it brings in.
func (r *reader) importing(first, end int, paths ...string) {
	for i := first; i < end; i++ {
		if r.is(i, word) {
			r.modules[r.at(i)] = true
		}
	}
	statement := r.span(first, end)
	whole, _ := r.documented(statement)
	if statement.Start-whole.Start > 120 { // a long comment is about the file
		whole.Start = statement.Start
	}
	r.addImports(whole, paths...)
}

// isConstantName reports whether a name is written in capitals.
func isConstantName(name string) bool {
	return !strings.ContainsFunc(name, func(c rune) bool { return c >= 'a' }) &&
		strings.ContainsFunc(name, func(c rune) bool { return c >= 'A' && c <= 'Z' })
}

func isCapitalised(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

// pathEnd returns the position after the "a.b.c" at i.
func (r *reader) pathEnd(i int) int {
	if !r.is(i, word) {
		return i
	}
	for i++; r.at(i) == "." && r.is(i+1, word); {
		i += 2
	}
	return i
}
