package secret

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/internal/chars"
	"github.com/ibid-wiki/ibid/internal/lazy"
)

// longestRow bounds the search for the ends of a row.
const longestRow = 8 << 10

// cell is a range of the text, without the space, quotes and emphasis around it.
type cell struct{ start, end int }

// readTable adds the column that a name heads, or the cell that it labels.
func (s *scan) readTable(m mention) {
	if m.start < s.tableRead {
		return
	}
	start := m.start - len(s.lineBefore(m.start, longestRow))
	line := s.lineAfter(start, longestRow)
	s.tableRead = start + len(line)
	if s.readInsert(start, line) || s.format == code || strings.HasSuffix(m.before, ">") && s.readHTMLTable(m) {
		return
	}
	if len(line) == longestRow {
		s.tableRead = m.start + longestRow
		return
	}
	delimiter := s.delimiterOf(line)
	if delimiter == "" {
		return
	}
	header, next := s.row(start, delimiter)
	labels := s.labels(header, line)
	for i, l := range labels[:len(labels)-1] {
		if beside := header[i+1]; l.rule != "" && isMixed(s.textOf(beside)) && labels[i+1].rule == "" && (len(header) == 2 || len(s.textOf(beside)) >= 8) {
			s.addCell(l, beside, false)
			return
		}
	}
	if !slices.ContainsFunc(labels, func(l label) bool { return l.rule != "" }) || s.followsRow(start, delimiter, len(header)) {
		return
	}
	for ofAccounts := isOfAccounts(line) && delimiter != "  "; next < len(s.text); {
		cells, end := s.row(next, delimiter)
		if len(cells) != len(header) && s.format != table {
			break
		}
		s.addRow(labels, cells, ofAccounts)
		next = end
	}
	s.tableRead = max(s.tableRead, next)
}

// followsRow reports whether a full row of as many cells stands above the line at start, or above a rule there.
func (s *scan) followsRow(start int, delimiter string, width int) bool {
	for range 2 {
		if start == 0 {
			break
		}
		if start--; s.at(start) == '\n' && s.at(start-1) == '\r' {
			start--
		}
		above := s.lineBefore(start, longestRow)
		if start -= len(above); above == "" || strings.ContainsFunc(above, isWordRune) {
			cells, _ := s.row(start, delimiter)
			return len(cells) == width && (delimiter == "|" || !slices.ContainsFunc(cells, func(c cell) bool { return c.start == c.end }))
		}
	}
	return false
}

func isWordRune(r rune) bool { return r > 0x7f || isAlnum(byte(r)) }

// isOfAccounts reports whether a table's header shows it to list accounts, whose passwords may be plain words.
func isOfAccounts(header string) bool {
	return chars.Contains(strings.ToLower(header), "user", "login", "mail", "account", "name", "host", "ssid", "network", "site")
}

func (s *scan) textOf(c cell) string { return s.text[c.start:c.end] }

func (s *scan) labels(header []cell, line string) []label {
	ofAccounts := func() bool { return isOfAccounts(line) }
	labels := make([]label, len(header))
	for i, c := range header {
		caption, _, _ := strings.Cut(strings.TrimRight(s.textOf(c), ":："), " (")
		if len(caption) <= 40 && len(strings.Fields(caption)) <= 4 && !strings.ContainsAny(caption, "=:.(){}\"") {
			labels[i] = classifyCaption(caption, ofAccounts)
		}
	}
	return labels
}

func (s *scan) addRow(labels []label, cells []cell, ofAccounts bool) {
	for i, c := range cells[:min(len(cells), len(labels))] {
		if labels[i].rule != "" {
			s.addCell(labels[i], c, ofAccounts && labels[i].rule == rulePassword)
		}
	}
}

func (s *scan) addCell(l label, c cell, mayBeWord bool) {
	if value := s.textOf(c); (mayBeWord || isMixed(value)) && !(l.rule == ruleKey && l.proof == randomValue) && (s.format == table || !isExpression(value) || isScrambled(value)) && l.admits(value) {
		s.add(c.start, c.end, l.rule)
	}
}

// delimiterOf returns what parts the cells of a line, or "" if it has none.
func (s *scan) delimiterOf(line string) string {
	line = strings.TrimSpace(line)
	best, most := "", 0
	for _, delimiter := range []string{"|", "\t", ",", ";"} {
		count := strings.Count(line, delimiter)
		if s.format != table && (delimiter == "," || delimiter == ";") && (strings.Contains(line, delimiter+" ") || strings.HasSuffix(line, delimiter)) {
			continue // a sentence, or code
		}
		if count > most {
			best, most = delimiter, count
		}
	}
	if best == "" && s.format == prose && strings.Contains(line, "  ") && !strings.Contains(line, ".  ") {
		return "  "
	}
	return best
}

// row splits the row at start into cells, and returns where the next starts.
func (s *scan) row(start int, delimiter string) (cells []cell, next int) {
	for i := start; ; i += len(delimiter) {
		if delimiter != "\t" {
			i = s.skip(i, " ")
		}
		from := i
		if s.at(i) == '"' && delimiter != "|" {
			i = s.closingQuote(i, s.format == table)
		}
		for c := s.at(i); c != '\n' && c != '\r' && (c != delimiter[0] || !strings.HasPrefix(s.text[i:], delimiter) || s.at(i-1) == '\\'); c = s.at(i) {
			i++
		}
		cells = append(cells, s.trimCell(from, i))
		if c := s.at(i); c == '\n' || c == '\r' {
			return cells, s.nextLine(i)
		}
	}
}

// closingQuote returns the offset of the quote that closes the one at open, or open if none does.
func (s *scan) closingQuote(open int, acrossLines bool) int {
	for i := open + 1; i < min(len(s.text), open+longestRow) && (acrossLines || s.text[i] != '\n'); i++ {
		if s.text[i] == s.text[open] {
			if s.at(i+1) != s.text[open] {
				return i
			}
			i++
		}
	}
	return open
}

func (s *scan) trimCell(start, end int) cell {
	for start < end && isSpace(s.text[start]) {
		start++
	}
	for start < end && isSpace(s.text[end-1]) {
		end--
	}
	for end-start >= 2 && s.text[start] == s.text[end-1] && (isQuote(s.text[start]) || s.text[start] == '*') {
		start, end = start+1, end-1
	}
	return cell{start, end}
}

var insertColumns = lazy.Regexp(`(?i)\binsert\s+into\s+\S+\s*\(([^()]+)\)\s*values\s*`)

// readInsert adds the values that an SQL statement on a line gives to a column of secrets.
func (s *scan) readInsert(start int, line string) bool {
	if !strings.Contains(line, "INSERT ") && !strings.Contains(line, "insert into") {
		return false
	}
	at := insertColumns().FindStringSubmatchIndex(s.ahead(start, len(line)+80))
	if at == nil {
		return false
	}
	header, _ := s.tuple(start + at[2] - 1)
	labels := s.labels(header, line)
	next := start + at[1]
	for s.at(next) == '(' {
		cells, end := s.tuple(next)
		for i, c := range cells {
			if s.at(c.start-1) != '\'' {
				cells[i].end = c.start
			}
		}
		s.addRow(labels, cells, true)
		next = s.skip(end, ", \t\r\n")
	}
	s.tableRead = max(s.tableRead, next)
	return true
}

// tuple splits what stands in the brackets that open at open, and returns where they end.
func (s *scan) tuple(open int) (cells []cell, end int) {
	from, depth := open+1, 0
	for end = from; end < len(s.text) && depth >= 0 && s.text[end] != ';'; end++ {
		switch c := s.text[end]; {
		case c == '\'':
			end = s.closingQuote(end, true)
		case c == '(':
			depth++
		case depth == 0 && (c == ',' || c == ')'):
			cells, from = append(cells, s.trimCell(from, end)), end+1
		}
		if s.text[end] == ')' {
			depth--
		}
	}
	return cells, end
}

var htmlCell = lazy.Regexp(`(?is)<t[dh]\b[^<>]*>\s*(?:<\w[^<>]*>\s*)*([^<]*).*?</t[dh]>`)

// readHTMLTable adds the column that a name heads in an HTML table.
func (s *scan) readHTMLTable(m mention) bool {
	from := max(0, m.start-longestRow)
	start := strings.LastIndex(s.text[from:m.start], "<tr")
	if start < 0 || strings.Contains(s.text[from+start:m.start], "</tr>") {
		return false
	}
	var labels []label
	for start += from; ; {
		row, _, closed := strings.Cut(s.ahead(start, longestRow), "</tr>")
		if !closed || strings.Contains(row, "</table>") {
			s.tableRead = start
			return true
		}
		var cells []cell
		for _, at := range htmlCell().FindAllStringSubmatchIndex(row, -1) {
			cells = append(cells, s.trimCell(start+at[2], start+at[3]))
		}
		if labels != nil {
			s.addRow(labels, cells, false)
		} else if above := s.text[from:start]; strings.LastIndex(above, "</tr>") > strings.LastIndex(above, "<table") {
			s.tableRead = m.end
			return true // not the first row
		} else {
			labels = s.labels(cells, row)
		}
		start += len(row) + len("</tr>")
	}
}
