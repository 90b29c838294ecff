package gate

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

var (
	// mutual are the senses that hold both ways round.
	mutual = sentence.Senses("marry meet border resemble equal divorce merge partner sign agree neighbour neighbor called")
	// intransitive are the verbs whose object can stand as their subject: "they opened the plant", "the plant opened".
	intransitive = sentence.Senses("open close begin end rise fall change move break sell run say include remain")
	// directed are the prepositions that give what follows them a role of its own.
	directed = lex.Set("from to by than for into of against 从 向 给 比 被 由 到 至 对")
)

// checkRoles refuses a statement in which two parties have changed places.
func (p *pairing) checkRoles() *fault {
	phrases := p.phrases()
	for x, a := range phrases {
		for _, b := range phrases[x+1:] {
			if p.said.Terms[a.From].Clause != p.said.Terms[b.From].Clause || p.at[a.From].source != p.at[b.From].source {
				continue
			}
			if p.exchangeLeads(a, b) || p.exchangeSides(a, b) {
				return opposed(`gives "%s" and "%s" each other's roles`, p.said.Quote(a), p.said.Quote(b))
			}
		}
	}
	for i := 1; i < len(p.at); i++ {
		if p.promotes(i) || p.turnsVoice(i) {
			return opposed(`gives "%s" a role that the source gives to another`, p.said.Quote(p.said.NameAt(i-1)))
		}
	}
	return p.checkTurns()
}

// promotes spots "the landlord pays" for "the tenant pays the landlord", where term i is the verb.
func (p *pairing) promotes(i int) bool {
	verb, at, doer := &p.said.Terms[i], p.at[i], p.at[i-1]
	if !verb.Verb || !p.isSubject(i-1) || !p.together(at, doer) || doer.term < at.term || mutual(verb.Sense) || intransitive(verb.Sense) {
		return false
	}
	source := p.sources[at.source]
	return p.term(at).Verb && !passive(p.said, i) && !passive(source, at.term) && (len(p.clause(at).Subject) > 0 || p.clause(at).Pronoun) &&
		!slices.ContainsFunc(p.clause(at).Subject, func(k int) bool { return p.clauseHas(verb.Clause, place{at.source, k}) })
}

// turnsVoice spots 甲被乙打败 for 甲打败乙 and the reverse, where term i opens 乙.
func (p *pairing) turnsVoice(i int) bool {
	at := p.at[i]
	if !p.said.Terms[i].Han || !p.together(p.at[i-1], at) || p.at[i-1].term > at.term {
		return false
	}
	source := p.sources[at.source]
	if p.said.Terms[i].Lead == "被" {
		return !passive(source, at.term)
	}
	return p.term(at).Lead == "被" && !passive(p.said, i)
}

// phrases returns the statement's runs of names, nouns and figures that are runs in the evidence too.
func (p *pairing) phrases() (found []sentence.Reach) {
	for i, at := range p.at {
		t := &p.said.Terms[i]
		if at == nowhere || t.Verb || t.Class > sentence.Quantity {
			continue
		}
		if last := len(found) - 1; last >= 0 && found[last].To == i && t.Joined && p.at[i-1] == (place{at.source, at.term - 1}) {
			found[last].To++
		} else {
			found = append(found, sentence.Reach{From: i, To: i + 1})
		}
	}
	return found
}

// lead returns the preposition before the phrase that term i is in.
func lead(s *sentence.Sentence, i int) string {
	for i > 0 && s.Terms[i].Joined && !s.Terms[i].Han && !s.Terms[i-1].Verb && s.Terms[i-1].Class == s.Terms[i].Class {
		i--
	}
	return s.Terms[i].Lead
}

// exchangeLeads spots "from Paris to London" for "from London to Paris".
func (p *pairing) exchangeLeads(a, b sentence.Reach) bool {
	source := p.sources[p.at[a.From].source]
	saidA, saidB := lead(p.said, a.From), lead(p.said, b.From)
	if saidA == saidB || !directed[saidA] && !directed[saidB] || p.said.Terms[a.From].Class != p.said.Terms[b.From].Class {
		return false
	}
	if (saidA == "of" || saidB == "of") && p.said.Terms[a.From].Class != sentence.Name || mutual(p.said.Terms[b.From-1].Sense) {
		return false
	}
	return saidA == lead(source, p.at[b.From].term) && saidB == lead(source, p.at[a.From].term) && (p.within(a.From, p.at[b.From]) || p.within(b.From, p.at[a.From]))
}

// exchangeSides spots "Birch bought Alder" for "Alder bought Birch" or for "Birch was bought by Alder".
func (p *pairing) exchangeSides(a, b sentence.Reach) bool {
	source := p.sources[p.at[a.From].source]
	first, second := p.at[a.From].term, p.at[b.From].term
	if p.said.Terms[a.From].Class == sentence.Quantity || p.said.Terms[b.From].Class == sentence.Quantity || p.said.Terms[a.From].Lead != "" {
		return false
	}
	for v := a.To; v < b.From; v++ {
		verb, at := &p.said.Terms[v], p.at[v]
		if !verb.Verb || mutual(verb.Sense) || at.source != p.at[a.From].source || !p.term(at).Verb || (first < at.term) == (second < at.term) {
			continue
		}
		// Only a doer and the thing done to can change places: not a place or a time.
		party := func(s *sentence.Sentence, verb, i int) bool {
			return s.Terms[i].Clause == s.Terms[verb].Clause && (lead(s, i) == "by" || lead(s, i) == "" && !passive(s, verb))
		}
		if !party(p.said, v, b.From) || !party(source, at.term, max(first, second)) || !p.within(a.From, at) || !p.within(b.From, at) {
			continue
		}
		if (first > second) == (passive(p.said, v) == passive(source, at.term)) && b.From == v+1 && a.To == v {
			return true
		}
	}
	return false
}

// checkTurns spots A-verb-B for B-verb-A by the order of the words alone, which serves where no verb is known, as in Chinese.
func (p *pairing) checkTurns() *fault {
	var runs []sentence.Reach
	for i, at := range p.at {
		if last := len(runs) - 1; at != nowhere && last >= 0 && runs[last].To == i && p.at[i-1] == (place{at.source, at.term - 1}) {
			runs[last].To++
		} else if at != nowhere {
			runs = append(runs, sentence.Reach{From: i, To: i + 1})
		}
	}
	follows := func(a, b sentence.Reach) bool {
		end := p.at[a.To-1]
		return p.at[b.From] == place{end.source, end.term + 1} && p.together(end, p.at[b.From])
	}
	for n := 0; n+2 < len(runs); n++ {
		a, middle, b := runs[n], runs[n+1], runs[n+2]
		if !follows(b, middle) || !follows(middle, a) || a.To != middle.From || middle.To != b.From {
			continue
		}
		said, terms := p.said.Terms, p.sources[p.at[a.From].source].Terms
		first, second := &terms[p.at[middle.From].term], &terms[p.at[a.From].term]
		if said[a.To-1].Clause != said[b.From].Clause || said[a.To-1].Figure != nil || said[b.From].Figure != nil || mutual(first.Sense) ||
			first.Listed || second.Listed || said[b.From].Listed || said[a.To-1].Class != said[b.From].Class {
			continue
		}
		if said[middle.From].Lead == first.Lead && said[b.From].Lead == second.Lead && (first.Han || first.Lead == "" && first.Class == sentence.Word) {
			return opposed(`gives "%s" and "%s" each other's roles`, p.said.Quote(a), p.said.Quote(b))
		}
	}
	return nil
}
