package chunk

import (
	"strings"
)

// A verbatim block of code is cut once it passes either size.
const (
	blockLines = 10
	blockBytes = 480
)

type codeLine struct {
	Span   // without white space at either end
	indent int
}

// blocks lays out the plain code from l.at to end, cut at blank lines and, in
// longer runs, before the least indented line, which is where a statement starts.
func (l *codeLayout) blocks(end int) {
	if end <= l.at {
		return
	}
	var buffer [blockLines + 1]codeLine
	run := buffer[:0]
	flush := func(n int) {
		if n > 0 {
			l.block(Span{run[0].Start, run[n-1].End})
			run = run[:copy(run, run[n:])]
		}
	}
	at, afterBlank := l.at, false
	for raw := range strings.Lines(l.text[l.at:end]) {
		line := codeLine{Span: trimmed(l.text, Span{at, at + len(raw)})}
		line.indent = line.Start - at
		isTail := at == l.at && l.followsSignature(line.End)
		at += len(raw)
		if line.empty() || isTail {
			afterBlank = true
			continue
		}
		closing := isClosing(line.of(l.text))
		if afterBlank && !closing {
			flush(len(run))
		}
		afterBlank = false
		if n := len(run); closing && n > 0 {
			run[n-1].End = line.End
			continue
		}
		run = append(run, line)
		for len(run) > 1 && (len(run) > blockLines || line.End-run[0].Start > blockBytes) {
			flush(statementCut(l.text, run))
		}
	}
	flush(len(run))
	l.at = end
}

// statementCut returns the index of the line before which to cut a run.
func statementCut(text string, run []codeLine) int {
	best, lowest := 0, 0
	for i := min(2, len(run)-1); i < len(run); i++ {
		cost := run[i].indent
		line, before := run[i].of(text), text[run[i-1].End-1]
		if strings.IndexByte(")]}{.?:&|", line[0]) >= 0 || strings.HasPrefix(line, "else") || strings.IndexByte(`\(&|+=.`, before) >= 0 {
			cost += 1000 // the statement goes on
		}
		if best == 0 || cost <= lowest {
			best, lowest = i, cost
		}
	}
	return best
}

// isClosing reports whether code only closes or divides what came before.
func isClosing(code string) bool {
	if len(code) > 100 {
		return false
	}
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		if i := strings.IndexByte(line, '/'); i > 0 && (strings.HasPrefix(line[i:], "//") || strings.HasPrefix(line[i:], "/*")) {
			line = line[:i]
		}
		switch strings.Trim(line, " \t)]};,#") {
		case "", "endif", "end", "fi", "done", "esac", "public:", "protected:", "private:":
		default:
			return false
		}
	}
	return true
}

// block adds a verbatim block. One that only closes a type or a condition goes
// to the section that has just ended, rather than make a chunk of its own.
func (l *codeLayout) block(s Span) {
	section, sections := l.section, l.doc.Sections
	if last := l.last(); last != nil && last.Section > section && last.Section == len(sections)-1 && isClosing(s.of(l.text)) {
		for i := last.Section; i > section; i = sections[i].Parent {
			sections[i].End = s.End
		}
		section = last.Section
	}
	l.spans = appendFitted(l.spans[:0], l.text, s, lineCuts)
	l.add(l.spans, Verbatim, section)
}
