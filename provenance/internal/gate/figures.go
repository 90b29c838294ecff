package gate

import (
	"math"
	"slices"
	"strings"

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
			return p.checkFigure(i, m) == nil && (p.label || p.checkSubject(p.said.Terms[i].Clause, m) == nil)
		})
		if other < 0 {
			return first
		}
		p.at[i] = p.matches[i][other]
	}
	return nil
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
	if rival, score := p.rival(i, at); rival != nowhere && score > p.affinity(i, at, false)+0.08 {
		return differs(p.saying(i), p.spelling(rival))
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

// checkRange refuses one end of a range for the whole, unless the statement says which end it is.
func (p *pairing) checkRange(i int, at place) *fault {
	said, given := &p.said.Terms[i], p.term(at)
	end := given.Figure.Range
	if end == figure.Alone {
		return nil
	}
	whole := sentence.Reach{From: at.term, To: at.term + 2}
	if end == figure.High {
		whole = sentence.Reach{From: at.term - 1, To: at.term + 1}
	}
	switch {
	case said.Figure.Range == end:
		return nil
	case said.Figure.Range != figure.Alone:
	case end == figure.Low && (said.Lead == "from" || said.Bound == sentence.AtLeast || said.Bound == sentence.From):
		return nil
	case end == figure.High && (said.Lead == "to" || said.Bound == sentence.AtMost || said.Bound == sentence.Until):
		return nil
	case said.Figure.Kind == figure.Date && said.Bound == sentence.Exact:
		for k := range p.said.Terms {
			if p.said.Terms[k].Clause == said.Clause && rangeEnd(&p.said.Terms[k]) == end {
				return nil
			}
		}
	}
	return absent(`says "%s" where the source says "%s"`, p.saying(i), p.sources[at.source].Quote(whole))
}

var (
	starts = sentence.Senses("begin born")
	stops  = sentence.Senses("end die")
	ofLife = sentence.Senses("born die")
)

// rangeEnd returns the end of a span of time that a word names, if it names one.
func rangeEnd(t *sentence.Term) figure.End {
	switch {
	case starts(t.Sense):
		return figure.Low
	case stops(t.Sense):
		return figure.High
	}
	return figure.Alone
}

// side is -1 for a bound from above, 1 for a bound from below, and otherwise 0.
func side(b sentence.Bound) int {
	switch b {
	case sentence.AtMost, sentence.Below, sentence.Within, sentence.Before, sentence.Until, sentence.By:
		return -1
	case sentence.AtLeast, sentence.Above, sentence.After, sentence.From:
		return 1
	}
	return 0
}

// weaker gives, for a source's bound, the others that a statement may put in its place.
var weaker = map[sentence.Bound][]sentence.Bound{
	sentence.Exact:  {sentence.About, sentence.Within, sentence.From},
	sentence.AtMost: {sentence.Within},
	sentence.Above:  {sentence.AtLeast},
	sentence.Below:  {sentence.AtMost, sentence.Within},
	sentence.Nearly: {sentence.About},
	sentence.Within: {sentence.Exact, sentence.AtMost, sentence.By},
	sentence.Before: {sentence.By},
	sentence.From:   {sentence.Exact},
	sentence.By:     {sentence.Within},
}

func boundFollows(source, said *sentence.Term) bool {
	if said.Figure.Kind == figure.Duration && min(source.Bound, said.Bound) == sentence.Exact && max(source.Bound, said.Bound) == sentence.After {
		return true
	}
	return source.Bound == said.Bound || slices.Contains(weaker[source.Bound], said.Bound)
}

// restatesBound reports whether a word elsewhere in its clause gives figure i the bound: "ended in 2020" for "until 2020".
func (p *pairing) restatesBound(i int, bound sentence.Bound) bool {
	said := &p.said.Terms[i]
	return said.Bound == sentence.Exact && slices.ContainsFunc(p.said.Terms, func(t sentence.Term) bool {
		return t.Clause == said.Clause && (t.Class == sentence.Limit && t.Bound == bound || bound == sentence.Until && stops(t.Sense))
	})
}

// periodOf returns the period of figure i: its own, or for a sum or a count one that its clause names.
func periodOf(s *sentence.Sentence, i int) string {
	f := s.Terms[i].Figure
	if f.Per != "" || f.Kind == figure.Date || f.Label {
		return f.Per
	}
	period, most := "", 0.0
	for k := range s.Terms {
		if t := &s.Terms[k]; t.Class == sentence.Period && t.Clause == s.Terms[i].Clause && tie(s, k, i) > most {
			period, most = t.Key, tie(s, k, i)
		}
	}
	return period
}

// checkPeriods refuses a "per month" or a "monthly" that the evidence lacks.
func (p *pairing) checkPeriods() *fault {
	for i := range p.said.Terms {
		t := &p.said.Terms[i]
		period := t.Key
		if t.Figure != nil {
			period = t.Figure.Per
		} else if t.Class != sentence.Period {
			continue
		}
		given := func(u sentence.Term) bool {
			return u.Class == sentence.Period && u.Key == period || u.Figure != nil && u.Figure.Per == period
		}
		if period != "" && !slices.ContainsFunc(p.sources, func(s *sentence.Sentence) bool { return slices.ContainsFunc(s.Terms, given) }) {
			return absent(`the source does not say "%s"`, p.saying(i))
		}
	}
	return nil
}

// respell returns the statement with each figure as the source spells it. Where the source's
// unit would not fit the sentence, only the numeral changes; a less exact date stays as it is.
func (p *pairing) respell() string {
	var b strings.Builder
	done := 0
	for i, at := range p.at {
		f := p.said.Terms[i].Figure
		if f == nil || at == nowhere {
			continue
		}
		g := p.term(at).Figure
		from, to := f.Core, g.Core
		if inflected := f.Inflected || g.Inflected; f.Value != g.Value || f.Weak || g.Weak || inflected && f.Kind == figure.Date {
			continue
		} else if inflected || f.Range != figure.Alone || g.Range != figure.Alone {
			from, to = f.Numeral, g.Numeral
		}
		text, start, end := p.sources[at.source].Spelling(to), p.said.Tokens[from.From].Start, p.said.Tokens[from.To-1].End
		if text = fitCase(text, start == 0, f); !p.readsAs(start, end, text) {
			continue
		}
		if the := from.From - 1; f.Day > 0 && p.said.Tokens.Is(the, "the") && strings.Contains(p.saying(i), " of ") && !strings.Contains(text, " of ") {
			start = p.said.Tokens[the].Start
		}
		b.WriteString(p.said.Text[done:start] + text)
		done = end
	}
	return b.String() + p.said.Text[done:]
}

// fitCase gives a numeral in words a capital only at the start of the sentence.
func fitCase(text string, opens bool, f *figure.Figure) string {
	switch {
	case f.Kind == figure.Date || len(text) < 2 || text[1] < 'a' || text[1] > 'z' || text[0] >= 0x80:
		return text
	case opens:
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return strings.ToLower(text[:1]) + text[1:]
}

// readsAs reports whether the statement keeps its figures with text in place of the bytes from start to end.
func (p *pairing) readsAs(start, end int, text string) bool {
	if text == p.said.Text[start:end] {
		return true
	}
	changed := sentence.Read(p.said.Text[:start]+text+p.said.Text[end:], "")
	return slices.EqualFunc(changed.Figures, p.said.Figures, func(a, b figure.Figure) bool { return a.Bears(&b) })
}
