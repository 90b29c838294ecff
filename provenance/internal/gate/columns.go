package gate

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// column is one cell of a row under its heading, and what one clause of the statement takes from them.
type column struct {
	heading, value sentence.Reach
	// named is the statement's term for the heading, and given that for the value, or -1.
	named, given int
}

// checkColumns refuses a row's value under the heading of another column, and a heading taken for a fact.
func (p *pairing) checkColumns() *fault {
	for c, home := range p.homes {
		if home == nowhere || !p.sources[home.source].Row {
			continue
		}
		row, columns := p.sources[home.source], p.columns(c, home.source)
		for n, asked := range columns {
			if asked.named < 0 || asked.given >= 0 || asked.value.From == asked.value.To || len(p.drawn(home.source, asked.value)) > 0 && p.elsewhere(c, home.source, asked, columns) {
				continue
			}
			for k, other := range columns {
				// The first cell names the row, so it is under no heading unless the statement equates them.
				if other.given >= 0 && other.named < 0 && alike(row, asked.value, other.value) && (min(n, k) > 0 || p.equates(other.given, asked.named)) {
					return opposed(`says "%s" where the source's %s is "%s"`, row.Quote(other.value), row.Quote(asked.heading), row.Quote(asked.value))
				}
			}
			if n > 0 && row.Tokens[row.Terms[asked.heading.To-1].From].Past && !affirms(row, asked.value) && len(p.drawn(home.source, asked.value)) == 0 && !negated(p.said, asked.named) {
				return absent(`does not keep "%s: %s"`, row.Quote(asked.heading), row.Quote(asked.value))
			}
		}
	}
	return nil
}

// columns sets clause c of the statement against a row. A word that two columns have tells neither.
func (p *pairing) columns(c, source int) []column {
	row := p.sources[source]
	columns := make([]column, len(row.Cells))
	for n, cell := range row.Cells {
		columns[n] = column{cell.Heading, cell.Value, -1, -1}
	}
	for i := range p.said.Terms {
		if p.said.Terms[i].Clause != c && !slices.Contains(p.said.Clauses[c].Subject, i) {
			continue
		}
		var headings, values []int
		for n := range columns {
			if p.has(i, source, columns[n].heading) {
				headings = append(headings, n)
			}
			if p.has(i, source, columns[n].value) {
				values = append(values, n)
			}
		}
		if len(headings) == 1 && len(values) == 0 {
			columns[headings[0]].named = i
		}
		for _, n := range values {
			if len(values) == 1 || p.givesWhole(source, columns[n].value) {
				columns[n].given = i
			}
		}
	}
	return columns
}

// has reports whether term i of the statement is in a stretch of a source.
func (p *pairing) has(i, source int, r sentence.Reach) bool {
	return slices.ContainsFunc(p.matches[i], func(m place) bool { return m.source == source && r.Has(m.term) })
}

func (p *pairing) givesWhole(source int, r sentence.Reach) bool {
	for k := r.From; k < r.To; k++ {
		if !p.repeated(place{source, k}) {
			return false
		}
	}
	return true
}

// elsewhere reports whether a column's value is in a clause other than c that names no other heading, as in "the manager, Tom, …".
func (p *pairing) elsewhere(c, source int, asked column, columns []column) bool {
	clause := p.said.Terms[p.drawn(source, asked.value)[0]].Clause
	for i := range p.said.Terms {
		if clause != c && p.said.Terms[i].Clause == clause && slices.ContainsFunc(columns, func(other column) bool { return other != asked && p.has(i, source, other.heading) }) {
			return false
		}
	}
	return true
}

// equates reports whether the statement says that one of two terms "is the" other, in either order.
func (p *pairing) equates(value, heading int) bool {
	name := p.said.NameAt(value)
	return name.To == heading && joinedBy(p.said, heading, "is", "was") && joinedBy(p.said, heading, "the") && p.said.Terms[name.From].Lead == "" ||
		name.From == heading+1 && joinedBy(p.said, name.From, "is", "was") && p.said.Terms[name.From].Lead == ""
}

// alike reports whether the value of one cell could be taken for that of another.
func alike(row *sentence.Sentence, a, b sentence.Reach) bool {
	x, y := &row.Terms[a.From], &row.Terms[b.From]
	if x.Figure != nil || y.Figure != nil {
		return x.Figure != nil && y.Figure != nil && x.Figure.Like(y.Figure)
	}
	return !affirms(row, a)
}

// affirms reports whether a cell says that its heading holds: "yes", or a date.
func affirms(row *sentence.Sentence, value sentence.Reach) bool {
	return row.Terms[value.From].Figure != nil && row.Terms[value.From].Figure.Value != "0" || slices.Contains([]string{"yes", "y", "true", "x", "ok"}, word(row, value.From))
}
