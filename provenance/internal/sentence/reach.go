package sentence

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// end returns the index after the last term of clause c, with any brackets inside it.
func (s *Sentence) end(c int) int {
	end := s.Clauses[c].first
	for i := end; i < len(s.Terms); i++ {
		if s.Terms[i].Clause == c {
			end = i + 1
		} else if s.Terms[i].Clause < c || i > end+longestAside {
			break
		}
	}
	return end
}

// longestAside is the most terms that brackets may hold and still leave their clause whole.
const longestAside = 40

// ownSubject returns the terms before the verb of clause c, less a phrase such as "In 2020".
func (s *Sentence) ownSubject(c int) (subject []int) {
	clause := &s.Clauses[c]
	end := s.end(c)
	if clause.verbAt >= 0 {
		end = min(end, clause.verbAt)
	}
	for i := clause.first; i < end; i++ {
		t := &s.Terms[i]
		switch {
		case t.Clause != c, t.Class == Quantity && !t.Figure.Label:
		case len(subject) == 0 && (t.Lead != "" || t.Joined && s.Terms[i-1].Class != Quantity):
		case t.Han:
			return subject // with no capitals and no inflections, nothing shows where a subject ends
		case clause.verbAt < 0 && len(subject) > 0 && (t.Lead != "" && t.Lead != "of" || t.Class == Word && t.Lead == "" && (s.Terms[i-1].Class == Name || end == len(s.Terms))):
			return subject
		default:
			subject = append(subject, i)
		}
	}
	return subject
}

func (s *Sentence) findSubjects() {
	var (
		current []int
		spoken  bool // something has been said of current, so the next noun is no apposition
	)
	for c := range s.Clauses {
		clause := &s.Clauses[c]
		if s.Row {
			clause.Subject = s.Clauses[0].Subject
			continue
		}
		own, verb := s.ownSubject(c), clause.verbAt >= 0
		switch {
		case clause.Pronoun:
			clause.Subject, spoken = current, true
		case len(own) == 0 && clause.first > 0 && (clause.Attached || clause.opener == afterBracket):
			clause.Subject = s.antecedents(c, current)
		case len(own) == 0:
			clause.Subject = current
			spoken = spoken || verb && len(current) > 0
		case clause.Attached || clause.opener == afterBracket:
			if clause.Subject = own; !verb {
				clause.Subject = slices.Concat(current, own)
			}
		case verb || clause.opener == afterStop || spoken && s.Terms[own[0]].Class == Name && s.end(c) > own[len(own)-1]+1:
			current, spoken = own, verb
			clause.Subject = current
		case !spoken && len(current) < longestAside:
			if of := slices.IndexFunc(own, func(i int) bool { return s.Terms[i].Lead != "" }); of > 0 && len(current) > 0 {
				own = own[:of] // in "Smith, a friend of the president", he is not the president
			}
			current = slices.Concat(current, own)
			clause.Subject = current
		default:
			clause.Subject = current
		}
	}
}

// antecedents returns what the "who" or the bracket that opens clause c may go with: the name just
// before it when that is a verb's object, and otherwise the subject, the last noun or any name close by.
func (s *Sentence) antecedents(c int, subject []int) (terms []int) {
	last := s.NameAt(s.Clauses[c].first - 1)
	for i := last.From; i < last.To; i++ {
		terms = append(terms, i)
	}
	t := &s.Terms[last.From]
	if s.Clauses[c].opener != afterRelative {
		return slices.Concat(subject, terms)
	} else if t.Class == Name && t.Joined && s.Terms[last.From-1].Verb {
		return terms
	}
	for i := last.From - 1; i >= max(0, last.From-8) && !s.Terms[i].Verb; i-- {
		if s.Terms[i].Class == Name {
			terms = append(terms, i)
		}
	}
	return slices.Concat(subject, terms)
}

func (s *Sentence) findReaches() {
	for i := range s.Markers {
		m := &s.Markers[i]
		if m.Kind == Asked {
			continue
		}
		m.To = max(m.From, s.end(m.Clause))
		first := s.Clauses[m.Clause].first
		if m.Kind.Conditions() {
			s.extend(m)
			m.Host, m.Past = s.host(m), m.Kind == When && s.Clauses[m.Clause].past
			continue
		}
		if !s.Row && m.Kind != Without && m.Kind != Only {
			s.extend(m)
		}
		if m.To == m.From || m.To == m.From+1 && s.Terms[m.From].From == m.Words.From {
			m.From = first // it comes last: "a delay is possible", "smoking is prohibited"
		}
	}
}

// extend carries a marker on over the clauses that continue its list, as in "shall not copy, alter, or sell".
// It stops at one that seems to have a subject. Without the last comma, "alter" is taken for that of "sell".
func (s *Sentence) extend(m *Marker) {
	waiting := m.To == m.From // "shall not, without consent, disclose"
	for c := m.Clause + 1; c < len(s.Clauses); c++ {
		next := &s.Clauses[c]
		switch {
		case next.opener == afterStop, next.opener == afterJoint:
			return
		case next.first < m.To, next.opener == afterBracket:
		case waiting, next.opener == afterThat:
		case m.Kind.Conditions() && m.From == 0 && next.opener == afterComma && c == len(s.Clauses)-1:
			return
		case next.Attached || next.finite || next.Pronoun || next.first == len(s.Terms):
			return
		case !s.continuesList(m, c):
			return
		}
		m.To = max(m.To, s.end(c))
	}
}

func (s *Sentence) continuesList(m *Marker, c int) bool {
	next := &s.Clauses[c]
	t := &s.Terms[next.first]
	if t.Han || t.Lead != "" && next.opener == afterComma || next.verbAt > next.first {
		return false
	}
	word := s.Tokens[t.From]
	if strings.HasSuffix(word.Lower, "ing") && next.opener == afterComma {
		return false
	}
	inflected := t.Verb && (word.Past || strings.HasSuffix(word.Lower, "s")) || strings.HasSuffix(word.Lower, "s") && s.end(c) > next.first+1
	return !inflected || m.Kind.Conditions() && next.opener == afterAnd ||
		word.Past && s.Tokens[s.Terms[m.From].From].Past && (next.opener == afterComma || !m.Kind.Negates())
}

// host returns what a condition governs: what follows when it comes first;
// otherwise the words back to the last comma, or all of them when a comma sets it off.
func (s *Sentence) host(m *Marker) Reach {
	c := m.Clause
	if s.Clauses[c].opener == afterStop || s.Clauses[c].opener == afterJoint || s.Clauses[c].opener == afterAnd || c == 0 {
		end := len(s.Terms)
		for _, later := range s.Clauses[c+1:] {
			if later.opener == afterStop && later.first > m.To {
				end = later.first
				break
			}
		}
		return Reach{m.To, end}
	}
	setOff := s.Clauses[c].opener != afterCondition
	for c--; c > 0; c-- {
		by := s.Clauses[c].opener
		if by == afterStop || by == afterJoint || !setOff && (by == afterComma || by == afterAnd && s.Clauses[c].verbAt >= 0) {
			break
		}
	}
	host := Reach{s.Clauses[c].first, m.From}
	if setOff && s.Clauses[c].verbAt < 0 && m.Clause == c+1 {
		host.To = len(s.Terms) // "The deposit, if the keys are returned, is refunded"
	}
	return host
}

var pronouns, possessives = lex.Set(lex.ThirdPersons), lex.Set(lex.ThirdPossessives)

// Pronoun returns the token of the "it" or "their" that opens the sentence's subject, or -1.
// The "it" of "it is wise to" stands for nothing earlier.
func (s *Sentence) Pronoun() (token int, possessive bool) {
	for i, t := range s.Tokens {
		possessive = possessives[t.Lower]
		if !possessive && !pronouns[t.Lower] || t.Upper {
			continue
		}
		named := slices.ContainsFunc(s.Clauses, func(c Clause) bool { return len(c.Subject) > 0 && s.Terms[c.Subject[0]].From < i })
		empty := t.Lower == "it" && s.Tokens.Is(i+1, "is", "was") && !s.Tokens.At(i+2).Past && s.Tokens.Is(i+3, "to", "that", "whether")
		if named || empty {
			break
		}
		return i, possessive
	}
	return -1, false
}
