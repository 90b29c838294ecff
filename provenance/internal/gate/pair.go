package gate

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// place is a term of the evidence.
type place struct{ source, term int }

var nowhere = place{-1, -1}

// pairing is a statement set against its evidence.
type pairing struct {
	said     *sentence.Sentence
	sources  []*sentence.Sentence
	contexts []*sentence.Sentence
	declares []bool // for each source, whether it opens with the name that it documents
	label    bool

	matches [][]place // for each term of said, the terms that say the same
	at      []place   // for each term of said, the best of those, or nowhere
	homes   []place   // for each clause of said, a term of the source clause that it draws on most
}

func pair(statement string, evidence []Evidence) (*pairing, *fault) {
	p := &pairing{said: sentence.Read(statement, "")}
	size, figures, skimmed := 0, 0, false
	for i, e := range evidence {
		p.sources = append(p.sources, sentence.Read(e.Text, e.Header))
		p.declares = append(p.declares, declares(e))
		size, figures, skimmed = size+len(p.sources[i].Terms), figures+len(p.sources[i].Figures), skimmed || p.sources[i].TooLong()
		if !slices.ContainsFunc(evidence[:i], func(other Evidence) bool { return other.Context == e.Context }) {
			p.contexts = append(p.contexts, sentence.Read(strings.ReplaceAll(e.Context, "\n", "; "), ""))
		}
	}
	switch {
	case len(p.said.Terms) == 0:
		return nil, absent("says nothing that can be checked")
	case len(evidence) == 0:
		return nil, absent("cites no source sentence")
	case len(p.said.Terms) > longestStatement || p.said.TooLong():
		return nil, absent("is too long to check; split it into sentences")
	case size > longestEvidence || figures > mostFigures || skimmed:
		return nil, absent("cites too much text to check; cite fewer sentences")
	}
	p.matches = make([][]place, len(p.said.Terms))
	for i := range p.said.Terms {
		for s, source := range p.sources {
			for k := range source.Terms {
				if bears(&source.Terms[k], &p.said.Terms[i]) && len(p.matches[i]) < mostMatches {
					p.matches[i] = append(p.matches[i], place{s, k})
				}
			}
		}
	}
	p.findHomes()
	p.at = make([]place, len(p.said.Terms))
	for i := range p.at {
		p.at[i] = p.best(i, p.matches[i])
	}
	return p, nil
}

// bears reports whether a source's term says what a statement's term says.
func bears(source, said *sentence.Term) bool {
	if source.Class == sentence.Quantity && said.Class == sentence.Quantity {
		return source.Figure.Bears(said.Figure)
	}
	return source.Same(said)
}

func (p *pairing) term(at place) *sentence.Term { return &p.sources[at.source].Terms[at.term] }

func (p *pairing) clause(at place) *sentence.Clause {
	return &p.sources[at.source].Clauses[p.term(at).Clause]
}

func (p *pairing) together(a, b place) bool {
	return a != nowhere && b != nowhere && a.source == b.source && p.term(a).Clause == p.term(b).Clause
}

// within reports whether term i of the statement is in the source clause around at, or is its subject.
func (p *pairing) within(i int, at place) bool {
	return slices.ContainsFunc(p.matches[i], func(m place) bool {
		return p.together(m, at) || m.source == at.source && slices.Contains(p.clause(at).Subject, m.term)
	})
}

func (p *pairing) inSource(i, source int) bool {
	return slices.ContainsFunc(p.matches[i], func(m place) bool { return m.source == source })
}

func (p *pairing) isSubject(i int) bool {
	return slices.Contains(p.said.Clauses[p.said.Terms[i].Clause].Subject, i)
}

// repeated reports whether the statement has the source's term at anywhere.
func (p *pairing) repeated(at place) bool {
	return slices.ContainsFunc(p.matches, func(m []place) bool { return slices.Contains(m, at) })
}

// fit scores the source clause around at as the origin of clause c of the statement.
func (p *pairing) fit(c int, at place) (score float64) {
	for i := range p.said.Terms {
		t := &p.said.Terms[i]
		subject := slices.Contains(p.said.Clauses[c].Subject, i)
		switch {
		case t.Clause != c && !subject:
			if p.inSource(i, at.source) {
				score += 0.01
			}
		case !p.within(i, at):
			if p.inSource(i, at.source) {
				score += 0.1
			}
		case subject:
			score += 0.4
		case t.Class == sentence.Quantity:
			score += 2
		default:
			score++
		}
	}
	return score
}

func (p *pairing) findHomes() {
	p.homes = make([]place, len(p.said.Clauses))
	scores := make([]float64, len(p.homes))
	for c := range p.homes {
		p.homes[c] = nowhere
	}
	tried := map[[3]int]bool{}
	for i := range p.said.Terms {
		c := p.said.Terms[i].Clause
		for _, m := range p.matches[i] {
			key := [3]int{c, m.source, p.term(m).Clause}
			if tried[key] {
				continue
			}
			tried[key] = true
			score := p.fit(c, m)
			if negated(p.said, i) == negated(p.sources[m.source], m.term) {
				score += 0.005
			}
			if score > scores[c] {
				p.homes[c], scores[c] = m, score
			}
		}
	}
}

// best picks among the candidates for term i: first by their neighbours, then by their clause.
func (p *pairing) best(i int, candidates []place) place {
	best, most := nowhere, -1.0
	home := p.homes[p.said.Terms[i].Clause]
	for _, m := range candidates {
		score := 0.0
		for _, step := range []int{-1, 1} {
			for d := 1; d <= 6; d++ {
				k := i + step*d
				if k < 0 || k >= len(p.matches) || !slices.Contains(p.matches[k], place{m.source, m.term + step*d}) {
					break
				}
				score++
			}
		}
		if p.together(m, home) {
			score += 4.5
		} else if m.source == home.source {
			score += 0.5
		}
		if negated(p.said, i) == negated(p.sources[m.source], m.term) {
			score += 0.2
		}
		if p.term(m).Key == p.said.Terms[i].Key {
			score += 0.4
		}
		if score > most {
			best, most = m, score
		}
	}
	return best
}

func (p *pairing) used() (sources []int) {
	for _, at := range p.at {
		if at != nowhere {
			sources = append(sources, at.source)
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

func (p *pairing) inContext(i int) bool {
	return slices.ContainsFunc(p.contexts, func(c *sentence.Sentence) bool { return mentions(c, &p.said.Terms[i]) })
}

func mentions(s *sentence.Sentence, t *sentence.Term) bool {
	for k := range s.Terms {
		if s.Terms[k].Same(t) {
			return true
		}
	}
	return false
}

func (p *pairing) spelling(at place) string {
	return p.sources[at.source].Spelling(p.term(at).Extent)
}

func (p *pairing) saying(i int) string { return p.said.Spelling(p.said.Terms[i].Extent) }
