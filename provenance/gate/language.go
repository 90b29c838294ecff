package gate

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

// Subject returns what a sentence speaks of, as the next could name it, or "".
func Subject(text string) string {
	s := sentence.Read(text, "")
	c := slices.IndexFunc(s.Clauses, func(c sentence.Clause) bool { return len(c.Subject) > 0 })
	if c < 0 {
		return ""
	}
	terms := s.Clauses[c].Subject
	subject, named := sentence.Reach{From: terms[0], To: terms[0] + 1}, s.Terms[terms[0]].Class == sentence.Name
	article := s.Tokens.Is(s.Terms[subject.From].From-1, "the", "a", "an", "this", "these")
	for ; slices.Contains(terms, subject.To) && s.Terms[subject.To].Clause == s.Terms[subject.From].Clause; subject.To++ {
		// After a bare name, the next word may be a verb that is not known as one.
		if named && !article && s.Terms[subject.To].Class != sentence.Name && subject.To != terms[len(terms)-1] {
			break
		}
	}
	if article {
		return "the " + s.Quote(subject)
	}
	return s.Quote(subject)
}

// Resolve returns a sentence with a subject in the place of the "it", "he", "she" or "they"
// that it speaks of. It returns "" if there is no such word, or no subject.
func Resolve(text, subject string) string {
	s := sentence.Read(text, "")
	at, possessive := s.Pronoun()
	if at < 0 || subject == "" {
		return ""
	}
	if at == 0 && strings.HasPrefix(subject, "the ") {
		subject = "T" + subject[1:]
	}
	if possessive {
		subject += "'s"
	}
	return text[:s.Tokens[at].Start] + subject + text[s.Tokens[at].End:]
}
