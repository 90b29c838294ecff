package dispute

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

// document presents a source to the conflict rule.
func (st *Store) document(s *provenance.Source) *conflict.Document {
	return ledger.Cached(st.documents, s.ID, func() *conflict.Document { return newDocument(s, st.claims.Passages(s)) })
}

func newDocument(s *provenance.Source, passages iter.Seq[*provenance.Passage]) *conflict.Document {
	d := &conflict.Document{Path: s.Path, Date: s.Date}
	if !s.Untitled { // two notes.md are not about one thing
		d.Title = s.Title
	}
	d.Opening = func() (opening []conflict.Statement) {
		if !comparableSource(s) {
			return nil
		}
		for claim := range ComparableClaims(passages) {
			if opening = append(opening, statementIn(claim, d)); len(opening) == conflict.OpeningLength {
				break
			}
		}
		return opening
	}
	return d
}

// ComparableClaims yields the claims of some passages that can conflict with others.
func ComparableClaims(passages iter.Seq[*provenance.Passage]) iter.Seq[provenance.Claim] {
	return func(yield func(provenance.Claim) bool) {
		for p := range passages {
			for i := 0; i < len(p.Pointers) && Comparable(p); i++ {
				if kind := p.Pointers[i].Kind; (kind == chunk.Prose || kind == chunk.Row) && !yield(p.Claim(i)) {
					return
				}
			}
		}
	}
}

// StatementOf is the claim's wording alone, which is enough for conflict.Differ.
func StatementOf(c provenance.Claim) conflict.Statement {
	text, header := c.Checked()
	if last, _ := utf8.DecodeLastRuneInString(text); (unicode.IsLetter(last) || unicode.IsDigit(last) || last == '%') && c.Kind == chunk.Prose && isItem(c) {
		text += "." // the end of an item is as good as a stop
	}
	return conflict.Statement{Text: text, Header: header}
}

// isItem is IsItem, but guesses for a passage's first claim, whose bullet lies before the passage.
func isItem(c provenance.Claim) bool {
	return c.IsItem() || c.Index == 0 && len(c.Passage.Pointers) > 1 && c.Passage.Claim(1).IsItem()
}

// statementIn presents the claim to the conflict rule, given its source's Document.
func statementIn(c provenance.Claim, d *conflict.Document) conflict.Statement {
	statement := StatementOf(c)
	statement.Document, statement.Headings, statement.Index = d, c.Passage.Headings(), c.Index
	for s, about := range c.Subjects() {
		switch {
		case about.Name.End <= about.Name.Start:
		case s.Kind == subject.Entity:
			statement.Names = append(statement.Names, s.Key)
		case s.Kind == subject.Local:
			statement.Defined = true
		}
	}
	return statement
}

// Reading returns a claim as the conflict rule reads it.
func (st *Store) Reading(claim provenance.Claim) *conflict.Reading {
	return conflict.Read(statementIn(claim, st.document(claim.Source())))
}
