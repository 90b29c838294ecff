package gate

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// checkRestrictions refuses a rule or a figure that has lost the words which say to whom, when or how it applies.
func (p *pairing) checkRestrictions() *fault {
	for i, at := range p.at {
		if at == nowhere || p.sources[at.source].Row {
			continue
		}
		for _, omitted := range []func(int, place) int{p.subgroup, p.schedule, p.origin, p.field, p.undoing} {
			if k := omitted(i, at); k >= 0 && !p.repeated(place{at.source, k}) {
				return absent(`does not keep "%s"`, p.sources[at.source].Quote(sentence.Reach{From: min(k, at.term), To: max(k, at.term) + 1}))
			}
		}
		if word := p.lostWord(i, at); word != "" {
			return absent(`does not keep "%s"`, word)
		}
		if f := p.checkChange(i, at); f != nil {
			return f
		}
	}
	return nil
}

// isPast reports whether a sentence tells of what happened, and so sets no rule.
func isPast(s *sentence.Sentence) bool {
	return has(s, "was", "were", "had", "did") || !has(s, "is", "are", "may", "must", "shall", "can", "will") &&
		!slices.ContainsFunc(s.Terms, func(t sentence.Term) bool { return t.Verb && !s.Tokens[t.From].Past }) &&
		slices.ContainsFunc(s.Terms, func(t sentence.Term) bool {
			return t.Verb && (t.From+1 == len(s.Tokens) || !s.Tokens.Is(t.To, "after", "before"))
		})
}

// subgroup returns the "full-time" of "full-time employees get 25 days" or the "3pm" of "orders placed after 3pm ship",
// where the statement makes the rule one for all. What is said of "the employees" is of those at hand, and stays true.
func (p *pairing) subgroup(i int, at place) int {
	source, t, said := p.sources[at.source], p.term(at), &p.said.Terms[i]
	spelled := word(p.said, i)
	plural := strings.HasSuffix(spelled, "s") && p.said.Tokens[said.From].Stem != spelled
	general := said.From == 0 && plural || said.From == 1 && p.said.Tokens.Is(0, "each", "every", "any", "all")
	exclusive := plural && said.Lead != "" && said.Lead == lead(source, at.term) && source.Tokens.Is(t.To, "only") ||
		i > 0 && said.Lead == "of" && p.said.Terms[i-1].Figure != nil && p.said.Terms[i-1].Figure.Kind == figure.Percentage
	if !general && !exclusive || t.Figure != nil || t.Han || t.Verb || spelled != word(source, at.term) || isPast(source) ||
		p.marked(i, sentence.Often) || len(p.at) == i+1 && !exclusive {
		return -1
	}
	if k := at.term - 1; t.Joined && !source.Terms[k].Verb && !quantifier(source.Terms[k].Sense) && !source.Tokens.Is(source.Terms[k].To, "'", "'s") &&
		(source.Terms[k].Class == sentence.Word || source.Terms[k].From == 0 && source.Everyday(k) || source.Terms[k].Figure != nil && source.Tokens.Is(source.Terms[k].From-1, "first", "last")) {
		return k
	}
	if !general || p.at[i+1].source != at.source || !p.together(p.at[i+1], at) {
		return -1
	}
	for k := at.term + 1; k < p.at[i+1].term; k++ {
		if u := &source.Terms[k]; u.Figure != nil && (u.Bound != sentence.Exact || source.Tokens.Is(u.From-1, "after", "before")) && !auxiliaryBefore(source, at.term+1) && source.Tokens[source.Terms[at.term+1].From].Past ||
			k == at.term+1 && (u.Lead == "with" || u.Lead == "under") {
			return k
		}
	}
	return -1
}

var weekdays = lex.Set("monday tuesday wednesday thursday friday saturday sunday")

// schedule returns what says when a figure holds: the "twice a day" of a dose, the "five years" of
// "28 days after five years", or the "first" of "the first Monday".
func (p *pairing) schedule(_ int, at place) int {
	source, t := p.sources[at.source], p.term(at)
	if k := at.term - 1; weekdays[word(source, at.term)] && t.Joined && (source.Terms[k].Figure != nil && source.Terms[k].Figure.Ordinal() || word(source, k) == "first") {
		return k
	}
	if t.Figure == nil || t.Figure.Kind == figure.Date || t.Figure.Label {
		return -1
	}
	k := max(at.term, counted(source, at.term)) + 1
	if k == len(source.Terms) || source.Terms[k].Clause != t.Clause || source.Terms[k].Figure == nil {
		return -1
	}
	if next := &source.Terms[k]; next.Figure.Unit == "×" || next.Figure.Kind == figure.Duration && next.Bound == sentence.After && !isPast(source) {
		return k
	}
	return -1
}

var moves = sentence.Senses("move change switch reschedule postpone rename relocate")

// origin returns the "moved" of "moved from Tuesday to Thursday", where the statement stays at Tuesday.
func (p *pairing) origin(i int, at place) int {
	source, k := p.sources[at.source], at.term-1
	if k < 0 || !source.Tokens.Is(p.term(at).From-1, "from") || !moves(source.Terms[k].Sense) || p.said.Terms[i].Lead == "from" || isPast(p.said) {
		return -1
	}
	return k
}

// field returns the "outside London" of "the largest bank outside London", where the statement stops at "bank".
func (p *pairing) field(i int, at place) int {
	source, k := p.sources[at.source], at.term+1
	if i == 0 || i < len(p.at)-1 || !p.said.Terms[i].Joined || k == len(source.Terms) || source.Terms[k].Clause != p.term(at).Clause || source.Terms[k].Listed ||
		len(link(source, at.term, k)) > 0 && source.Terms[k].Lead == "" || p.isSubject(i) {
		return -1
	}
	if before := word(p.said, i-1); (superlative(before) || before == "first" || before == "last") && p.said.Tokens.Is(p.said.Terms[i-1].From-1, "the") {
		return k
	}
	return -1
}

var undoes = lex.Set("removes removed waives waived cancels cancelled canceled abolishes abolished withdrew withdrawn revokes revoked scrapped dropped drops")

// undoing returns the "waived" of "the fee was waived for 2024", where the statement has only "was" or "has" for it.
func (p *pairing) undoing(i int, at place) int {
	k := at.term - 1
	if k >= 0 && i > 0 && undoes[word(p.sources[at.source], k)] && p.at[i-1] == (place{at.source, k - 1}) && joinedBy(p.said, i, "is", "are", "was", "were", "has", "have", "had") {
		return k
	}
	return -1
}

// lostWord returns a small word of the source that limits the term at, and that the statement lacks.
func (p *pairing) lostWord(i int, at place) string {
	source, t := p.sources[at.source], p.term(at)
	for k, token := range source.Tokens {
		limits := false
		switch token.Lower {
		case "whichever":
			limits = t.Figure != nil && t.From < k && k-t.To < 12
		case "greater", "lesser", "higher", "lower", "earlier", "later":
			limits = t.Figure != nil && t.From > k && source.Tokens.Is(k-1, "the") && source.Tokens.Is(k+1, "of")
		case "until", "till", "before":
			// "It was in Leeds until 2019" is over, and "it did not close until 2015" happened.
			over := source.Tokens.Is(t.From-1, "was", "were") && p.said.Tokens.Is(p.said.Terms[i].From-1, "is", "are") && !t.Verb == !p.said.Terms[i].Verb &&
				(token.Lower != "before" || source.Tokens.Is(k+1, "it", "he", "she", "they", "moving", "being"))
			limits = over || token.Lower != "before" && t.To <= k && negated(source, at.term) && negated(p.said, i) && !p.says("before", "until", "till")
		case "one":
			limits = t.Figure != nil && t.Figure.Unit == "" && t.Figure.Kind == figure.Number && t.From == k+2 && source.Tokens.Is(k+1, "in") && !p.says("1")
		case "together", "combined", "jointly", "collectively":
			limits = t.Figure != nil && t.Figure.Kind != figure.Date && p.dropsPartner(at)
		case "from", "start", "starts", "starting":
			floor := token.Lower != "from" && source.Tokens.Is(k+1, "at") && t.From == k+2 ||
				t.From == k+1 && source.Tokens.Is(k-1, "cost", "costs", "priced", "available", "start", "starts", "starting")
			limits = floor && t.Figure != nil && t.Figure.Kind == figure.Amount && p.said.Terms[i].Bound == sentence.Exact && !p.says("from", "start", "starts", "starting")
		case "due":
			limits = t.From == k+2 && source.Tokens.Is(k+1, "to") && source.Tokens.Is(k-1, "was", "were") && !p.said.Terms[i].Opens && p.said.Terms[i].Joined
		case "against":
			limits = t.From == k+1 && strings.HasSuffix(word(source, at.term), "ing") && source.Tokens.At(k-1).Kind == lex.Letters && !negated(p.said, i)
		case "除":
			if source.Tokens.Is(k+1, "外") && !p.says("除") {
				return "除外"
			}
		}
		if limits && !p.says(token.Lower) {
			return token.Raw
		}
	}
	return ""
}

// dropsPartner reports whether the statement leaves out one of the names that the source lists as a figure's subject.
func (p *pairing) dropsPartner(at place) bool {
	source := p.sources[at.source]
	partners := names(source, p.clause(at).Subject)
	return len(partners) > 1 && slices.ContainsFunc(partners, func(name sentence.Reach) bool { return !p.repeated(place{at.source, name.From}) })
}

// checkChange refuses "cut the risk to 20%" for "by 20%", and "up from" for "down from".
func (p *pairing) checkChange(i int, at place) *fault {
	source, said, given := p.sources[at.source], &p.said.Terms[i], p.term(at)
	if said.Figure == nil || given.Figure == nil || said.Figure.Kind == figure.Date {
		return nil
	}
	way := func(s *sentence.Sentence, t *sentence.Term) string {
		for _, k := range []int{t.From - 1, t.From - 2} {
			if s.Tokens.Is(k, "up", "down") && !s.Tokens.Is(k+1, "to") {
				return s.Tokens[k].Lower
			}
		}
		if s.Tokens.Is(t.From-1, "by", "to") && t.Bound == sentence.Exact && t.Figure.Range == figure.Alone {
			return s.Tokens[t.From-1].Lower
		}
		return ""
	}
	if ours, theirs := way(p.said, said), way(source, given); slices.Contains([]string{"updown", "downup", "byto", "toby"}, ours+theirs) {
		return differs(ours+" "+p.saying(i), theirs+" "+p.spelling(at))
	}
	return nil
}
