package gate

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// negation returns the index of the innermost negation that reaches term i, or -1.
func negation(s *sentence.Sentence, i int) int {
	for m := len(s.Markers) - 1; m >= 0; m-- {
		if s.Markers[m].Kind.Negates() && s.Markers[m].Has(i) {
			return m
		}
	}
	return -1
}

func negated(s *sentence.Sentence, i int) bool { return negation(s, i) >= 0 }

// drawn returns the terms of the statement that come from a stretch of a source. Names and dates
// alone do not count unless one opens it, since they recur in sentences that say other things.
func (p *pairing) drawn(source int, r sentence.Reach) (terms []int) {
	telling := false
	for i, at := range p.at {
		if at.source != source || !r.Has(at.term) {
			continue
		}
		t := &p.said.Terms[i]
		terms = append(terms, i)
		recurs := t.Class == sentence.Name || t.Figure != nil && t.Figure.Kind == figure.Date
		telling = telling || p.together(at, p.homes[t.Clause]) && (at.term == r.From || !p.isSubject(i)) || !recurs && !p.isSubject(i)
	}
	if !telling {
		return nil
	}
	return terms
}

// phrase quotes a marker with the first few terms that it reaches.
func phrase(s *sentence.Sentence, m *sentence.Marker) string {
	words := m.Words
	if s.Tokens[words.From].Lower == "'" {
		words.From--
	}
	if m.To > m.From {
		words.From = min(words.From, s.Terms[m.From].From)
		last := min(m.To, m.From+3) - 1
		if s.Terms[last].Han {
			last = min(m.To, m.From+8) - 1
		}
		words.To = max(words.To, s.Terms[last].To)
	}
	return s.Spelling(words)
}

// checkNegations matches the negations of the statement one to one with those of the words that it draws on.
func (p *pairing) checkNegations() *fault {
	matched := make([]int, len(p.said.Markers))
	for s, source := range p.sources {
		for n := range source.Markers {
			m := &source.Markers[n]
			if !m.Kind.Negates() {
				continue
			}
			terms := slices.DeleteFunc(p.drawn(s, m.Reach), func(i int) bool { return negation(source, p.at[i].term) != n })
			if len(terms) == 0 {
				if p.dropsProviso(s, m) {
					return absent(`does not keep the condition "%s"`, phrase(source, m))
				}
				continue
			}
			own := p.counterpart(source, m, terms)
			// One "not" may stand for "neither … nor", or for the negations of a list.
			if own < 0 || matched[own] == s+1 && n > 0 && source.Markers[n-1].Kind.Negates() && source.Markers[n-1].Has(m.From) && !source.Tokens.Is(m.Words.From, "nor") {
				return p.denial(p.said.Terms[terms[0]].Clause, `leaves out the negation in "%s"`, phrase(source, m))
			}
			for _, i := range terms {
				if k := negation(p.said, i); k >= 0 && (k == own || p.said.Tokens.Is(p.said.Markers[k].Words.From, "nor") || p.said.Markers[k].Clause != p.said.Markers[own].Clause) {
					matched[k] = s + 1
				}
			}
			matched[own] = s + 1
		}
	}
	for n := range p.said.Markers {
		if m := &p.said.Markers[n]; m.Kind.Negates() && matched[n] == 0 && !p.copied(m) && !p.unlessRestated(m) {
			return p.denial(m.Clause, `says "%s", which the source does not negate`, phrase(p.said, m))
		}
	}
	return nil
}

// copied reports whether a source that the statement draws on has its marker m between
// the same two words, and has it there at least as often.
func (p *pairing) copied(m *sentence.Marker) bool {
	count := func(s *sentence.Sentence) (n int) {
		for _, u := range s.Markers {
			if u.Kind == m.Kind && s.Tokens.At(u.Words.From-1).Lower == p.said.Tokens.At(m.Words.From-1).Lower &&
				(s.Tokens.At(u.Words.To).Lower == p.said.Tokens.At(m.Words.To).Lower || m.Kind == sentence.Asked) {
				n++
			}
		}
		return n
	}
	home := p.homes[m.Clause]
	for s, source := range p.sources {
		if (home.source == s || home == nowhere) && count(source) >= count(p.said) && p.reachesAlike(m, s) {
			return true
		}
	}
	return false
}

// reachesAlike reports whether what m reaches in its clause is within reach of such a marker in source s, if it is there at all.
func (p *pairing) reachesAlike(m *sentence.Marker, s int) bool {
	for i := m.From; i < m.To; i++ {
		if p.said.Terms[i].Clause == m.Clause && p.inSource(i, s) && !slices.ContainsFunc(p.sources[s].Markers, func(u sentence.Marker) bool {
			return u.Kind == m.Kind && slices.ContainsFunc(p.matches[i], func(at place) bool {
				return at.source == s && (u.Has(at.term) || p.term(at).Clause == u.Clause)
			})
		}) {
			return false
		}
	}
	return true
}

// denial is the fault of a negation lost or added in clause c. It is a contradiction only when the clause
// is otherwise the source's own, since "shall not sell except to members" does not deny "may sell to members".
func (p *pairing) denial(c int, format, words string) *fault {
	f, home := absent(format, words), p.homes[c]
	if home == nowhere || len(p.unaccounted()) > 0 || p.checkConditions() != nil {
		return f
	}
	source := p.sources[home.source]
	for i := range p.said.Terms {
		if p.said.Terms[i].Clause == c && p.at[i] != nowhere && !p.inSource(i, home.source) {
			return f
		}
	}
	var terms, repeated, negations int
	for k := range source.Terms {
		if at := (place{home.source, k}); p.together(at, home) || negated(source, k) {
			if terms++; p.repeated(at) {
				repeated++
			}
		}
	}
	for _, m := range slices.Concat(source.Markers, p.said.Markers) {
		if m.Kind.Negates() {
			negations++
		}
	}
	f.opposed = repeated*3 >= terms*2 && negations%2 == 1
	return f
}

// dropsProviso reports whether m is the "without" of "not without consent", and the statement keeps only the ban.
func (p *pairing) dropsProviso(s int, m *sentence.Marker) bool {
	return p.sources[s].Tokens.Is(m.Words.From, "without") && slices.ContainsFunc(p.sources[s].Markers, func(ban sentence.Marker) bool {
		return ban.Kind.Negates() && ban.Kind != sentence.Without && ban.Has(m.From) && len(p.drawn(s, ban.Reach)) > 0
	})
}

// counterpart returns the statement's negation that stands for the source's m, whose terms it has, or -1.
func (p *pairing) counterpart(source *sentence.Sentence, m *sentence.Marker, terms []int) int {
	head := slices.MinFunc(terms, func(a, b int) int { return p.at[a].term - p.at[b].term })
	if own := negation(p.said, head); own >= 0 {
		return own
	}
	// "gives no discount", "does not give a discount" and "no discount is given" reach different words.
	for n := range p.said.Markers {
		own := &p.said.Markers[n]
		if !own.Kind.Negates() || own.Clause != p.said.Terms[head].Clause {
			continue
		}
		if own.Kind != m.Kind || p.at[head].term != m.From || !source.Terms[m.From].Verb {
			return n
		}
	}
	return -1
}

// unlessRestated reports whether m is the "not" of an "if not" that stands for the source's "unless".
func (p *pairing) unlessRestated(m *sentence.Marker) bool {
	if m.From == m.To || p.at[m.From] == nowhere || !p.marked(m.From, sentence.If) {
		return false
	}
	at := p.at[m.From]
	return slices.ContainsFunc(p.sources[at.source].Markers, func(u sentence.Marker) bool { return u.Kind == sentence.Unless && u.Has(at.term) })
}

// marked reports whether a marker of one of the kinds reaches term i of the statement or stands in its clause.
func (p *pairing) marked(i int, kinds ...sentence.MarkerKind) bool {
	return slices.ContainsFunc(p.said.Markers, func(m sentence.Marker) bool {
		return slices.Contains(kinds, m.Kind) && (m.Has(i) || m.Clause == p.said.Terms[i].Clause)
	})
}

// keeps gives, for a source's hedge, the hedges that keep its doubt.
var keeps = map[sentence.MarkerKind][]sentence.MarkerKind{
	sentence.May:      {sentence.May, sentence.Can},
	sentence.Can:      {sentence.Can, sentence.May},
	sentence.Likely:   {sentence.Likely, sentence.May},
	sentence.Reported: {sentence.Reported, sentence.May},
	sentence.Planned:  {sentence.Planned, sentence.May},
	sentence.Often:    {sentence.Often, sentence.May, sentence.Can},
	sentence.Seldom:   {sentence.Seldom},
	sentence.Should:   {sentence.Should},
	sentence.Asked:    {sentence.Asked, sentence.Reported},
}

// checkHedges refuses a hedge that is lost or added, and an added "only".
func (p *pairing) checkHedges() *fault {
	given := map[sentence.MarkerKind][]int{} // the terms that the evidence lets each kind of hedge qualify
	for s, source := range p.sources {
		for n := range source.Markers {
			m := &source.Markers[n]
			if m.Kind == sentence.Only || m.Kind == sentence.OnlyIf {
				given[sentence.Only] = append(given[sentence.Only], p.drawn(s, sentence.Reach{To: len(source.Terms)})...)
			}
			terms := p.drawn(s, m.Reach)
			if !m.Kind.Hedges() || len(terms) == 0 {
				continue
			}
			for _, kind := range keeps[m.Kind] {
				given[kind] = append(given[kind], terms...)
			}
			head := slices.MinFunc(terms, func(a, b int) int { return p.at[a].term - p.at[b].term })
			if !p.marked(head, keeps[m.Kind]...) && !p.forbids(source, m, head) {
				if m.Kind == sentence.Asked {
					return absent("states what the source only asks")
				}
				return absent(`leaves out the hedge in "%s"`, phrase(source, m))
			}
		}
	}
	for n := range p.said.Markers {
		m := &p.said.Markers[n]
		if !m.Kind.Hedges() && m.Kind != sentence.Only || m.Kind == sentence.Can || p.copied(m) || m.Kind == sentence.May && m.From < m.To && p.restatesBan(m) {
			continue
		}
		if !slices.ContainsFunc(given[m.Kind], func(i int) bool { return m.Has(i) || m.Clause == p.said.Terms[i].Clause }) {
			return absent(`says "%s", which the source does not`, phrase(p.said, m))
		}
	}
	return nil
}

var bans = []string{"must", "shall", "cannot", "can", "prohibited", "forbidden", "allowed", "permitted"}

func bansIn(s *sentence.Sentence) bool {
	for i := range s.Tokens {
		if s.Tokens.Is(i, bans...) {
			return true
		}
	}
	return false
}

// isBan reports whether m is the "may" of a "may not" that forbids. "May not be" doubts instead.
func isBan(s *sentence.Sentence, m *sentence.Marker) bool {
	doubts := s.Tokens.Is(m.Words.To+1, "be", "have") && !s.Tokens.At(m.Words.To+2).Past
	return m.From < m.To && s.Tokens.Is(m.Words.From, "may", "can", "allowed", "permitted", "entitled", "able") && negated(s, m.From) && !doubts
}

// forbids reports whether the statement's "must not" stands for the source's "may not".
func (p *pairing) forbids(source *sentence.Sentence, m *sentence.Marker, head int) bool {
	return isBan(source, m) && negated(p.said, head) && bansIn(p.said)
}

func (p *pairing) restatesBan(m *sentence.Marker) bool {
	home := p.homes[m.Clause]
	return isBan(p.said, m) && home != nowhere && bansIn(p.sources[home.source])
}
