package gate

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// checkOrder refuses the source's own words in an order that says something else.
func (p *pairing) checkOrder() *fault {
	for i, at := range p.at {
		if at == nowhere {
			continue
		}
		for _, check := range []func(int, place) *fault{p.checkFocus, p.checkSwap, p.checkAgent, p.checkCause, p.checkObject, p.checkRespective, p.checkFrame, p.checkSpan, p.checkMixedRows} {
			if f := check(i, at); f != nil {
				return f
			}
		}
	}
	return nil
}

// checkFocus refuses "all" or "only" moved to another word, and 乙是甲的父亲 for 甲是乙的父亲.
func (p *pairing) checkFocus(i int, at place) *fault {
	source, said, given := p.sources[at.source], &p.said.Terms[i], p.term(at)
	opensWith := func(s *sentence.Sentence, t *sentence.Term, words ...string) bool {
		return t.From == 1 && s.Tokens.Is(0, words...)
	}
	for _, words := range [][]string{{"all", "every"}, {"only"}} {
		focused := opensWith(source, given, words...)
		elsewhere := words[0] == "only" && p.says("only") && !slices.ContainsFunc(p.said.Tokens[max(0, said.From-4):min(len(p.said.Tokens), said.To+1)], func(t lex.Token) bool {
			return slices.Contains(words, t.Lower)
		})
		turned := words[0] == "all" && p.said.Tokens.Is(0, words...) && i > 1 && p.together(p.at[1], at) && auxiliaryBefore(p.said, i)
		moved := words[0] == "only" && i == 0 && said.From == 0 && !p.said.Tokens.Is(said.To, "only")
		if focused && given.Figure == nil && (elsewhere || turned || moved && p.says(words...)) {
			return absent(`moves "%s" away from "%s"`, source.Tokens[0].Raw, p.spelling(at))
		}
	}
	if said.Han && p.said.Tokens.Is(said.From-1, "是", "为") && source.Tokens.Is(p.endOfRun(i).To, "是", "为") && i > 0 && p.together(p.at[i-1], at) &&
		source.Tokens.Is(p.term(p.at[i-1]).To, "的") && p.said.Tokens.Is(said.From+p.endOfRun(i).To-given.From, "的") {
		return opposed(`gives the two sides of "%s" each other's roles`, p.said.Tokens[said.From-1].Raw)
	}
	return nil
}

// checkSwap refuses two neighbours that have changed places around a word that takes sides: "tabs instead of spaces".
func (p *pairing) checkSwap(i int, at place) *fault {
	if i+1 == len(p.at) || at.term == 0 || p.at[i+1] != (place{at.source, at.term - 1}) || len(p.matches[i])+len(p.matches[i+1]) > 2 {
		return nil
	}
	said, given := link(p.said, i, i+1), link(p.sources[at.source], at.term-1, at.term)
	same := slices.EqualFunc(said, given, func(a, b lex.Token) bool { return a.Lower == b.Lower })
	if same && (holds(said, "instead") || holds(said, "than") || holds(said, "to") || holds(said, "into") || holds(said, "over")) {
		return opposed(`gives "%s" and "%s" each other's roles`, p.saying(i), p.saying(i+1))
	}
	return nil
}

// checkAgent refuses "Finch wrote it" for "directed by Finch and written by Marsh".
func (p *pairing) checkAgent(i int, at place) *fault {
	source := p.sources[at.source]
	if i == 0 || !p.said.Terms[i].Verb || passive(p.said, i) || !p.isSubject(i-1) || p.said.Terms[i-1].Class != sentence.Name || len(p.matches[i]) > 1 ||
		at.term+1 == len(source.Terms) || source.Terms[at.term+1].Lead != "by" || source.Terms[at.term+1].Class != sentence.Name {
		return nil
	}
	agents := at.term + 1
	for agents < len(source.Terms) && !source.Terms[agents].Verb {
		agents++
	}
	among := func(m place) bool {
		return m.source != at.source || m.term > at.term && m.term < agents || lead(source, m.term) != "by"
	}
	if len(p.matches[i-1]) > 0 && !slices.ContainsFunc(p.matches[i-1], among) {
		return opposed(`says of "%s" what the source says of "%s"`, p.said.Quote(p.said.NameAt(i-1)), source.Quote(source.NameAt(at.term+1)))
	}
	return nil
}

// endOfRun returns the source's last term in the run that the statement copies from term i on.
func (p *pairing) endOfRun(i int) *sentence.Term {
	for i+1 < len(p.at) && p.said.Terms[i+1].Joined && p.at[i+1] == (place{p.at[i].source, p.at[i].term + 1}) {
		i++
	}
	return p.term(p.at[i])
}

// causeOf returns the clause that a "because" gives as the cause, or -1.
func causeOf(s *sentence.Sentence) int {
	for i, t := range s.Terms {
		from := 0
		if i > 0 {
			from = min(s.Terms[i-1].To, t.From)
		}
		if between := s.Tokens[from:t.From]; holds(between, "because") && !holds(between, "of") {
			return t.Clause
		}
	}
	return -1
}

// checkCause refuses a cause and its effect in each other's places.
func (p *pairing) checkCause(i int, at place) *fault {
	if i > 0 || !p.says("because") {
		return nil
	}
	said, given := causeOf(p.said), causeOf(p.sources[at.source])
	if said < 0 || given < 0 || p.homes[said].source != at.source {
		return nil
	}
	for c := range p.homes {
		if c != said && p.homes[c].source == at.source && p.term(p.homes[c]).Clause == given && p.term(p.homes[said]).Clause != given {
			return opposed("gives the cause and its effect each other's roles")
		}
	}
	return nil
}

var sequence = sentence.Senses("before after")

// checkObject refuses a verb from one side of a "before" or an "after" with its subject or object from the other.
func (p *pairing) checkObject(i int, at place) *fault {
	if !p.said.Terms[i].Verb {
		return nil
	}
	source := p.sources[at.source]
	if k := i + 1; k < len(p.at) && p.together(p.at[k], at) && p.said.Terms[k].Lead == "" && p.said.Terms[k].Class == sentence.Word && !p.said.Terms[k].Verb && len(p.matches[k]) == 1 {
		for between := min(at.term, p.at[k].term) + 1; between < max(at.term, p.at[k].term); between++ {
			if sequence(source.Terms[between].Sense) && !p.repeated(place{at.source, between}) && source.Tokens.Is(source.Terms[between].To, "the", "a", "an", "its") {
				return absent(`the source does not join "%s" with "%s"`, p.saying(i), p.saying(k))
			}
		}
	}
	return nil
}

// checkRespective pairs the last of a list of things with the last of the figures that they have "respectively".
func (p *pairing) checkRespective(i int, at place) *fault {
	source, f := p.sources[at.source], p.term(at).Figure
	if f == nil || !has(source, "respectively") {
		return nil
	}
	lastFigure, lastThing := -1, -1
	for k, t := range source.Terms {
		if t.Listed && t.Figure != nil && t.Figure.Like(f) && k >= at.term && lastFigure < 0 {
			lastFigure = k
		} else if t.Listed && (t.Figure == nil || !t.Figure.Like(f)) && (lastThing < 0 || k < at.term) {
			lastThing = k
		}
	}
	if lastFigure < 0 || lastFigure > at.term+4 || lastThing < 1 {
		return nil
	}
	index := func(term int) int {
		return slices.IndexFunc(p.matches, func(m []place) bool { return slices.Contains(m, place{at.source, term}) })
	}
	last, earlier := index(lastThing), index(lastThing-1)
	if at.term == lastFigure && last < 0 && earlier >= 0 || at.term < lastFigure && last >= 0 && earlier < 0 && index(lastFigure) < 0 {
		return absent(`gives "%s" to the wrong one of those that the source lists respectively`, p.saying(i))
	}
	return nil
}

// checkFrame refuses the figure of one name for another that the source frames in the same words:
// "A defaults to 0 and B defaults to 30 seconds".
func (p *pairing) checkFrame(i int, at place) *fault {
	if p.term(at).Figure == nil {
		return nil
	}
	source, back := p.sources[at.source], 1
	for back < min(i, at.term) && p.said.Terms[i-back].Class == sentence.Word && slices.Contains(p.matches[i-back], place{at.source, at.term - back}) {
		back++
	}
	if back == 1 || back > min(i, at.term) {
		return nil
	}
	holder := place{at.source, at.term - back}
	if p.said.Terms[i-back].Class != sentence.Name || p.term(holder).Class != sentence.Name || p.repeated(holder) {
		return nil
	}
	for _, m := range p.matches[i-back] {
		if m.source == at.source && slices.Contains(p.matches[i-back+1], place{at.source, m.term + 1}) {
			return absent(`says of "%s" what the source says of "%s"`, p.saying(i-back), source.Quote(source.NameAt(holder.term)))
		}
	}
	return nil
}

// flows are what adds up over time, so that a month's figure is not the year's.
var flows = sentence.Senses("revenue sales profit income earnings output spending loss rainfall exports imports")

// checkSpan refuses a year for a month or a quarter of it, where the figure adds up over time.
func (p *pairing) checkSpan(i int, at place) *fault {
	source, said, given := p.sources[at.source], p.said.Terms[i].Figure, p.term(at).Figure
	if said == nil || given == nil || said.Kind != figure.Date || said.Month > 0 || given.Day > 0 {
		return nil
	}
	quarter := at.term > 0 && !p.repeated(place{at.source, at.term - 1}) &&
		slices.Contains([]string{"q1", "q2", "q3", "q4", "h1", "h2", "quarter", "half"}, word(source, at.term-1))
	inClause := func(test func(sentence.Term) bool) bool {
		return slices.ContainsFunc(p.said.Terms, func(t sentence.Term) bool { return t.Clause == p.said.Terms[i].Clause && test(t) })
	}
	if (quarter || given.Value != said.Value && given.Year == said.Year) &&
		inClause(func(t sentence.Term) bool { return flows(t.Sense) && !t.Verb }) && inClause(func(t sentence.Term) bool { return t.Figure != nil && t.Figure.Kind != figure.Date }) {
		return absent(`gives for all of "%s" what the source gives for a part of it`, p.saying(i))
	}
	return nil
}

// checkMixedRows refuses a cell that only another row has than the one which the statement names.
func (p *pairing) checkMixedRows(i int, at place) *fault {
	named := func(s int) bool {
		subject := p.sources[s].Clauses[0].Subject
		return p.sources[s].Row && len(subject) > 0 && !slices.ContainsFunc(subject, func(k int) bool { return !p.repeated(place{s, k}) })
	}
	if !p.sources[at.source].Row || slices.ContainsFunc(p.matches[i], func(m place) bool { return named(m.source) || !p.sources[m.source].Row }) {
		return nil
	}
	for s, source := range p.sources {
		if named(s) {
			return absent(`takes "%s" from another row than the one for "%s"`, p.saying(i), p.spelling(place{s, source.Clauses[0].Subject[0]}))
		}
	}
	return nil
}
