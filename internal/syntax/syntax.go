// Package syntax finds the comments, strings, numbers and keywords of code, to colour
// it or to tell code from text. It reads any fragment of a file, and costs nothing at start-up.
package syntax

import (
	"slices"
	"strings"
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

// delimited is a comment or a string.
type delimited struct {
	open, close string
	kind        Kind
	// long ones may span lines, and raw ones have no escapes.
	long, raw bool
}

type grammar struct {
	forms    []delimited
	keywords string
	anyCase  bool
}

func grammarOf(language string) (g grammar, known bool) {
	line := func(open string) delimited { return delimited{open, "\n", Comment, false, true} }
	block := func(open, close string) delimited { return delimited{open, close, Comment, true, true} }
	double, single := delimited{`"`, `"`, String, false, false}, delimited{"'", "'", String, false, false}
	triple := delimited{`"""`, `"""`, String, true, false}
	slashes := []delimited{line("//"), block("/*", "*/"), triple, double}
	const common = " if else for while return break continue true false "
	const objects = common + "class new this null try catch finally throw switch case default do static public private protected import enum void const interface extends "
	switch strings.ToLower(language) {
	case "", "text", "txt", "markdown", "md", "mermaid":
		return g, false
	case "go":
		g.forms = append(slashes, single, delimited{"`", "`", String, true, true})
		g.keywords = common + "package import func type struct interface map chan var const range switch case default select go defer goto fallthrough nil iota "
	case "python", "py":
		g.forms = []delimited{line("#"), triple, {"'''", "'''", String, true, false}, double, single}
		g.keywords = common + "def class import from as elif try except finally raise with yield lambda pass in is not and or None True False async await global nonlocal assert del "
	case "javascript", "js", "jsx", "typescript", "ts", "tsx":
		g.forms = append(slashes, single, delimited{"`", "`", String, true, false})
		g.keywords = objects + "function let var export from async await yield typeof instanceof in of undefined type implements readonly "
	case "rust", "rs":
		g.forms = append(slashes, delimited{`'"`, "'", String, false, true})
		g.keywords = common + "fn let mut pub use mod struct enum trait impl match loop in as ref self Self where const static unsafe async await move dyn type crate "
	case "sql":
		g.forms, g.anyCase = []delimited{line("--"), block("/*", "*/"), {"'", "'", String, true, true}}, true
		g.keywords = " select from where and or not null insert into values update set delete create alter drop table view index primary foreign key references unique default join left right inner outer on as group order by having limit union case when then else end with "
	case "lua", "haskell", "elm":
		g.forms = []delimited{block("--[[", "]]"), block("{-", "-}"), line("--"), double}
		g.keywords = common + "function local end then elseif do nil and or not module import data type where let in case of "
	case "html", "xml", "svg", "vue", "svelte":
		g.forms = []delimited{block("<!--", "-->"), double}
	case "json", "css":
		g.forms, g.keywords = []delimited{block("/*", "*/"), double}, " true false null "
	case "yaml", "yml", "toml", "ini", "make", "makefile", "dockerfile", "cmake", "hcl", "terraform":
		g.forms, g.keywords = []delimited{line("#"), double, single}, " true false null "
	case "shell", "sh", "bash", "zsh", "ruby", "rb", "perl", "r", "elixir", "julia", "powershell":
		g.forms = []delimited{line("#"), double, single}
		g.keywords = common + "then fi elif elsif do done case esac in function def end class module unless begin rescue nil local export my sub "
	default: // C and its descendants
		g.forms = append(slashes, single)
		g.keywords = objects + "struct union typedef namespace using template package include define sizeof extern virtual override final abstract implements throws fun func function val var let int long char bool boolean float double unsigned nullptr nil "
	}
	return g, true
}

// Kinds returns the kind of each byte of code.
func Kinds(language, code string) []Kind {
	kinds := make([]Kind, len(code))
	g, known := grammarOf(language)
	for at := 0; known && at < len(code); {
		kind, length := g.token(code[at:])
		for end := at + length; at < end; at++ {
			kinds[at] = kind
		}
	}
	return kinds
}

// token reads the token that code starts with.
func (g grammar) token(code string) (Kind, int) {
	if at := slices.IndexFunc(g.forms, func(form delimited) bool { return strings.HasPrefix(code, form.open) }); at >= 0 {
		return g.forms[at].kind, g.forms[at].length(code)
	}
	length := 0
	for length < len(code) && isWordByte(code[length]) {
		length++
	}
	word := code[:length]
	if g.anyCase {
		word = strings.ToLower(word)
	}
	switch {
	case length == 0:
		return Plain, 1
	case word[0] <= '9':
		return Number, length
	case strings.Contains(g.keywords, " "+word+" "):
		return Keyword, length
	case strings.HasPrefix(code[length:], "("):
		return Call, length
	}
	return Plain, length
}

func (d delimited) length(code string) int {
	for at := len(d.open); at < len(code); at++ {
		switch {
		case code[at] == '\n' && !d.long:
			return at
		case strings.HasPrefix(code[at:], d.close):
			return at + len(d.close)
		case code[at] == '\\' && !d.raw:
			at++
		}
	}
	return len(code)
}

func isWordByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || b == '_' || b >= 0x80
}
