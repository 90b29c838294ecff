package gate

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// names returns the whole names among the given terms of s.
func names(s *sentence.Sentence, terms []int) (found []sentence.Reach) {
	for _, i := range terms {
		if s.Terms[i].Class == sentence.Name && !slices.Contains(found, s.NameAt(i)) {
			found = append(found, s.NameAt(i))
		}
	}
	return found
}

// titles are the words of a name that may come and go.
var titles = sentence.Senses("limited company co incorporated group sir lord lady captain president professor king queen prince general")

// shortens reports whether name a is name b, a part of it, or its initials.
func shortens(s *sentence.Sentence, a sentence.Reach, t *sentence.Sentence, b sentence.Reach) bool {
	long, initials := t.Terms[b.From:b.To], ""
	for _, u := range long {
		initials += u.Key[:min(1, len(u.Key))]
	}
	shared := false
	for _, word := range s.Terms[a.From:a.To] {
		if slices.ContainsFunc(long, func(u sentence.Term) bool { return u.Key == word.Key }) || len(long) > 1 && s.Tokens[word.From].Lower == initials {
			shared = true
		} else if !titles(word.Sense) {
			return false
		}
	}
	return shared
}

func sameName(s *sentence.Sentence, a sentence.Reach, t *sentence.Sentence, b sentence.Reach) bool {
	return shortens(s, a, t, b) || shortens(t, b, s, a)
}

// checkNames finds each name in the evidence or its context, and not pieced together from two others.
func (p *pairing) checkNames() *fault {
	texts := slices.Concat(p.sources, p.contexts)
	for i := range p.said.Terms {
		t := &p.said.Terms[i]
		if t.Class != sentence.Name {
			continue
		}
		word := p.said.Tokens[t.From].Lower
		known := len(p.matches[i]) > 0 || p.inContext(i) || titles(t.Sense) && t.Joined ||
			slices.ContainsFunc(texts, func(s *sentence.Sentence) bool {
				return slices.ContainsFunc(s.Tokens, func(u lex.Token) bool { return u.Lower == word })
			})
		if !known && (!p.said.Everyday(i) || !p.label && t.From > 0) {
			return absent(`the source does not name "%s"`, p.said.Quote(p.said.NameAt(i)))
		}
		if name := p.said.NameAt(i); known && name.From < i && piecedTogether(texts, &p.said.Terms[i-1], t) {
			return absent(`the source does not name "%s"`, p.said.Quote(name))
		}
	}
	return nil
}

// piecedTogether reports whether two words occur only in different longer names, as "Alder Freight" would.
func piecedTogether(texts []*sentence.Sentence, a, b *sentence.Term) bool {
	var followed, preceded bool
	for _, s := range texts {
		for k := range s.Terms {
			if key := s.Terms[k].Key; key != a.Key && key != b.Key {
				continue
			}
			name := s.NameAt(k)
			has := func(t *sentence.Term) bool {
				return slices.ContainsFunc(s.Terms[name.From:name.To], func(u sentence.Term) bool { return u.Key == t.Key })
			}
			if has(a) && has(b) || k > 0 && s.Terms[k-1].Key == a.Key && s.Terms[k].Key == b.Key {
				return false
			}
			followed = followed || s.Terms[k].Key == a.Key && k+1 < name.To
			preceded = preceded || s.Terms[k].Key == b.Key && k > name.From
		}
	}
	return followed && preceded && !titles(a.Sense) && !titles(b.Sense)
}

// checkSubjects refuses to say of one name what the source says of another.
func (p *pairing) checkSubjects() *fault {
	for i, at := range p.at {
		t := &p.said.Terms[i]
		if at == nowhere || p.isSubject(i) || t.Class == sentence.Name {
			continue
		}
		f := p.checkSubject(t.Clause, p.homes[t.Clause])
		if f == nil && t.Class == sentence.Quantity {
			f = p.checkSubject(t.Clause, at)
		}
		if f != nil {
			return f
		}
	}
	return nil
}

// checkSubject compares the subject of clause c of the statement with that of the source clause around at.
func (p *pairing) checkSubject(c int, at place) *fault {
	source := p.sources[at.source]
	said, given := names(p.said, p.said.Clauses[c].Subject), names(source, p.clause(at).Subject)
	if source.Row && len(given) == 0 {
		return p.checkRow(c, at)
	}
	if len(said) == 0 || len(given) == 0 {
		return nil
	}
	isGiven := func(a sentence.Reach) bool {
		return slices.ContainsFunc(given, func(b sentence.Reach) bool { return sameName(p.said, a, source, b) })
	}
	wrong := func(a sentence.Reach) *fault {
		return absent(`says of "%s" what the source says of "%s"`, p.said.Quote(a), source.Quote(given[0]))
	}
	if slices.ContainsFunc(said, isGiven) {
		for n, a := range said {
			listed := p.said.Terms[a.From].Listed || n+1 < len(said) && p.said.Terms[said[n+1].From].Listed
			if listed && !p.inSource(a.From, at.source) && len(p.matches[a.From]) > 0 {
				return wrong(a) // "Alder and Birch", when only Alder is
			}
		}
		return nil
	}
	for i := range p.said.Terms {
		if t := &p.said.Terms[i]; t.Clause == c && t.Class == sentence.Name && isGiven(p.said.NameAt(i)) {
			return nil // the sentence is turned round; checkRoles judges that
		}
	}
	for _, a := range said {
		if !p.namedIn(a, at) {
			continue
		}
		// The name is in the clause, but not as its subject: it must not take the subject's verb.
		verb := a.To
		if verb == len(p.at) || !p.together(p.at[verb], at) || p.at[verb].term > p.at[a.From].term || passive(p.said, verb) != passive(source, p.at[verb].term) {
			return nil
		}
	}
	return wrong(said[0])
}

// checkRow refuses a cell of one row for the subject of another.
func (p *pairing) checkRow(c int, at place) *fault {
	has := func(source int) (count int) {
		for _, k := range p.sources[source].Clauses[0].Subject {
			if p.clauseHas(c, place{source, k}) {
				count++
			}
		}
		return count
	}
	for s, other := range p.sources {
		if other.Row && has(s) > has(at.source) && len(p.clause(at).Subject) > 0 {
			return absent(`takes from the row for "%s" what it says of "%s"`,
				p.spelling(place{at.source, p.clause(at).Subject[0]}), p.spelling(place{s, other.Clauses[0].Subject[0]}))
		}
	}
	return nil
}

// namedIn reports whether name a of the statement is in the source clause around at.
func (p *pairing) namedIn(a sentence.Reach, at place) bool {
	source := p.sources[at.source]
	for i := a.From; i < a.To; i++ {
		for _, m := range p.matches[i] {
			if p.together(m, at) && sameName(p.said, a, source, source.NameAt(m.term)) {
				return true
			}
		}
	}
	return false
}

// clauseHas reports whether clause c of the statement, with its subject, has the source's term at.
func (p *pairing) clauseHas(c int, at place) bool {
	for i := range p.said.Terms {
		if (p.said.Terms[i].Clause == c || slices.Contains(p.said.Clauses[c].Subject, i)) && slices.Contains(p.matches[i], at) {
			return true
		}
	}
	return false
}

// passive reports whether term i is a participle after a form of "be", or before "by".
func passive(s *sentence.Sentence, i int) bool {
	t := &s.Terms[i]
	if t.Han {
		return slices.ContainsFunc(s.Terms[:i+1], func(u sentence.Term) bool { return u.Clause == t.Clause && (u.Lead == "被" || u.Lead == "由") })
	}
	before := t.From - 1
	if strings.HasSuffix(s.Tokens.At(before).Lower, "ly") || s.Tokens.Is(before, "not", "also", "later", "first", "then") {
		before--
	}
	agent := i+1 < len(s.Terms) && s.Terms[i+1].Lead == "by" && s.Terms[i+1].Class != sentence.Quantity
	return s.Tokens[t.From].Past && (agent || s.Tokens.Is(before, "is", "are", "was", "were", "be", "been", "being"))
}
