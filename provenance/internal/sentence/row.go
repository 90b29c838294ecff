package sentence

import (
	"encoding/csv"
	"regexp"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/figure"
)

// cells splits a markdown or CSV row. The header decides the separator.
func cells(row, header string) []string {
	if strings.Contains(header, "|") {
		row = strings.ReplaceAll(strings.TrimSpace(row), `\|`, "/")
		return strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	}
	reader := csv.NewReader(strings.NewReader(row))
	reader.LazyQuotes = true
	for _, separator := range "\t;" {
		if strings.Count(header, string(separator)) > strings.Count(header, string(reader.Comma)) {
			reader.Comma = separator
		}
	}
	fields, err := reader.Read()
	if err != nil {
		return []string{row}
	}
	return fields
}

// readRow reads each cell as a clause that opens with its column's heading.
// Text becomes those clauses, one to a line.
func (r *reader) readRow(row, header string) {
	r.Row = true
	headings := cells(header, header)
	var (
		text  strings.Builder
		spans []figure.Extent
	)
	add := func(part string) {
		from, offset := len(r.Tokens), text.Len()
		// The bar keeps a cell such as "> 5" from being read as a quotation.
		line := "| " + strings.TrimSpace(part) + "\n"
		text.WriteString(line)
		r.Tokens = lex.Append(r.Tokens, line)
		for i := from; i < len(r.Tokens); i++ {
			r.Tokens[i].Start += offset
			r.Tokens[i].End += offset
		}
		spans = append(spans, figure.Extent{From: from + 1, To: len(r.Tokens)})
	}
	for i, cell := range cells(row, header) {
		heading := ""
		if i < len(headings) && strings.TrimSpace(cell) != "" {
			heading = headings[i]
		}
		heading, cell = moveUnit(heading, spellOut(cell))
		add(heading)
		add(cell)
	}
	r.Text = text.String()
	r.Figures = figure.Append(r.Figures, r.Tokens)
	for i := 0; i < len(spans); i += 2 {
		r.open(afterStop)
		first := len(r.Terms)
		r.read(spans[i])
		for k := first; k < len(r.Terms); k++ {
			if r.Terms[k].Class == Name {
				r.Terms[k].Class = Word
			}
		}
		// A heading such as "From" leads to its value.
		r.next, r.Clauses[r.clause].verbAt = Term{Opens: true, Lead: r.next.Lead}, len(r.Terms)
		value := len(r.Terms)
		r.read(spans[i+1])
		r.Cells = append(r.Cells, Cell{Reach{first, value}, Reach{value, len(r.Terms)}})
		if i == 0 {
			for k := value; k < len(r.Terms); k++ {
				r.Clauses[0].Subject = append(r.Clauses[0].Subject, k)
			}
		}
	}
}

var (
	denials = lex.Set("false n ✗ ✘ × ❌ ☐ 否")
	// loss is how accounts write a negative amount.
	loss = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\((\p{Sc} ?[\d.,]+\pL{0,2}|\d+[.,][\d.,]+)\)$`) })
)

// spellOut puts a spreadsheet's conventions in the words of prose: FALSE is "no", and "(£40)" is "-£40".
func spellOut(cell string) string {
	cell = strings.TrimSpace(cell)
	if denials[strings.ToLower(cell)] {
		return "no"
	}
	if strings.HasPrefix(cell, "(") {
		return loss().ReplaceAllString(cell, "-$1")
	}
	return cell
}

// moveUnit gives a bare number the unit in its heading: "Weight (kg)" and "12" become "Weight" and "12 kg".
func moveUnit(heading, cell string) (string, string) {
	name, unit, ok := strings.Cut(heading, "(")
	if !ok {
		if name, ok = strings.CutSuffix(strings.TrimSpace(heading), "%"); !ok {
			return heading, cell
		}
		unit = "%"
	}
	unit, cell = strings.TrimPrefix(strings.Trim(unit, ") "), "in "), strings.TrimSpace(cell)
	tokens := lex.Append(nil, unit)
	if len(tokens) == 0 || cell == "" || strings.Trim(cell, "0123456789.,-") != "" {
		return heading, cell
	}
	sign := unit[:tokens[0].End]
	for _, joined := range []string{sign + cell + unit[len(sign):], cell + " " + unit} {
		tokens := lex.Append(nil, joined)
		if found := figure.Append(nil, tokens); len(found) == 1 && found[0].From == 0 && found[0].To == len(tokens) {
			return name, strings.Replace(joined, " %", "%", 1)
		}
	}
	return heading, cell
}
