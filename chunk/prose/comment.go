package prose

import (
	"cmp"
	"math"
	"strings"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

// Comment unwraps a sentence of a comment, without the marks that start its
// lines and those of markdown, Javadoc and HTML.
func Comment(text string) string {
	text = Unwrap(dropLineMarks(text, "///<", "//!<", "///", "//!", "//", "#:", "##", "#", "--", "* ", ";;", "; ", "%%", "% "))
	if !strings.ContainsAny(text, "#*`[{<&") {
		return text
	}
	return cmp.Or(Unwrap(dropCommentMarks(text)), text)
}

// commentMarks is stricter than markdown, as comments are full of "**kwargs",
// "table[i](x)" and "<name>". A group holds the words to keep; the first three are code.
var commentMarks = lazy.Regexp(strings.Join([]string{
	"``(.+?)``|`([^`]+)`" + `|\{@(?:code|literal) ((?:[^{}]|\{[^{}]*\})+)\}`,
	`\{@(?:link|linkplain|linkcode|value) #?([^{}]+)\}`,
	`\B\*\*([^*\s](?:[^*]*[^*\s])?)\*\*\B`,
	`\B\*(\pL[\pL -]*\pL)\*\B`,
	`\B\[([^\[\]]+)\](?:\([^()\s]*[/#.:][^()\s]*\)|\[[\pL` + "`" + `][^\[\]]+\])`,
	`<(?:code|tt|b|i|em|strong|a [^<>]*)>(.*?)</(?:code|tt|b|i|em|strong|a)>`,
	`^#+ (\p{Lu})`,
	`(?i:<br ?/?>|</(?:p|li|ul|ol)>|\B<(?:p|li|ul|ol) ?/?>)|\{@inheritDoc\}|&(?:lt|gt|amp|quot|nbsp|ensp|emsp);`,
}, "|"))

var entities = map[string]string{"&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": `"`}

func dropCommentMarks(text string) string {
	const codeGroups = 3
	var b strings.Builder
	at := 0
	for _, match := range commentMarks().FindAllStringSubmatchIndex(text, -1) {
		kept := cmp.Or(entities[text[match[0]:match[1]]], " ")
		for group := 1; 2*group < len(match); group++ {
			if start := match[2*group]; start >= 0 {
				if kept = text[start:match[2*group+1]]; group > codeGroups {
					kept = dropCommentMarks(kept)
				}
			}
		}
		b.WriteString(text[at:match[0]] + kept)
		at = match[1]
	}
	return b.String() + text[at:]
}

var onlyLinks = lazy.Regexp(`^(\[[^\]]+\]:\s+\S+(\s*$|[ \t]*\r?\n)|\[?!\[)`)

// OnlyLinks reports whether a sentence of a comment is a badge, or gives the address of a link that is used elsewhere.
func OnlyLinks(text string) bool { return onlyLinks().MatchString(text) }

// Example returns the code from start to end of a comment, lined up and without the marks that start its lines.
func Example(comment string, start, end int) string {
	lineStart := strings.LastIndexAny(comment[:start], "\r\n") + 1
	mark := strings.TrimSpace(comment[lineStart:start])
	lines := strings.Split(Lines(comment[lineStart:end]), "\n")
	common := math.MaxInt
	for i, line := range lines {
		if rest, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), mark); found && mark != "" {
			lines[i] = rest
		}
		if strings.TrimSpace(lines[i]) != "" {
			common = min(common, indentOf(lines[i]))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(common, indentOf(line)):]
	}
	return strings.Join(lines, "\n")
}
