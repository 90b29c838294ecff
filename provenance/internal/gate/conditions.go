package gate

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// checkConditions refuses a condition that is lost, added, turned round or stated as a fact.
func (p *pairing) checkConditions() *fault {
	for s, source := range p.sources {
		for n := range source.Markers {
			if m := &source.Markers[n]; m.Kind.Conditions() && !m.Past && m.From < m.To && !p.keepsCondition(s, m) {
				return absent(`does not keep the condition "%s"`, phrase(source, m))
			}
		}
	}
	for n := range p.said.Markers {
		m := &p.said.Markers[n]
		if !m.Kind.Conditions() || m.Kind == sentence.When || m.From == m.To {
			continue
		}
		known := 0
		for i := m.From; i < m.To; i++ {
			at := p.at[i]
			if at == nowhere {
				continue
			}
			// "Unless" and "only if" say more than any plain wording does.
			if m.Kind == sentence.If || slices.ContainsFunc(p.sources[at.source].Markers, func(u sentence.Marker) bool {
				return u.Kind == m.Kind || m.Kind == sentence.OnlyIf && u.Kind == sentence.Only || m.Kind == sentence.Unless && u.Kind.Negates()
			}) {
				known++
			}
		}
		if known*2 < m.To-m.From {
			return absent(`adds the condition "%s"`, phrase(p.said, m))
		}
	}
	return nil
}

func (p *pairing) keepsCondition(s int, m *sentence.Marker) bool {
	condition := p.drawn(s, m.Reach)
	host := slices.DeleteFunc(p.drawn(s, m.Host), func(i int) bool { return m.Has(p.at[i].term) })
	said := slices.DeleteFunc(slices.Clone(host), p.isSubject)
	if len(condition) == 0 {
		return len(said) == 0
	}
	// A figure in the condition is what it turns on.
	for k := m.From; k < m.To; k++ {
		if t := &p.sources[s].Terms[k]; t.Figure != nil && !t.Figure.Weak && !t.Figure.Label && len(said) > 0 && !p.repeated(place{s, k}) {
			return false
		}
	}
	last := condition[len(condition)-1]
	for n := range p.said.Markers {
		own := &p.said.Markers[n]
		if !own.Kind.Conditions() || !own.Has(last) {
			continue
		}
		if m.Kind == sentence.Unless {
			return own.Kind == sentence.Unless != (negated(p.said, last) != negated(p.sources[s], p.at[last].term))
		}
		return own.Kind != sentence.Unless && (m.Kind != sentence.OnlyIf || p.saysOnly())
	}
	// With no "if" of its own, the statement must bind the condition's words to what they qualify: "invoices paid within 10 days get 2% off".
	if len(said) == 0 || m.Kind == sentence.Unless || m.Kind == sentence.OnlyIf && !p.saysOnly() || len(condition)*2 < m.To-m.From {
		return false
	}
	clause := p.said.Terms[last].Clause
	inverted := slices.ContainsFunc(host, func(i int) bool { return p.marked(i, sentence.If, sentence.OnlyIf, sentence.When) })
	return !inverted && (p.said.Clauses[clause].Attached || slices.ContainsFunc(said, func(i int) bool { return p.said.Terms[i].Clause == clause }))
}

func (p *pairing) saysOnly() bool {
	return slices.ContainsFunc(p.said.Markers, func(m sentence.Marker) bool { return m.Kind == sentence.Only || m.Kind == sentence.OnlyIf })
}
