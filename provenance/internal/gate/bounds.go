package gate

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// checkRange refuses one end of a range for the whole, unless the statement says which end it is.
func (p *pairing) checkRange(i int, at place) *fault {
	said, given := &p.said.Terms[i], p.term(at)
	end := given.Figure.Range
	if change := changeOf(p.said, i); end == figure.Alone || change != "" && change == changeOf(p.sources[at.source], at.term) {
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
