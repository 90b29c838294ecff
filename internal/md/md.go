// Package md writes markdown in which a source's text stays text, and the links and file names of
// pages. It does no I/O, and imports only packages digest, display and fold from ibid.
package md

import (
	"fmt"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/digest"
	"github.com/ibid-wiki/ibid/internal/display"
	"github.com/ibid-wiki/ibid/internal/text/fold"
)

// Escape makes one line of text inert: it can open no block, link, footnote, tag or HTML.
func Escape(text string) string {
	var b strings.Builder
	b.Grow(len(text) + 8)
	digits := true // only digits so far, as in a list's "1."
	for i, r := range text {
		switch {
		case r == ' ' || r < utf8.RuneSelf && isAlphanumeric(byte(r)):
			b.WriteByte(byte(r))
		case r == '<':
			b.WriteString("&lt;")
		case r == '\n' || r == '\t' || r == '\r':
			b.WriteByte(' ')
		case display.Unprintable(r):
			b.WriteRune(utf8.RuneError)
		case strings.ContainsRune("\\`*[]|~", r),
			r == '_' && !(i > 0 && isAlphanumeric(text[i-1]) && i+1 < len(text) && isAlphanumeric(text[i+1])),
			r == '&' && i+1 < len(text) && (isAlphanumeric(text[i+1]) || text[i+1] == '#'),
			r == '#' && (i == 0 || text[i-1] == ' '),
			(r == '%' || r == '=') && i+1 < len(text) && text[i+1] == text[i],    // Obsidian's comments and highlights
			r == '$' && (i+1 == len(text) || text[i+1] < '0' || text[i+1] > '9'), // maths cannot close before a digit
			(r == '!' || r == '^') && i+1 == len(text),                           // a link or a footnote mark may follow
			marksAddress(text, i),
			i == 0 && strings.ContainsRune(">-+=", r),
			i > 0 && digits && (r == '.' || r == ')') && (i+1 == len(text) || text[i+1] == ' '):
			b.WriteByte('\\')
			b.WriteRune(r)
		default:
			b.WriteRune(r)
		}
		digits = digits && r >= '0' && r <= '9'
	}
	return b.String()
}

// marksAddress reports whether the character at i would make a link of a bare web or e-mail address.
func marksAddress(text string, i int) bool {
	return text[i] == '@' && i > 0 && isAlphanumeric(text[i-1]) || strings.HasPrefix(text[i:], "://") || strings.HasSuffix(text[:i+1], "www.")
}

func isAlphanumeric(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' }

// Fence writes code, with Unix line ends, as a block that nothing in it can close.
func Fence(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + display.Printable(code) + "\n" + fence + "\n"
}

// Code writes code within a line. Each line end, with the indent after it, becomes a space.
func Code(code string) string {
	lines := strings.FieldsFunc(code, func(r rune) bool { return r == '\n' || r == '\r' })
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	code = display.Printable(strings.Join(lines, " "))
	if !strings.Contains(code, "`") {
		return "`" + code + "`"
	}
	ticks := "``"
	for strings.Contains(code, ticks) {
		ticks += "`"
	}
	return ticks + " " + code + " " + ticks
}

// Table writes rows of plain text under a header, which it widens to the longest row.
func Table(header []string, rows [][]string) string {
	width := len(header)
	for _, row := range rows {
		width = max(width, len(row))
	}
	var b strings.Builder
	line := func(cells []string) {
		for _, cell := range cells {
			b.WriteString("| " + Escape(cell) + " ")
		}
		b.WriteString(strings.Repeat("| ", width-len(cells)) + "|\n")
	}
	line(header)
	b.WriteString(strings.Repeat("|---", width) + "|\n")
	for _, row := range rows {
		line(row)
	}
	return b.String()
}

// Series joins items as a sentence does: "A, B and C".
func Series(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Link links from one file of the workspace to another. label is markdown.
func Link(label, from, to, fragment string) string {
	return "[" + label + "](" + Relative(from, to) + fragment + ")"
}

// Targets returns the markdown files that Link, in the text of the file from,
// leads to. It does not parse the text, so code that looks like a link counts.
func Targets(from, text string) (targets []string) {
	folder := path.Dir(from)
	for {
		label, rest, found := strings.Cut(text, "](")
		if !found {
			return targets
		}
		end := strings.IndexAny(rest, "() \n")
		if text = rest; end > 0 && strings.HasSuffix(rest[:end+1], ".md)") && !strings.HasSuffix(label, `\`) {
			targets = append(targets, path.Join(folder, rest[:end]))
		}
	}
}

// Relative is the address of the file to, as seen from the file from.
func Relative(from, to string) string {
	var b strings.Builder
	folder := path.Dir(from)
	for ; folder != "." && !strings.HasPrefix(to, folder+"/"); folder = path.Dir(folder) {
		b.WriteString("../")
	}
	for _, c := range []byte(strings.TrimPrefix(to, folder+"/")) {
		if c >= utf8.RuneSelf || isAlphanumeric(c) || strings.IndexByte("/-._", c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

// Slug makes a file name that every system accepts out of a title.
func Slug(title string) string {
	const longest = 80 // bytes
	var b strings.Builder
	gap := false
	for _, r := range strings.ToLower(title) {
		if !fold.IsCJK(r) && r >= utf8.RuneSelf && unicode.IsLetter(r) {
			r, _ = utf8.DecodeRuneInString(fold.Lower(string(r)))
		}
		switch {
		case r == '\'' || r == '’':
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_' || r > 0xFFFF && unicode.IsSymbol(r):
			if gap && b.Len() > 0 {
				b.WriteByte('-')
			}
			b.WriteRune(r)
			gap = false
		default:
			gap = true
		}
		if b.Len() >= longest {
			break
		}
	}
	switch slug := b.String(); {
	case slug == "":
		return "page-" + digest.Hex(6, title)
	case reserved(slug):
		return slug + "-page"
	default:
		return slug
	}
}

// reserved reports whether Windows, or the Open Knowledge Format, gives a name its own meaning.
func reserved(name string) bool {
	switch strings.TrimRight(name, "0123456789") {
	case "con", "prn", "aux", "nul", "index", "log":
		return len(name) == 3 || name == "index"
	case "com", "lpt":
		return len(name) == 4
	}
	return false
}
