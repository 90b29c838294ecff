package gate

import (
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// checkFigures finds each figure in the evidence with its bound and its period, belonging to the same thing.
func (p *pairing) checkFigures() *fault {
	for i := range p.said.Terms {
		if p.said.Terms[i].Class != sentence.Quantity {
			continue
		}
		if len(p.matches[i]) == 0 {
			if f := p.missingFigure(i); f != nil {
				return f
			}
			continue
		}
		first := p.checkFigure(i, p.at[i])
		if first == nil {
			continue
		}
		other := slices.IndexFunc(p.matches[i][:min(mostRetries, len(p.matches[i]))], func(m place) bool {
			return (!p.tiedToClause(i) || p.together(m, p.at[i])) && p.checkFigure(i, m) == nil && (p.label || p.checkSubject(p.said.Terms[i].Clause, m) == nil)
		})
		if other < 0 {
			return first
		}
		p.at[i] = p.matches[i][other]
	}
	return nil
}

// tiedToClause reports whether figure i shares its clause with another figure, in the statement and in the source alike.
func (p *pairing) tiedToClause(i int) bool {
	for k := range p.at {
		if t := &p.said.Terms[k]; k != i && t.Figure != nil && t.Clause == p.said.Terms[i].Clause && p.together(p.at[k], p.at[i]) {
			return true
		}
	}
	return false
}

func (p *pairing) missingFigure(i int) *fault {
	f := p.said.Terms[i].Figure
	if p.partOfName(i) {
		return nil
	}
	rival, _ := p.rival(i, nowhere)
	switch {
	case rival == nowhere && f.Weak:
		return nil
	case rival == nowhere:
		return absent(`the source does not give "%s"`, p.saying(i))
	case f.Bears(p.term(rival).Figure):
		return absent(`says "%s", which is more exact than the source's "%s"`, p.saying(i), p.spelling(rival))
	case f.Weak && !p.sameCounted(i, rival):
		return nil
	}
	fault := differs(p.saying(i), p.spelling(rival))
	// An open bound, or another spelling of the same time, is unproven but may be true.
	bounded := func(t *sentence.Term) bool { return t.Bound != sentence.Exact && t.Bound != sentence.Within }
	said, source := &p.said.Terms[i], p.term(rival)
	fault.opposed = !f.Equivalent(source.Figure) && !f.Label && (said.Bound == source.Bound && said.Bound != sentence.Above && said.Bound != sentence.Below || !bounded(said) && !bounded(source)) &&
		p.checkCounted(i, rival) == nil && p.affinity(i, rival, false)+p.affinity(i, rival, true) > 0
	return fault
}

// partOfName reports whether figure i is the number in a name that the context gives, such as "Apollo 11".
func (p *pairing) partOfName(i int) bool {
	t := &p.said.Terms[i]
	if !t.Figure.Label || !t.Joined {
		return false
	}
	for _, c := range p.contexts {
		for k := 1; k < len(c.Terms); k++ {
			if c.Terms[k].Joined && c.Terms[k].Same(t) && c.Terms[k-1].Same(&p.said.Terms[i-1]) {
				return true
			}
		}
	}
	return false
}

// rival returns the figure of the evidence that figure i could be mistaken for and that best suits its words.
func (p *pairing) rival(i int, chosen place) (best place, most float64) {
	best, most = nowhere, -1
	f := p.said.Terms[i].Figure
	for s, source := range p.sources {
		for k := range source.Terms {
			g, at := source.Terms[k].Figure, place{s, k}
			if g == nil || g.Bears(f) || g.Weak && g.Unit == "" && !p.sameCounted(i, at) || !g.Like(f) && (g.Value != f.Value || chosen != nowhere) {
				continue
			}
			if chosen != nowhere && (g.Label != f.Label || s == chosen.source && partners(source, k, chosen.term)) {
				continue
			}
			score := p.affinity(i, at, false)
			if chosen == nowhere {
				score += p.affinity(i, at, true) / 4
			} else if p.checkSubject(p.said.Terms[i].Clause, at) != nil || p.takenNearby(i, at) {
				continue
			}
			if score > most {
				best, most = at, score
			}
		}
	}
	return best, most
}

// takenNearby reports whether the statement gives the figure at as well, and the two in the source's order:
// in "from $5 to $7" or "30 or 60 days" the words are closer to one figure but belong to both.
func (p *pairing) takenNearby(i int, at place) bool {
	for k := range p.at {
		if k != i && p.at[k] == at && p.at[i].source == at.source && (k < i) == (at.term < p.at[i].term) &&
			(max(k-i, i-k) <= 2 || p.copiedBetween(min(k, i), max(k, i))) {
			return true
		}
	}
	return false
}

// copiedBetween reports whether the statement's terms from first to last, and one on each side, are a run of a source.
func (p *pairing) copiedBetween(first, last int) bool {
	start := p.at[first]
	for k := max(first-1, 0); k <= min(last+1, len(p.at)-1); k++ {
		if !slices.Contains(p.matches[k], place{start.source, start.term + k - first}) {
			return false
		}
	}
	return true
}

// partners reports whether two figures are the ends of a range.
func partners(s *sentence.Sentence, a, b int) bool {
	a, b = min(a, b), max(a, b)
	return b == a+1 && s.Terms[a].Figure.Range == figure.Low
}

// affinity measures how closely the source ties the figure at to the words, or
// the names, that the statement ties to figure i. The nearest word outweighs all the others.
func (p *pairing) affinity(i int, at place, names bool) (score float64) {
	for k := range p.said.Terms {
		t := &p.said.Terms[k]
		if k == i || (t.Class == sentence.Name) != names || t.Figure != nil && t.Figure.Like(p.said.Terms[i].Figure) && !t.Figure.Label {
			continue
		}
		if max(k-i, i-k) > farthest && !p.isSubject(k) {
			continue
		}
		closest := 0.0
		for _, m := range p.matches[k] {
			// A word of like meaning counts only where the word itself is not to be had.
			if m.source == at.source && (p.term(m).Key == t.Key || p.term(p.at[k]).Key != t.Key) {
				closest = max(closest, tie(p.sources[at.source], m.term, at.term))
			}
		}
		score += closest * math.Pow(tie(p.said, k, i), 0.35)
	}
	return score
}

// farthest is the most terms away that a word can be and still tell what a figure is of.
const farthest = 12

// tie is 1 for a term next to a figure and falls with each term between them,
// faster across a clause's edge or past another figure of its kind.
func tie(s *sentence.Sentence, term, at int) float64 {
	t, f := &s.Terms[term], &s.Terms[at]
	subject := slices.Contains(s.Clauses[f.Clause].Subject, term)
	if s.Row && (subject || t.Clause == f.Clause) {
		return 1
	}
	// In "employs 40 in Leeds and 60 in York" the verb is as close to 60 as to 40.
	if s.Clauses[f.Clause].Elliptic && term < at && s.Terms[at-1].Clause != f.Clause {
		for k := term + 1; k < min(at, term+farthest); k++ {
			if g := &s.Terms[k]; g.Figure != nil && g.Figure.Like(f.Figure) && g.Clause == t.Clause && (g.Lead == f.Lead || f.Lead == "") {
				return tie(s, term, k)
			}
		}
	}
	weight, floor := 1.0, 0.02
	if t.Clause != f.Clause {
		weight = 0.25
	}
	// In "$50 million against a budget of $80 million" the budget is the second figure's.
	if next := term + 1; term > at && t.Opens && next < len(s.Terms) && s.Terms[next].Lead == "of" && s.Terms[next].Figure != nil && s.Terms[next].Figure.Like(f.Figure) {
		weight *= 0.3
	}
	if t.Clause == f.Clause || subject {
		floor = 0.12
	}
	for k := min(term, at) + 1; k < max(term, at) && weight > floor; k++ {
		switch between := &s.Terms[k]; {
		case between.Figure != nil && between.Figure.Like(f.Figure) && !between.Figure.Label && !partners(s, k, at):
			weight *= 0.2
		case between.Figure != nil, between.Class == sentence.Name:
			weight *= 0.85
		case between.Han:
			weight *= 0.7
		default:
			weight *= 0.45
		}
	}
	return max(weight, floor)
}

func (p *pairing) checkFigure(i int, at place) *fault {
	said, source := &p.said.Terms[i], p.term(at)
	if p.label {
		return nil
	}
	if rival := p.usurped(i, at); rival != nowhere {
		return differs(p.saying(i), p.spelling(rival))
	}
	change, given := changeOf(p.said, i), changeOf(p.sources[at.source], at.term)
	if change != "" && given != "" && change != given {
		return absent(`says "%s %s" where the source says "%s %s"`, change, p.saying(i), given, p.spelling(at))
	}
	if rival, score := p.rival(i, at); rival != nowhere && score > p.affinity(i, at, false)+0.08 {
		if other := changeOf(p.sources[rival.source], rival.term); change == "" || given == "" || other == "" || other == change {
			return differs(p.saying(i), p.spelling(rival))
		}
	}
	if f := p.checkRange(i, at); f != nil {
		return f
	}
	ranged := said.Figure.Range != figure.Alone || source.Figure.Range != figure.Alone
	if !ranged && !boundFollows(source, said) && !p.restatesBound(i, source.Bound) {
		f := differs(said.Bound.String()+p.saying(i), source.Bound.String()+p.spelling(at))
		f.opposed = side(said.Bound)*side(source.Bound) < 0 || source.Bound == sentence.Exact && (said.Bound == sentence.Above || said.Bound == sentence.Below)
		return f
	}
	if want, got := periodOf(p.sources[at.source], at.term), periodOf(p.said, i); want != got {
		switch {
		case want != "" && got != "":
			return opposed(`says "%s" per %s where the source says per %s`, p.said.Spelling(said.Figure.Core), got, want)
		case source.Figure.Per != "" || want != "" && source.Figure.Kind == figure.Amount:
			return absent(`leaves out that "%s" is per %s`, p.saying(i), want)
		}
	}
	if f := p.checkCounted(i, at); f != nil {
		return f
	}
	return p.checkHolder(i, at)
}

// usurped returns the other figure whose very place figure i takes: one that has the statement's
// words on both sides of it, and more of them than the figure at has.
func (p *pairing) usurped(i int, at place) place {
	f, source := p.said.Terms[i].Figure, p.sources[at.source]
	framed := func(g *figure.Figure) (left, right int) {
		for left < 4 && p.said.Tokens.At(f.From-1-left).Lower == source.Tokens.At(g.From-1-left).Lower {
			left++
		}
		for right < 4 && p.said.Tokens.At(f.To+right).Lower == source.Tokens.At(g.To+right).Lower {
			right++
		}
		return left, right
	}
	left, right := framed(p.term(at).Figure)
	for k := range source.Terms {
		if g := source.Terms[k].Figure; g != nil && g.Like(f) && !g.Bears(f) {
			if l, r := framed(g); l > 0 && r > 0 && l+r >= 5 && l+r > left+right && l >= left && r >= right {
				return place{at.source, k}
			}
		}
	}
	return nowhere
}

var changes = sentence.Senses("rise fall")

// changeOf says whether figure i is what something rose or fell "from", "to" or "by". It is empty for any other figure.
func changeOf(s *sentence.Sentence, i int) string {
	t, verb := &s.Terms[i], i-1
	for verb >= 0 && s.Terms[verb].Figure != nil {
		verb--
	}
	switch {
	case verb < 0 || !changes(s.Terms[verb].Sense) || t.Figure.Kind == figure.Date || t.Bound != sentence.Exact:
	case t.Lead == "from" || t.Lead == "to" || t.Lead == "by":
		return t.Lead
	case t.Joined && verb == i-1:
		return "by"
	}
	return ""
}

// checkHolder refuses a figure that the source gives for another name: "40 in Leeds and 60 in York".
func (p *pairing) checkHolder(i int, at place) *fault {
	words, names := p.affinity(i, at, false), p.affinity(i, at, true)
	f := p.said.Terms[i].Figure
	for s, source := range p.sources {
		for k := range source.Terms {
			g, rival := source.Terms[k].Figure, place{s, k}
			if g == nil || g.Bears(f) || !g.Like(f) || g.Label != f.Label || s == at.source && partners(source, k, at.term) || p.takenNearby(i, rival) {
				continue
			}
			if p.affinity(i, rival, true) > names+0.3 && p.checkSubject(p.said.Terms[i].Clause, rival) == nil &&
				p.affinity(i, rival, false) >= words*0.8 && p.nearestNameDropped(i, at) {
				return differs(p.saying(i), p.spelling(rival))
			}
		}
	}
	return nil
}

// nearestNameDropped reports whether the name closest to the figure at is not in the clause of figure i.
func (p *pairing) nearestNameDropped(i int, at place) bool {
	source, nearest, most := p.sources[at.source], -1, 0.1
	for k := range source.Terms {
		if weight := tie(source, k, at.term); source.Terms[k].Class == sentence.Name && weight > most {
			nearest, most = k, weight
		}
	}
	return nearest >= 0 && !p.clauseHas(p.said.Terms[i].Clause, place{at.source, nearest})
}

// counted returns the word that a plain number counts, or -1.
func counted(s *sentence.Sentence, i int) int {
	f := s.Terms[i].Figure
	if i+1 == len(s.Terms) || f.Unit != "" || f.Kind != figure.Number || f.Label {
		return -1
	}
	if next := &s.Terms[i+1]; next.Joined && next.Class == sentence.Word && !next.Verb {
		return i + 1
	}
	return -1
}

func (p *pairing) sameCounted(i int, at place) bool {
	k := counted(p.sources[at.source], at.term)
	if k < 0 {
		return p.term(at).Figure.Unit != "" && p.term(at).Figure.Like(p.said.Terms[i].Figure)
	}
	return i+1 < len(p.matches) && slices.Contains(p.matches[i+1], place{at.source, k})
}

// checkCounted refuses "310 trucks" for "310 loads".
func (p *pairing) checkCounted(i int, at place) *fault {
	source := p.sources[at.source]
	said, given := counted(p.said, i), counted(source, at.term)
	if said < 0 || given < 0 {
		return nil
	}
	for k := said; k < len(p.at) && p.said.Terms[k].Joined; k++ {
		for n := given; n < len(source.Terms) && source.Terms[n].Joined; n++ {
			if p.said.Terms[k].Same(&source.Terms[n]) {
				return nil
			}
		}
	}
	return absent(`says "%s" where the source says "%s"`, p.said.Quote(sentence.Reach{From: i, To: said + 1}), source.Quote(sentence.Reach{From: at.term, To: given + 1}))
}
