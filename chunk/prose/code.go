package prose

import (
	"math"
	"regexp"
	"strings"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// Code lines up a quote of code. Its first line was cut after the indent, so the others lose as much:
// what they have in common, less one level if they lie inside what the first line opens.
func Code(quote string) string {
	lines := strings.Split(Lines(quote), "\n")
	common, second := math.MaxInt, ""
	for _, line := range lines[1:] {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if common = min(common, indentOf(line)); second == "" {
			second = line
		}
	}
	if second == "" {
		return strings.Join(lines, "\n")
	}
	if first := strings.TrimSpace(lines[0]); indentOf(second) == common && strings.ContainsAny(first[max(0, len(first)-1):], "{([:") {
		level := 4
		if second[0] == '\t' {
			level = 1
		}
		common = max(0, common-level)
	}
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(common, indentOf(lines[i])):]
	}
	return strings.Join(lines, "\n")
}

// Each pattern matches a string or, as its group, a run of white space and comments.
var (
	slashTokens = signatureTokens(`'(?:\\.|[^'\\\n])*'|`+"`[^`]*`", `//.*|/\*(?s:.*?)\*/`)
	rustTokens  = signatureTokens(`'(?:\\.|[^'\\\n])'`, `//.*|/\*(?s:.*?)\*/`) // a lone ' opens a lifetime
	hashTokens  = signatureTokens(`(?s:""".*?"""|'''.*?''')|'(?:\\.|[^'\\\n])*'`, `#.*`)
	dashTokens  = signatureTokens(`'[^']*'`, `--.*`)
)

func signatureTokens(literal, remark string) func() *regexp.Regexp {
	return lazy.Regexp(literal + `|"(?:\\.|[^"\\\n])*"|((?:\s|\\\n|` + remark + `)+)|\\.`)
}

// Signature puts the head of a declaration on one line. It drops padding, and the
// comments that would swallow the lines after them. Strings stay as they are.
func Signature(code, language string) string {
	if code = Lines(code); !strings.ContainsAny(code, "\n\t") && !strings.Contains(code, "  ") {
		return code
	}
	tokens := slashTokens
	switch language {
	case "rust":
		tokens = rustTokens
	case "python":
		tokens = hashTokens
	case "sql":
		tokens = dashTokens
	}
	var b strings.Builder
	at := 0
	for _, match := range tokens().FindAllStringSubmatchIndex(code, -1) {
		start, end := match[2], match[3]
		if start < 0 {
			continue
		}
		b.WriteString(code[at:start])
		if at = end; start > 0 && end < len(code) && !strings.Contains("([", code[start-1:start]) && !strings.Contains(")]", code[end:end+1]) {
			b.WriteByte(' ')
		}
	}
	return strings.ReplaceAll(b.String()+code[at:], "\n", " ")
}
