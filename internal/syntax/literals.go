package syntax

import (
	"regexp"
	"sync"
)

// A comment or a string that is never closed runs to the end of its line or, if it may span lines, of the text.
const (
	slashComment = `//.*|/\*(?s:.*?)(?:\*/|$)`
	hashComment  = `#.*`
	doubleQuoted = `"(?:[^"\\\n]|(?s:\\.?))*"?`
	singleQuoted = `'(?:[^'\\\n]|(?s:\\.?))*'?`
	tripleQuoted = `"""(?s:\\.?|[^\\])*?(?:"""|$)|` + doubleQuoted
)

// literalsOf returns patterns for the comments and the strings of a language, named as package chunk names it.
func literalsOf(language string) (comments, quoted string) {
	switch language {
	case "go":
		return slashComment, doubleQuoted + "|" + singleQuoted + "|`[^`]*`?"
	case "python":
		return hashComment, tripleQuoted + `|'''(?s:\\.?|[^\\])*?(?:'''|$)|` + singleQuoted
	case "javascript", "typescript":
		return slashComment, tripleQuoted + "|" + singleQuoted + "|`(?s:\\\\.?|[^`\\\\])*`?"
	case "rust": // where a lone ' starts a lifetime
		return slashComment, tripleQuoted + `|'"[^'\n]*'?`
	case "sql":
		return `--.*|/\*(?s:.*?)(?:\*/|$)`, `'[^']*'?`
	case "lua", "haskell":
		return `--\[\[(?s:.*?)(?:\]\]|$)|\{-(?s:.*?)(?:-\}|$)|--.*`, doubleQuoted
	case "xml", "vue", "svelte":
		return `<!--(?s:.*?)(?:-->|$)`, doubleQuoted
	case "json", "css":
		return `/\*(?s:.*?)(?:\*/|$)`, doubleQuoted
	case "yaml", "toml", "ini", "makefile", "dockerfile", "cmake", "hcl", "shell", "ruby", "perl", "r", "elixir", "julia", "powershell":
		return hashComment, doubleQuoted + "|" + singleQuoted
	}
	return slashComment, tripleQuoted + "|" + singleQuoted // C and its descendants
}

var literalPatterns sync.Map // by language

// Literals is Kinds for telling code from text: it marks only Comment and String.
// It is quick enough for a query, and its result never depends on the clock.
func Literals(language, code string) []Kind {
	kinds := make([]Kind, len(code))
	if language == "" {
		return kinds
	}
	pattern, known := literalPatterns.Load(language)
	if !known {
		comments, quoted := literalsOf(language)
		pattern = regexp.MustCompile("(" + comments + ")|" + quoted)
		literalPatterns.Store(language, pattern)
	}
	for _, found := range pattern.(*regexp.Regexp).FindAllStringSubmatchIndex(code, -1) {
		kind := String
		if found[2] >= 0 {
			kind = Comment
		}
		for at := found[0]; at < found[1]; at++ {
			kinds[at] = kind
		}
	}
	return kinds
}
