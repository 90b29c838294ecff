package chunk

import "strings"

// maxAlignedRow is the longest line that is taken for a row on the strength of
// its spacing alone.
const maxAlignedRow = 240

// tableLength counts the leading lines that form a table: cells parted by bars,
// by tabs or by wide gaps.
func tableLength(text string, lines []line) int {
	if len(lines) < 2 {
		return 0
	}
	first, second := lines[0].of(text), lines[1].of(text)
	isRow := hasAlignedCells
	switch {
	case isRule(first):
		return 0
	case strings.Contains(first, "|") && (first[0] == '|' || isDelimiterRow(second) ||
		strings.Count(first, " | ") >= 2 && strings.Count(first, " | ") == strings.Count(second, " | ")):
		isRow = func(s string) bool { return strings.Contains(s, "|") }
	case !isRow(first):
		return 0
	}
	n, rows := 1, 1
	for ; n < len(lines); n++ {
		if s := lines[n].of(text); isDelimiterRow(s) && strings.Contains(s, "|") {
			rows++
		} else if !isDelimiterRow(s) {
			if !isRow(s) {
				break
			}
			rows++
		}
	}
	if rows < 2 {
		return 0
	}
	return n
}

func isDelimiterRow(s string) bool {
	return strings.TrimLeft(s, "|+-=: \t") == "" && strings.ContainsAny(s, "-=")
}

func hasAlignedCells(s string) bool {
	if len(s) > maxAlignedRow || !hasWideGap(s) {
		return false
	}
	s = strings.TrimSpace(s[listMarkerLength(s):])
	gap := strings.Index(s, "   ")
	if tab := strings.IndexByte(s, '\t'); tab >= 0 {
		gap = tab
	}
	return gap > 0 && !strings.ContainsRune(".!?,;", rune(s[gap-1]))
}

// hasWideGap looks for a tab or three spaces. It runs on every line of a book,
// so it steps three bytes at a time.
func hasWideGap(s string) bool {
	for i := 2; i < len(s); i += 3 {
		if s[i] == ' ' && (s[i-1] == ' ' || i+1 < len(s) && s[i+1] == ' ') {
			if strings.Contains(s[i-2:min(len(s), i+3)], "   ") {
				return true
			}
		}
	}
	return strings.Contains(s, "\t")
}

// appendRows adds a row for each line of a table. A first line with a rule
// under it is only a header. Without the rule it may be data, so it stays a
// row, and heads the others if it has no figures.
func appendRows(out []block, text string, lines []line) []block {
	header, body := lines[0].Span, lines[1:]
	if !isDelimiterRow(body[0].of(text)) || len(body) == 1 {
		out = append(out, block{Span: header, kind: Row})
		if hasDigit(header.of(text)) {
			header = Span{}
		}
	}
	if !hasWord(header.of(text)) {
		header = Span{}
	}
	for _, l := range body {
		if s := l.of(text); !isDelimiterRow(s) && strings.Trim(s, "| \t") != "" {
			out = append(out, block{Span: l.Span, kind: Row, header: header})
		}
	}
	if n := len(out); !header.empty() && (n == 0 || out[n-1].End < header.End) {
		out = append(out, block{Span: header, kind: Row})
	}
	return out
}
