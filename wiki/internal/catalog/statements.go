package catalog

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

// Document presents a source to the conflict rule.
func (c *Catalog) Document(s *Source) *conflict.Document {
	return remember(c.documents, s.ID, func() *conflict.Document { return newDocument(s, c.Passages(s)) })
}

func newDocument(s *Source, passages iter.Seq[*Passage]) *conflict.Document {
	d := &conflict.Document{Path: s.Path, Date: s.Date}
	if !s.Untitled { // two notes.md are not about one thing
		d.Title = s.Title
	}
	d.Opening = func() (opening []conflict.Statement) {
		if !s.comparable() {
			return nil
		}
		for claim := range ComparableClaims(passages) {
			if opening = append(opening, claim.StatementIn(d)); len(opening) == conflict.OpeningLength {
				break
			}
		}
		return opening
	}
	return d
}

// ComparableClaims yields the claims of some passages that can conflict with others.
func ComparableClaims(passages iter.Seq[*Passage]) iter.Seq[Claim] {
	return func(yield func(Claim) bool) {
		for p := range passages {
			for i := 0; i < len(p.Pointers) && p.Comparable(); i++ {
				if kind := p.Pointers[i].Kind; (kind == chunk.Prose || kind == chunk.Row) && !yield(p.Claim(i)) {
					return
				}
			}
		}
	}
}

// Statement is the claim's wording alone, which is enough for conflict.Differ.
func (c Claim) Statement() conflict.Statement {
	text, header := c.Checked()
	if last, _ := utf8.DecodeLastRuneInString(text); (unicode.IsLetter(last) || unicode.IsDigit(last) || last == '%') && c.Kind == chunk.Prose && c.isItem() {
		text += "." // the end of an item is as good as a stop
	}
	return conflict.Statement{Text: text, Header: header}
}

// isItem is IsItem, but guesses for a passage's first claim, whose bullet lies before the passage.
func (c Claim) isItem() bool {
	return c.IsItem() || c.Index == 0 && len(c.Passage.Pointers) > 1 && c.Passage.Claim(1).IsItem()
}

// StatementIn presents the claim to the conflict rule, given its source's Document.
func (c Claim) StatementIn(d *conflict.Document) conflict.Statement {
	statement := c.Statement()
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
func (c *Catalog) Reading(claim Claim) *conflict.Reading {
	return conflict.Read(claim.StatementIn(c.Document(claim.Source())))
}
