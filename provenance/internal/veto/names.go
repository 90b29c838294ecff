package veto

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// checkNames finds each name in the evidence, its title and headings, or the aliases of its subjects.
func (r *Reading) checkNames() *Finding {
	for i := range r.said.Terms {
		if r.isName(i) && !r.named(i) {
			return refuse(`the source does not name "%s"`, r.said.Quote(r.said.NameAt(i)))
		}
	}
	return nil
}

// isName reports whether term i is surely a name. A capital alone does not show that of an everyday
// word, of the first word, of an adjective such as the "Belgian" of "Belgian clubs", or in German.
func (r *Reading) isName(i int) bool {
	s, t := r.said, &r.said.Terms[i]
	if t.Class != sentence.Name || s.Everyday(i) {
		return false
	}
	if token := s.Tokens[t.From]; token.Code || token.Kind == lex.Address || token.Upper {
		return true
	}
	german := slices.ContainsFunc(slices.Concat(s.Tokens, r.main().Tokens), func(t lex.Token) bool { return t.Raw == "und" || t.Raw == "ist" || t.Raw == "einem" || t.Raw == "der" })
	describes := adjectival(s.Tokens[t.From].Lower) && i+1 < len(s.Terms) && s.Terms[i+1].Joined && !s.Terms[i+1].Verb
	return !german && !describes && (t.From > 0 || r.opensWithName())
}

// opensWithName reports whether more than its capital shows the statement's first word to be a name:
// a second capital, or a name that a source has before the same next word.
func (r *Reading) opensWithName() bool {
	if r.said.NameAt(0).To > 1 {
		return true
	}
	return len(r.said.Terms) > 1 && slices.ContainsFunc(r.sources, func(s *sentence.Sentence) bool {
		for k := 1; k < len(s.Terms); k++ {
			if s.Terms[k-1].Class == sentence.Name && !s.Everyday(k-1) && !has(r.said, &s.Terms[k-1]) && s.Terms[k].Same(&r.said.Terms[1]) {
				return true
			}
		}
		return false
	})
}

// named reports whether the evidence has word i of a name: as it is, as an adjective, by initials, or as a PDF may leave it.
func (r *Reading) named(i int) bool {
	token, ours := r.said.Tokens[r.said.Terms[i].From], initials(r.said, r.said.NameAt(i))
	word := token.Lower
	return r.inEvidence(&r.said.Terms[i]) || slices.ContainsFunc(r.texts(), func(s *sentence.Sentence) bool {
		for k, t := range s.Tokens {
			broken := t.Lower+s.Tokens.At(k+1).Lower == word
			if t.Lower == word || broken || t.Upper && t.Lower == ours || adjectiveOf(t.Lower, word) || adjectiveOf(word, t.Lower) || r.runTogether(i, t.Lower) {
				return true
			}
		}
		for k := range s.Terms {
			if token.Upper && s.Terms[k].Class == sentence.Name && strings.Contains(initials(s, s.NameAt(k)), word) {
				return true
			}
		}
		return false
	})
}

// runTogether reports whether a word is term i of the statement and the token before or after it, with no space between.
func (r *Reading) runTogether(i int, word string) bool {
	at, tokens := r.said.Terms[i].From, r.said.Tokens
	return word == tokens.At(at-1).Lower+tokens[at].Lower || word == tokens[at].Lower+tokens.At(at+1).Lower
}

func initials(s *sentence.Sentence, name sentence.Reach) (letters string) {
	for _, t := range s.Terms[name.From:name.To] {
		letters += s.Tokens[t.From].Lower[:1]
	}
	return letters
}

// adjectiveOf reports whether a word is made from a name, as "Italian" is from "Italy" and "British" from "Britain".
func adjectiveOf(word, name string) bool {
	const shared = 4 // letters
	return len(word) > shared && strings.HasPrefix(name, word[:shared]) && adjectival(word)
}

func adjectival(word string) bool {
	return slices.ContainsFunc([]string{"an", "ish", "ese", "ic", "ial"}, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// SameSubject reports whether the evidence speaks of what the statement does, so that it could
// contradict it: it has every name, and half of the words of the first clause's subject and of what is said of it.
func (r *Reading) SameSubject() bool {
	if r.checkSize() != nil {
		return false
	}
	var subject, words struct{ all, found int }
	for i, t := range r.said.Terms {
		found := 0
		switch {
		case t.Class == sentence.Name && r.named(i), r.inEvidence(&t):
			found = 1
		case t.Class == sentence.Name && !r.said.Everyday(i):
			return false
		}
		if slices.Contains(r.said.Clauses[0].Subject, i) {
			subject.all, subject.found = subject.all+1, subject.found+found
		} else if t.Figure == nil {
			words.all, words.found = words.all+1, words.found+found
		}
	}
	return subject.found*2 >= subject.all && words.found*2 >= words.all && slices.ContainsFunc(r.sources, r.isAbout)
}

// isAbout reports whether a sentence has the statement's subject as its own or above it, and not only in passing.
func (r *Reading) isAbout(s *sentence.Sentence) bool {
	ours := r.said.Clauses[0].Subject
	return len(ours) == 0 || s.Row || slices.ContainsFunc(ours, func(i int) bool {
		t := &r.said.Terms[i]
		return has(r.above[s], t) || slices.ContainsFunc(s.Clauses, func(c sentence.Clause) bool {
			return len(c.Subject) == 0 && c.Pronoun || slices.ContainsFunc(c.Subject, func(k int) bool { return s.Terms[k].Same(t) })
		})
	})
}

// CheckLabel applies to a heading or a title the vetoes that need no whole sentence.
func (r *Reading) CheckLabel() string {
	return cmp.Or(r.checkNames(), r.checkFigures(), &Finding{}).Reason
}

// Particulars reports whether the statement has a name, and whether it has a figure.
func (r *Reading) Particulars() (name, figure bool) {
	for i, t := range r.said.Terms {
		name = name || t.Class == sentence.Name && !r.said.Everyday(i)
		figure = figure || t.Figure != nil && !t.Figure.Weak
	}
	return name, figure
}

// Unnamed returns the words of the statement's names that the evidence lacks.
func (r *Reading) Unnamed() (words []string) {
	for i, t := range r.said.Terms {
		if r.isName(i) && !r.named(i) {
			words = append(words, r.said.Tokens[t.From].Raw)
		}
	}
	return words
}
