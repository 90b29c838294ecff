package provenance

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// InEnglish reports whether a text is for a judge that reads English.
func InEnglish(text string) bool {
	latin, other := 0, 0
	for _, r := range text {
		if unicode.Is(unicode.Latin, r) {
			latin++
		} else if unicode.IsLetter(r) {
			other++
		}
	}
	return other*4 <= latin
}

// RefersBack reports whether a sentence speaks of an "it", "he", "she" or "they".
func RefersBack(text string) bool {
	at, _ := sentence.Read(text, "").Pronoun()
	return at >= 0
}

// Resolve returns a sentence with the subject of the one before in the place of the "it", "he",
// "she" or "they" that it speaks of. It returns "" if there is no such word, or no such subject.
func Resolve(text, before string) string {
	s, earlier := sentence.Read(text, ""), sentence.Read(before, "")
	at, possessive := s.Pronoun()
	c := slices.IndexFunc(earlier.Clauses, func(c sentence.Clause) bool { return len(c.Subject) > 0 })
	if at < 0 || c < 0 {
		return ""
	}
	terms := earlier.Clauses[c].Subject
	subject := sentence.Reach{From: terms[0], To: terms[0] + 1}
	for subject.To < len(earlier.Terms) && slices.Contains(terms, subject.To) && earlier.Terms[subject.To].Clause == earlier.Terms[terms[0]].Clause {
		subject.To++
	}
	name := earlier.Quote(subject)
	if opening := earlier.Terms[subject.From].From - 1; earlier.Tokens.Is(opening, "the", "a", "an", "this", "these") {
		name = "the " + name
	}
	if at == 0 && strings.HasPrefix(name, "the ") {
		name = "T" + name[1:]
	}
	if possessive {
		name += "'s"
	}
	return text[:s.Tokens[at].Start] + name + text[s.Tokens[at].End:]
}
