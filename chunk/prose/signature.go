package prose

import (
	"regexp"
	"strings"
	"sync"
)

// Each pattern matches a string or, as its group, a run of white space and comments.
var (
	slashTokens = signatureTokens(`'(?:\\.|[^'\\\n])*'|`+"`[^`]*`", `//.*|/\*(?s:.*?)\*/`)
	rustTokens  = signatureTokens(`'(?:\\.|[^'\\\n])'`, `//.*|/\*(?s:.*?)\*/`) // a lone ' opens a lifetime
	hashTokens  = signatureTokens(`(?s:""".*?"""|'''.*?''')|'(?:\\.|[^'\\\n])*'`, `#.*`)
	dashTokens  = signatureTokens(`'[^']*'`, `--.*`)
)

func signatureTokens(literal, remark string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(literal + `|"(?:\\.|[^"\\\n])*"|((?:\s|\\\n|` + remark + `)+)|\\.`)
	})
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
