package gate

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// checkOpposites refuses "fell" for "rose", also when the source says "fell" of something else.
func (p *pairing) checkOpposites() *fault {
	for i := range p.said.Terms {
		t := &p.said.Terms[i]
		home := p.homes[t.Clause]
		if home == nowhere || p.within(i, home) || t.Class == sentence.Name && len(p.matches[i]) > 0 {
			continue
		}
		for k := range p.sources[home.source].Terms {
			at := place{home.source, k}
			if (p.together(at, home) || len(p.matches[i]) == 0 && !p.repeated(at)) && sentence.Opposite(t, p.term(at)) && !p.clauseHas(t.Clause, at) && !p.impliedByRange(i) {
				f := differs(p.saying(i), p.spelling(at))
				f.opposed = !quantifier(t.Sense) && (i > 0 && p.at[i-1] == place{at.source, k - 1} || i+1 < len(p.at) && p.at[i+1] == place{at.source, k + 1})
				return f
			}
		}
	}
	return nil
}

// stranger reports whether term i is not in the source clause that its own clause draws on.
func (p *pairing) stranger(i int) bool {
	home := p.homes[p.said.Terms[i].Clause]
	return home != nowhere && !p.within(i, home)
}

// checkSubstitutes refuses one thing in the very place of another: "in children" for "in adults".
// A verb or an adjective may be reworded; a noun or a name may not, nor may a word be brought from another clause.
func (p *pairing) checkSubstitutes() *fault {
	terms := p.said.Terms
	for from := 0; from < len(terms); from++ {
		if !p.stranger(from) || terms[from].Class > sentence.Name {
			continue
		}
		to := from + 1
		for to < len(terms) && terms[to].Joined && p.stranger(to) && terms[to].Class <= sentence.Name {
			to++
		}
		run := sentence.Reach{From: from, To: to}
		if at := p.displaced(run); at != nowhere && p.replaces(run, at) {
			source := p.sources[at.source]
			end := at.term + 1
			for end < len(source.Terms) && end < at.term+4 && source.Terms[end].Joined && !source.Terms[end].Verb && !p.repeated(place{at.source, end}) {
				end++
			}
			return absent(`says "%s" where the source says "%s"`, p.said.Quote(run), source.Quote(sentence.Reach{From: at.term, To: end}))
		}
		from = to - 1
	}
	return nil
}

// displaced returns the first term of the source's phrase that stands where the statement has run and that its clause omits.
func (p *pairing) displaced(run sentence.Reach) place {
	terms := p.said.Terms
	first := &terms[run.From]
	home := p.homes[first.Clause]
	source := p.sources[home.source]
	omitted := func(k int) bool {
		at := place{home.source, k}
		return k >= 0 && k < len(source.Terms) && source.Terms[k].Class <= sentence.Name && !p.clauseHas(first.Clause, at) &&
			(p.together(at, home) || slices.Contains(p.clause(home).Subject, k))
	}
	// The source's subject may stand apart from its verb: "Smith, a friend of the president, runs".
	if subject := p.clause(home).Subject; p.isSubject(run.From) && p.at[run.From].source == home.source && run.To < len(terms) && terms[run.To].Verb &&
		p.together(p.at[run.To], home) && len(subject) > 0 && !p.clause(home).Pronoun && passive(p.said, run.To) == passive(source, p.at[run.To].term) &&
		!slices.ContainsFunc(subject, func(k int) bool { return !omitted(k) }) {
		return place{home.source, subject[0]}
	}
	if before := run.From - 1; before >= 0 && p.at[before].source == home.source && terms[before].Clause == first.Clause {
		if k := p.at[before].term + 1; omitted(k) && source.Terms[k].Lead == first.Lead && source.Terms[k].Joined == first.Joined {
			return place{home.source, k}
		}
	}
	if run.To < len(terms) && p.together(p.at[run.To], home) && terms[run.To].Clause == first.Clause {
		k := p.at[run.To].term - 1
		if !omitted(k) || source.Terms[k+1].Lead != terms[run.To].Lead || source.Terms[k+1].Joined != terms[run.To].Joined {
			return nowhere
		}
		for source.Terms[k].Joined && omitted(k-1) && !source.Terms[k].Verb {
			k--
		}
		if source.Terms[k].Lead == first.Lead {
			return place{home.source, k}
		}
	}
	return nowhere
}

// replaces reports whether putting run for the source's phrase at changes the fact and not just the wording.
func (p *pairing) replaces(run sentence.Reach, at place) bool {
	said, given := &p.said.Terms[run.From], p.term(at)
	moved := p.at[run.From] != nowhere && !p.isSubject(run.From)
	switch {
	case said.Han:
		// Characters have no capitals to tell a name by, so two new ones in place of two others count as one.
		source := p.sources[at.source]
		two := at.term+1 < len(source.Terms) && source.Terms[at.term+1].Joined && !p.repeated(place{at.source, at.term + 1})
		return (run.To-run.From > 1 && two || hanNumerals[said.Key] || hanNumerals[given.Key]) && !sentence.Generic(given.Sense) || moved && run.To-run.From > 1
	case said.Class == sentence.Name:
		return given.Class == sentence.Name && !sameName(p.said, p.said.NameAt(run.From), p.sources[at.source], p.sources[at.source].NameAt(at.term))
	case given.Class == sentence.Name && p.at[run.From] == nowhere && (p.isSubject(run.From) || p.said.Tokens.Is(said.From-1, "the")), sentence.Generic(given.Sense) && (p.inContext(run.From) || p.hasName(run)):
		return false
	case said.Verb || given.Verb:
		return moved && said.Verb && given.Verb
	}
	return moved || nominal(p.said, run.From) && nominal(p.sources[at.source], at.term)
}

func (p *pairing) hasName(run sentence.Reach) bool {
	return slices.ContainsFunc(p.said.Terms[run.From:run.To], func(t sentence.Term) bool { return t.Class == sentence.Name })
}

// nominal reports whether term i stands in a noun phrase.
func nominal(s *sentence.Sentence, i int) bool {
	subject := s.Clauses[s.Terms[i].Clause].Subject
	if s.Terms[i].Opens || slices.Contains(subject, i) {
		return true
	}
	for s.Terms[i].Joined && !s.Terms[i-1].Verb {
		i--
	}
	// What follows the subject directly may be a verb that is not known as one.
	return s.Terms[i].Opens && !slices.Contains(subject, i) && len(subject) > 0 && subject[0] < i
}

var hanNumerals = lex.Set("二 两 三 四 五 六 七 八 九 十 百 千 万")

// accounted reports whether the evidence or its context has term i.
func (p *pairing) accounted(i int) bool {
	t := &p.said.Terms[i]
	switch {
	case len(p.matches[i]) > 0, t.Class == sentence.Period:
		return true
	case t.Class == sentence.Quantity:
		return p.partOfName(i) || p.saysOne(t.Figure)
	case t.Class == sentence.Limit:
		return slices.ContainsFunc(p.sources, func(s *sentence.Sentence) bool {
			return slices.ContainsFunc(s.Terms, func(u sentence.Term) bool { return u.Bound == t.Bound })
		})
	}
	if p.inContext(i) || p.impliedByRange(i) {
		return true
	}
	// A word may be a function word, part of a figure or part of a longer word in the source.
	words := p.said.Tokens[t.From:t.To]
	return slices.ContainsFunc(p.sources, func(s *sentence.Sentence) bool {
		for k := 0; k+len(words) <= len(s.Tokens); k++ {
			if slices.EqualFunc(s.Tokens[k:k+len(words)], words, func(a, b lex.Token) bool { return a.Stem == b.Stem }) {
				return true
			}
		}
		return false
	})
}

func (p *pairing) saysOne(f *figure.Figure) bool {
	word := p.said.Tokens[f.From].Lower
	return f.Weak && slices.ContainsFunc(p.sources, func(s *sentence.Sentence) bool {
		return slices.ContainsFunc(s.Tokens, func(t lex.Token) bool { return t.Lower == word })
	})
}

// impliedByRange reports whether term i is the "born" or "ended" that a source's span of dates implies.
func (p *pairing) impliedByRange(i int) bool {
	t := &p.said.Terms[i]
	end := rangeEnd(t)
	for k, at := range p.at {
		if end == figure.Alone || at == nowhere || p.said.Terms[k].Clause != t.Clause || p.term(at).Figure == nil {
			continue
		}
		given, source := p.term(at), p.sources[at.source]
		if ofLife(t.Sense) {
			// Only the bracket after a name gives a life's span.
			low := at.term
			if given.Figure.Range == figure.High {
				low--
			}
			if given.Figure.Range == end && source.Tokens.Is(source.Terms[low].From-1, "(", ";") && slices.Contains(source.Clauses[0].Subject, 0) && given.Clause <= 3 {
				return true
			}
		} else if given.Figure.Range == end || end == figure.Low && given.Bound == sentence.From || end == figure.High && given.Bound == sentence.Until {
			return true
		}
	}
	return false
}

func (p *pairing) unaccounted() (terms []int) {
	for i := range p.said.Terms {
		if !p.accounted(i) {
			terms = append(terms, i)
		}
	}
	return terms
}

func (p *pairing) lacks(terms []int) *fault {
	var quoted []string
	for n := 0; n < len(terms) && len(quoted) < 5; n++ {
		run := sentence.Reach{From: terms[n], To: terms[n] + 1}
		for n+1 < len(terms) && terms[n+1] == run.To && p.said.Terms[run.To].Joined && run.To-run.From < 8 {
			n, run.To = n+1, run.To+1
		}
		quoted = append(quoted, `"`+p.said.Quote(run)+`"`)
	}
	return absent("the source does not say %s", strings.Join(quoted, ", "))
}

// checkCoverage wants most of the statement's terms in the evidence, about half of its plain words, and no clause made up whole.
func (p *pairing) checkCoverage() *fault {
	missing := p.unaccounted()
	if len(p.used()) == 0 && len(missing) == 0 {
		return absent("says nothing that the cited sentences say")
	}
	type count struct{ all, missing int }
	var terms, words count
	clauses := make([]count, len(p.said.Clauses))
	for i := range p.said.Terms {
		t := &p.said.Terms[i]
		counts := []*count{&clauses[t.Clause]}
		if t.Class == sentence.Word {
			counts = append(counts, &words)
		}
		if p.said.NameAt(i).From == i {
			counts = append(counts, &terms)
		}
		for _, c := range counts {
			if c.all++; slices.Contains(missing, i) {
				c.missing++
			}
		}
	}
	invented := slices.ContainsFunc(clauses, func(c count) bool { return c.all > 1 && c.missing == c.all || c.missing > 3 && c.missing*2 > c.all })
	if invented || terms.missing*2 >= terms.all || words.missing*2 > words.all+1 || words.missing == words.all && words.all > 0 {
		return p.lacks(missing)
	}
	return nil
}

// checkAccounted is the stricter level: every term is there, and words that the statement joins are joined in the evidence.
func (p *pairing) checkAccounted() *fault {
	if missing := p.unaccounted(); len(missing) > 0 {
		return p.lacks(missing)
	}
	for i := range p.said.Terms {
		t := &p.said.Terms[i]
		home := p.homes[t.Clause]
		// One word of the source cannot be both the subject and the verb, though two of ours mean it.
		if p.isSubject(i) && len(p.matches[i]) == 1 && i+1 < len(p.at) && p.at[i+1] == p.at[i] && t.Key != p.term(p.at[i]).Key {
			return p.lacks([]int{i})
		}
		if p.at[i] == nowhere || p.inSource(i, home.source) || p.inContext(i) {
			continue
		}
		// Another sentence may say what "it" is, or add a phrase about the same subject.
		if !p.isSubject(i) && !p.aboutSameSubject(t.Clause, p.at[i]) || p.isSubject(i) && t.Class != sentence.Name && !p.refersBack(home) && !p.aboutSameSubject(t.Clause, home) {
			return absent(`no one sentence of the source joins "%s" with "%s"`, p.saying(i), p.spelling(home))
		}
	}
	return nil
}

// refersBack reports whether the subject of the source clause around at is "it", "the company" or the like.
func (p *pairing) refersBack(at place) bool {
	source, clause := p.sources[at.source], p.clause(at)
	return len(clause.Subject) == 0 || source.Tokens.Is(0, "its", "his", "her", "their", "this", "these") ||
		len(clause.Subject) == 1 && sentence.Generic(source.Terms[clause.Subject[0]].Sense)
}

func (p *pairing) aboutSameSubject(c int, at place) bool {
	return p.refersBack(at) || slices.ContainsFunc(p.said.Clauses[c].Subject, func(i int) bool { return p.within(i, at) })
}

// sameMatter reports whether the evidence speaks of what the statement speaks of: nearly all
// of its words are there, and at most one figure is not, since other dates make other facts.
func (p *pairing) sameMatter() bool {
	var words, missing, figures int
	for i := range p.said.Terms {
		t := &p.said.Terms[i]
		switch home := p.homes[t.Clause]; {
		case t.Class == sentence.Quantity:
			if !p.accounted(i) && t.Figure.Range != figure.High {
				figures++
			}
		case t.Class == sentence.Name:
		case p.accounted(i) || home != nowhere && slices.ContainsFunc(p.sources[home.source].Terms, func(u sentence.Term) bool { return sentence.Opposite(t, &u) }):
			words++
		default:
			missing++
		}
	}
	return figures <= 1 && missing*3 <= words && p.checkSubstitutes() == nil && !p.otherOccasion()
}

// otherOccasion reports whether the statement's date is not the source's while it gives a quantity: "310 loads in 2025".
func (p *pairing) otherOccasion() bool {
	var otherDate, quantity bool
	for i := range p.said.Terms {
		if f := p.said.Terms[i].Figure; f != nil && f.Kind == figure.Date {
			otherDate = otherDate || len(p.matches[i]) == 0
		} else if f != nil && !f.Weak && !f.Label && !f.Ordinal() {
			quantity = true
		}
	}
	return otherDate && quantity
}
