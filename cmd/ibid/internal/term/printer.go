// Package term prints for people: wrapped and lightly styled on a terminal, plain when piped. Control
// characters in the text are replaced, so a source cannot steer the terminal. It writes only to the
// files that it is given, and imports only package display from ibid.
package term

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/ibid-wiki/ibid/internal/display"
)

// Style is how a terminal shows a piece of text.
type Style string

// The styles, as SGR parameters.
const (
	Plain   Style = ""
	Bold    Style = "1"
	Faint   Style = "2"
	Red     Style = "31"
	Green   Style = "32"
	Yellow  Style = "33"
	Cyan    Style = "36"
	maxWide       = 100
)

// Safe replaces the characters that would move the cursor or reorder text. It keeps newlines and tabs.
func Safe(text string) string { return display.Printable(strings.ReplaceAll(text, "\r\n", "\n")) }

// Printer writes a command's output. Its Write passes bytes through unchanged.
type Printer struct {
	*bufio.Writer
	width  int // 0 when piped
	colour bool
}

// NewPrinter returns a printer for a file. Flush it when done.
func NewPrinter(file *os.File) *Printer {
	p := &Printer{Writer: bufio.NewWriter(file), width: min(widthOf(file), maxWide)}
	p.colour = p.width > 0 && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return p
}

// widthOf returns a terminal's columns, or 0 for any other file.
func widthOf(file *os.File) int {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	if width == 0 {
		return 80
	}
	return width
}

// IsTerminal reports whether a person is reading.
func (p *Printer) IsTerminal() bool { return p.width > 0 }

// Line prints one formatted line, unwrapped.
func (p *Printer) Line(style Style, format string, args ...any) {
	p.styled(style, Safe(fmt.Sprintf(format, args...)))
}

// Blank prints an empty line.
func (p *Printer) Blank() { _ = p.WriteByte('\n') }

func (p *Printer) styled(style Style, line string) {
	if p.colour && style != Plain {
		line = "\x1b[" + string(style) + "m" + line + "\x1b[0m"
	}
	_, _ = p.WriteString(line + "\n") // Flush reports a failure
}

// Block prints text after a label, with its further lines indented to match.
// On a terminal it wraps long lines.
func (p *Printer) Block(style Style, label, text string) {
	indent := strings.Repeat(" ", runewidth.StringWidth(label))
	for line := range strings.SplitSeq(Safe(text), "\n") {
		for _, part := range wrap(line, p.width-len(indent)-1) {
			p.styled(style, strings.TrimRight(label+part, " "))
			label = indent
		}
	}
}

// wrap breaks a line at spaces, or between wide characters. A small width means no wrapping.
func wrap(line string, width int) (parts []string) {
	if width < 20 {
		return []string{line}
	}
	start, breakAt, used := 0, 0, 0
	for i, r := range line {
		size := runewidth.RuneWidth(r)
		if r == ' ' || size == 2 && !unicode.IsPunct(r) {
			breakAt = i
		}
		if used += size; used > width && breakAt > start {
			parts = append(parts, line[start:breakAt])
			if start = breakAt; line[start] == ' ' {
				start++
			}
			used = runewidth.StringWidth(line[min(start, i):i]) + size
		}
	}
	return append(parts, line[start:])
}

// Table prints rows in aligned columns; the first row is the header. On a
// terminal the last column wraps.
func (p *Printer) Table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = strings.Join(strings.Fields(Safe(row[i])), " ")
			widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
		}
	}
	style := Bold
	for _, row := range rows {
		var label strings.Builder
		for i, cell := range row[:len(row)-1] {
			label.WriteString(runewidth.FillRight(cell, widths[i]+2))
		}
		p.Block(style, label.String(), row[len(row)-1])
		style = Plain
	}
}
