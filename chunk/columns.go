package chunk

import "strings"

// A row that is too long for a chunk is cut into pieces. Each is headed by the
// part of the header that names its own cells, so that no value stands under
// another column's name, and a wide header is not repeated for every piece.

// Separator returns the mark between the cells of a table's header.
func Separator(header string) byte {
	separator, most := byte('|'), 0
	if strings.HasPrefix(header, "|") {
		return separator
	}
	for _, candidate := range "|\t;," {
		if n := strings.Count(header, string(candidate)); n > most {
			separator, most = byte(candidate), n
		}
	}
	return separator
}

// cellCounter follows a row from left to right.
type cellCounter struct {
	text      string
	separator byte
	start, at int
	// passed counts the separators before at, and quoted says that at lies between quotation marks.
	passed int
	quoted bool
}

// next moves past the next separator before end, and reports whether there is one.
func (c *cellCounter) next(end int) bool {
	for c.at < end {
		b, before := c.text[c.at], c.separator
		if c.at > c.start {
			before = c.text[c.at-1]
		}
		switch c.at++; {
		case b == '"' && c.separator != '|':
			c.quoted = !c.quoted && (before == c.separator || before == '"')
		case b == c.separator && !c.quoted && (b != '|' || before != '\\' && c.at-1 > c.start):
			c.passed++
			return true
		}
	}
	return false
}

// cellAt returns the index of the cell that holds an offset. Offsets must rise.
func (c *cellCounter) cellAt(offset int) int {
	for c.next(offset) {
	}
	return c.passed
}

// headPieces narrows the Header of each piece of one row to the piece's own columns.
func headPieces(text string, pieces []Sentence) {
	header := pieces[0].Header
	separator := Separator(header.of(text))
	names := cellCounter{text: text, separator: separator, start: header.Start, at: header.Start}
	starts := []int{header.Start}
	for names.next(header.End) {
		starts = append(starts, names.at)
	}
	if len(starts) == 1 || strings.ContainsAny(header.of(text), "\r\n") {
		return
	}
	starts = append(starts, header.End+1)
	cells := cellCounter{text: text, separator: separator, start: pieces[0].Start, at: pieces[0].Start}
	for i := range pieces {
		piece, from := &pieces[i], pieces[i].Start
		if text[from] == '|' && separator == '|' { // it opens the next cell
			from++
		}
		first, withinQuotes := cells.cellAt(from), cells.quoted
		last := min(cells.cellAt(piece.End), len(starts)-2)
		if withinQuotes { // read alone, its separators cannot be told from its text
			last = min(first, last)
		}
		switch {
		case i == 0 && estimateTokens(header.of(text)) <= chunkTokens:
		case first > last:
			piece.Header = Span{}
		default:
			piece.Header = Span{starts[first], starts[last+1] - 1}
			if separator == '|' && first > 0 {
				piece.Header.Start--
			}
		}
	}
}
