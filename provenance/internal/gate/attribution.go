package gate

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// checkAttribution refuses what the source says of someone whom it does not name as the subject.
func (p *pairing) checkAttribution() *fault {
	for c, home := range p.homes {
		if home == nowhere {
			continue
		}
		for _, check := range []func(int, place) *fault{p.checkApposition, p.checkPronoun, p.checkDeclared, p.checkDoer, p.checkBystander, p.checkParty} {
			if f := check(c, home); f != nil {
				return f
			}
		}
	}
	return nil
}

// checkApposition refuses "Finch is the mate" for "Finch met the mate, Mr. Marsh", or for `Finch and Marsh (the "Mate")`.
func (p *pairing) checkApposition(c int, _ place) *fault {
	said := names(p.said, p.said.Clauses[c].Subject)
	if len(said) != 1 || said[0].To == len(p.at) || !joinedBy(p.said, said[0].To, "is", "was", "are", "were") {
		return nil
	}
	first, last := p.at[said[0].To], said[0].To
	for last+1 < len(p.at) && p.said.Terms[last+1].Joined && p.at[last+1] == (place{first.source, p.at[last].term + 1}) {
		last++
	}
	if first == nowhere || p.said.Terms[last].Verb || p.said.Terms[said[0].To].Lead != "" || auxiliaryBefore(p.sources[first.source], first.term) {
		return nil
	}
	source := p.sources[first.source]
	holders := appositives(source, sentence.Reach{From: first.term, To: p.at[last].term + 1})
	if len(holders) == 0 || slices.ContainsFunc(holders, func(b sentence.Reach) bool { return sameName(p.said, said[0], source, b) }) {
		return nil
	}
	return absent(`says of "%s" what the source says of "%s"`, p.said.Quote(said[0]), source.Quote(holders[0]))
}

// checkDoer refuses "proposed by Tom" for "Lena proposed", wherever else the evidence names Tom.
func (p *pairing) checkDoer(c int, home place) *fault {
	source := p.sources[home.source]
	given := names(source, p.clause(home).Subject)
	for i := 1; i < len(p.at) && len(given) > 0 && !source.Row; i++ {
		t, verb := &p.said.Terms[i], p.at[i-1]
		if t.Clause != c || t.Class != sentence.Name || t.Lead != "by" || p.inSource(i, home.source) || verb == nowhere {
			continue
		}
		if verb.source == home.source && !passive(source, verb.term) && !p.repeated(place{home.source, given[0].From}) && !p.oneName(t, &source.Terms[given[0].From]) {
			return absent(`says of "%s" what the source says of "%s"`, p.said.Quote(p.said.NameAt(i)), source.Quote(given[0]))
		}
	}
	return nil
}

// checkBystander refuses "placebo reduced the risk" for "the drug reduced the risk compared with placebo".
func (p *pairing) checkBystander(c int, home place) *fault {
	source, ours, theirs := p.sources[home.source], p.said.Clauses[c].Subject, p.clause(home).Subject
	if len(ours) == 0 || len(theirs) == 0 || source.Row || p.clause(home).Pronoun || ours[len(ours)-1]+1 == len(p.at) {
		return nil
	}
	last := ours[len(ours)-1]
	doer, verb := p.at[last], p.at[last+1]
	if !p.together(doer, verb) || !p.together(verb, home) || !p.said.Terms[last+1].Verb || doer.term < verb.term || len(p.matches[last]) > 1 ||
		passive(p.said, last+1) || passive(source, verb.term) || lead(source, doer.term) == "" || p.inContext(last) ||
		slices.ContainsFunc(theirs, func(k int) bool { return p.repeated(place{home.source, k}) }) {
		return nil
	}
	return absent(`says of "%s" what the source says of "%s"`, p.saying(last), p.spelling(place{home.source, theirs[len(theirs)-1]}))
}

// oneName reports whether a context has two words in one name, as "Lena" and "Marsh" in "Lena Marsh".
func (p *pairing) oneName(a, b *sentence.Term) bool {
	for _, c := range p.contexts {
		for k := range c.Terms {
			if name := c.NameAt(k); c.Terms[k].Same(a) && slices.ContainsFunc(c.Terms[name.From:name.To], func(t sentence.Term) bool { return t.Same(b) }) {
				return true
			}
		}
	}
	return false
}

// checkParty refuses "Norfield is the Customer" when a title has the one and a sentence merely uses the other.
func (p *pairing) checkParty(c int, home place) *fault {
	said, source := names(p.said, p.said.Clauses[c].Subject), p.sources[home.source]
	if len(said) != 1 || said[0].To == len(p.at) || source.Row || p.inSource(said[0].From, home.source) {
		return nil
	}
	role := p.said.NameAt(said[0].To)
	at := p.at[role.From]
	if role.To < len(p.at) && p.said.Terms[role.To].Clause == c || at.source != home.source || p.said.Terms[role.From].Lead != "" ||
		!joinedBy(p.said, role.From, "is", "was") || p.term(at).Class != sentence.Name || auxiliaryBefore(source, at.term) || p.clause(at).Pronoun && len(source.Terms) == role.To-role.From {
		return nil
	}
	return absent(`the source does not say that "%s" is "%s"`, p.said.Quote(said[0]), p.said.Quote(role))
}

// joinedBy reports whether one of some words or marks stands between term k and the term before.
func joinedBy(s *sentence.Sentence, k int, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return holds(link(s, k-1, k), word) })
}

// appositives returns the names that stand beside a phrase with only a comma or a bracket between.
func appositives(s *sentence.Sentence, phrase sentence.Reach) (found []sentence.Reach) {
	setOff := func(k int, marks ...string) bool {
		return joinedBy(s, k, marks...) && s.Terms[k].Lead == "" && !s.Terms[k].Listed
	}
	if before := phrase.From - 1; before >= 0 && s.Terms[before].Class == sentence.Name && setOff(phrase.From, "(", ",") {
		found = append(found, s.NameAt(before))
	}
	if after := phrase.To; after < len(s.Terms) && s.Terms[after].Class == sentence.Name && setOff(after, ",") {
		found = append(found, s.NameAt(after))
	}
	return found
}

// checkPronoun gives "he" or "she" to the subject of the sentence before, and not to another name in it.
func (p *pairing) checkPronoun(c int, home place) *fault {
	said, source := names(p.said, p.said.Clauses[c].Subject), p.sources[home.source]
	if len(said) == 0 || home.source == 0 || !source.Tokens.Is(0, "he", "she") || p.inSource(said[0].From, home.source) {
		return nil
	}
	earlier := p.sources[home.source-1]
	var given []sentence.Reach
	for _, clause := range earlier.Clauses {
		given = append(given, names(earlier, clause.Subject)...)
	}
	if len(given) == 0 || !p.inSource(said[0].From, home.source-1) ||
		slices.ContainsFunc(given, func(b sentence.Reach) bool { return sameName(p.said, said[0], earlier, b) }) {
		return nil
	}
	return absent(`says of "%s" what the source seems to say of "%s"`, p.said.Quote(said[0]), earlier.Quote(given[0]))
}

// checkDeclared keeps a doc comment, which opens with the name that it documents, to that name:
// "Close" is no other word for "Shutdown".
func (p *pairing) checkDeclared(c int, home place) *fault {
	source, subject := p.sources[home.source], p.said.Clauses[c].Subject
	if c > 0 || len(subject) != 1 || p.said.Terms[subject[0]].From > 0 || !p.declares[home.source] {
		return nil
	}
	opening, own := source.Tokens[0], p.said.Tokens[0]
	if has(source, own.Lower) || slices.ContainsFunc(p.contexts, func(s *sentence.Sentence) bool { return has(s, own.Lower) }) {
		return nil
	}
	return absent(`says of "%s" what the source says of "%s"`, own.Raw, opening.Raw)
}

// declares reports whether evidence opens with a name that its context lists, alone or after a dot.
func declares(e Evidence) bool {
	word, _, _ := strings.Cut(strings.TrimLeft(e.Text, "/* "), " ")
	return word != "" && slices.ContainsFunc(strings.Split(e.Context, "\n"), func(line string) bool { return line == word || strings.HasSuffix(line, "."+word) })
}
