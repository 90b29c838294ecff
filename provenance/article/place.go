package article

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// A sentence that leaves out whom it is about is read as being about whoever is named over it. The gate
// sees only the sentence, so "Invoices are due net 30" would pass on one supplier's page with another's evidence.

// place is what a sentence stands under.
type place struct {
	// labels has the nearest first, and the page's title last.
	labels []label
	// before is the text of its paragraph up to it.
	before label
}

// label is some words, and those of them that name a party: a person, an organisation or the like.
type label struct {
	words   string
	parties []string
}

// Place notes what each sentence of a draft stands under, for a Checker. partiesIn returns the names of parties in some words.
func Place(sections []Section, title string, isParty bool, partiesIn func(words string) []string) {
	read := func(words string) label { return label{words, partiesIn(words)} }
	top := read(title)
	if isParty && len(top.parties) == 0 {
		top.parties = []string{title}
	}
	for _, section := range sections {
		heading := read(section.Heading)
		var subheading label
		var items []label // those that the next list item may be under, the outermost first
		for _, block := range section.Blocks {
			items = items[:min(block.Depth, len(items))]
			over := append([]label{top, heading, subheading}, items...)
			own := block.Caption
			if block.Kind == journal.Subheading {
				subheading = read(block.Label)
			} else {
				own = strings.TrimSpace(own + " " + block.Label)
			}
			slices.Reverse(over)
			over = slices.Insert(over, 0, read(own))
			var before label
			for _, s := range block.Sentences {
				if s.place = (place{over, before}); s.Column > 0 {
					s.placeInCell(block.Label, read(block.Columns[s.Column]))
				}
				before = label{before.words + " " + s.Wording, slices.Concat(before.parties, partiesIn(s.Wording))}
			}
			if isItem(block.Kind) {
				items = append(items, label{own + before.words, slices.Concat(over[0].parties, before.parties)})
			}
		}
	}
}

// placeInCell puts a sentence under its column too, and words the two ways in which its cell is read.
func (s *Sentence) placeInCell(row string, column label) {
	s.place.labels = slices.Concat([]label{column}, s.place.labels)
	if len(column.parties) > 0 {
		return
	}
	header := uncapitalised(column.words) // it names nobody, so its capital only opens it
	s.Context = cellContext(row, header)
	if header != "" && row != "" {
		s.asPhrase = "The " + header + " of " + row + ": "
	}
}

// uncapitalised lowers the first letter of words that have no other capital.
func uncapitalised(words string) string {
	if len(words) > 1 && !strings.ContainsFunc(words[1:], unicode.IsUpper) && unicode.IsLower(rune(words[1])) {
		return strings.ToLower(words)
	}
	return words
}

// TakePlaceOf has a second wording stand where the first did.
func (s *Sentence) TakePlaceOf(first *Sentence) {
	s.Context, s.asPhrase, s.Column, s.place = first.Context, first.asPhrase, first.Column, first.place
}

// SameContext reports whether a draft's sentence is in the cell, or after the lead-in, that one of the page was judged with.
func (s *Sentence) SameContext(known *Sentence) bool {
	return known.Context == s.Context || s.asPhrase != "" && known.Context == s.asPhrase
}

// checkPlace refuses a sentence, or the quote that would stand in for it, if it would be read as said of the wrong party.
func (s *Sentence) checkPlace() {
	shown := s.Text
	if s.Waits {
		shown = s.Wording
	}
	for i := 0; s.Text == "" && !s.Waits && i < len(s.Claims); i++ {
		shown += " " + s.Claims[i].Text()
	}
	reason := s.place.misreads(shown, s.Claims)
	if reason == "" || s.Kind == journal.Arrow {
		return
	}
	if s.Wording == "" {
		s.Wording = strings.TrimSpace(shown)
	}
	if s.Doubt == "" || s.Waits {
		s.Doubt, s.Judge = reason, gate.ByRules
	}
	s.Text, s.Waits, s.Recalled, s.unquotable = "", false, false, true
}

// misreads says whom a text would be taken to be about in this place, if its evidence is about another.
func (at place) misreads(text string, claims []provenance.Claim) string {
	labels := append(slices.Clip(at.labels), at.before)
	if !slices.ContainsFunc(labels, func(over label) bool { return len(over.parties) > 0 }) {
		return ""
	}
	owners, evidence := ownersOf(claims)
	said, known := lex.Terms(text+" "+at.before.words), lex.Terms(evidence)
	if len(owners) == 0 || slices.ContainsFunc(owners, func(owner *subject.Subject) bool { return calledIn(owner, said, hasAny) }) {
		return ""
	}
	for _, over := range labels {
		if slices.ContainsFunc(owners, func(owner *subject.Subject) bool { return calledIn(owner, lex.Terms(over.words), hasAll) }) ||
			slices.ContainsFunc(over.parties, func(party string) bool { return hasAll(known, lex.Terms(party)) }) {
			return ""
		}
		if len(over.parties) > 0 {
			return fmt.Sprintf("would be read here as said of %s, but its source says it of %s; name whom it is about, or move it", over.parties[0], owners[0].Title)
		}
	}
	return ""
}

// ownersOf returns the parties that some claims are about, or else those that they name, and the text that any other party must be in to have a share in them.
// That is the claim itself if a party is its subject, its passage if one heads its section, and otherwise its whole source.
func ownersOf(claims []provenance.Claim) (owners []*subject.Subject, evidence string) {
	var named []*subject.Subject
	var texts []string
	for _, claim := range claims {
		around, headings := "", lex.Terms(strings.Join(claim.Passage.Headings(), "; "))
		for s, about := range claim.Subjects() {
			texts = append(append(texts, s.Title), s.Aliases...)
			role := subject.Role(about.Role)
			if s.Kind != subject.Entity {
				continue
			} else if role >= subject.Topic {
				around = claim.Text()
			} else if around == "" && !s.Home && calledIn(s, headings, hasAll) {
				around = claim.Passage.Text
			}
			switch {
			case s.Home:
				owners = append(owners, s)
			case role == subject.Named:
				named = append(named, s)
			default:
				owners = slices.Insert(owners, 0, s)
			}
		}
		if texts = append(texts, claim.Passage.Context(), cmp.Or(around, claim.Passage.Text)); around == "" {
			for _, s := range claim.Passage.Outline.Subjects {
				texts = append(append(texts, s.Title), s.Aliases...)
			}
		}
	}
	if len(owners) == 0 {
		owners = named
	}
	return owners, strings.Join(texts, "; ")
}

func calledIn(s *subject.Subject, terms []string, has func(terms, wanted []string) bool) bool {
	return slices.ContainsFunc(append([]string{s.Title}, s.Aliases...), func(name string) bool { return has(terms, lex.Terms(name)) })
}

func hasAny(terms, wanted []string) bool {
	return slices.ContainsFunc(wanted, func(term string) bool { return slices.Contains(terms, term) })
}

func hasAll(terms, wanted []string) bool {
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(terms, term) })
}
