package gate

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// checkParticles refuses a change in the small words and signs, which are not terms.
func (p *pairing) checkParticles() *fault {
	for i, at := range p.at {
		if at == nowhere {
			continue
		}
		for _, check := range []func(int, place) *fault{p.checkLink, p.checkCell, p.checkSigns, p.checkRank, p.checkMood, p.checkDenial} {
			if f := check(i, at); f != nil {
				return f
			}
		}
	}
	if once := slices.IndexFunc(p.said.Tokens, func(t lex.Token) bool { return t.Lower == "once" }); once >= 0 && p.said.Tokens.Is(once+1, "a", "per", "every", "daily", "weekly", "monthly") &&
		slices.ContainsFunc(p.sources, func(s *sentence.Sentence) bool { return has(s, "twice", "thrice", "times") && !has(s, "once") }) {
		return absent(`the source does not say "once"`)
	}
	return p.checkShares()
}

// checkShares refuses a figure for each that the source gives for all together, or the reverse.
func (p *pairing) checkShares() *fault {
	each := func(s *sentence.Sentence) bool { return has(s, "each", "apiece", "per") }
	total := func(s *sentence.Sentence) bool { return has(s, "total", "together", "combined", "altogether") }
	for _, s := range p.used() {
		if source := p.sources[s]; len(p.said.Figures) > 0 && each(source) != total(source) && each(p.said) == total(source) && total(p.said) == each(source) {
			return absent("mixes up a figure for each with one for all together")
		}
	}
	return nil
}

// contrary pairs the small words that exclude each other in the same place.
var contrary = [][2]string{
	{"for", "against"}, {"with", "against"}, {"over", "under"}, {"to", "from"}, {"into", "from"}, {"on", "off"}, {"up", "down"}, {"in", "out"},
	{"and", "or"}, {"plus", "including"}, {"plus", "minus"}, {"since", "until"},
}

// link returns the tokens from the end of term i to the start of term k, which may be one past the last.
func link(s *sentence.Sentence, i, k int) lex.Tokens {
	to := len(s.Tokens)
	if k < len(s.Terms) {
		to = s.Terms[k].From
	}
	return s.Tokens[s.Terms[i].To:max(to, s.Terms[i].To)]
}

func holds(ts lex.Tokens, word string) bool {
	return slices.ContainsFunc(ts, func(t lex.Token) bool { return t.Lower == word })
}

// checkLink compares the words that join term i to the next: "voted for" and "voted against".
func (p *pairing) checkLink(i int, at place) *fault {
	source, next := p.sources[at.source], i+1
	if next < len(p.at) && p.at[next] == nowhere && next+1 < len(p.at) && p.at[next+1] == (place{at.source, at.term + 1}) {
		next++ // "down" and "including" are terms
	}
	said, given := link(p.said, i, next), link(source, at.term, at.term+1)
	if next < len(p.at) && p.at[next] != (place{at.source, at.term + 1}) || next == len(p.at) && at.term+1 < len(source.Terms) {
		return nil
	}
	for _, pair := range contrary {
		for side := range pair {
			ours, theirs := pair[side], pair[1-side]
			if !holds(said, ours) || holds(said, theirs) || !holds(given, theirs) || holds(given, ours) {
				continue
			}
			f := differs(p.saying(i)+" "+ours, p.spelling(at)+" "+theirs)
			if pair[0] == "and" && (negated(source, at.term) || p.said.Terms[i].Figure != nil && p.said.Terms[i].Figure.Range != figure.Alone) {
				continue
			}
			f.opposed = pair[0] != "and" && pair[0] != "to"
			return f
		}
	}
	if ours, theirs := operator(said), operator(given); ours != theirs && ours != "" && theirs != "" {
		return differs(p.saying(i)+" "+ours, p.spelling(at)+" "+theirs)
	}
	return nil
}

// checkCell refuses "SSO: yes" for a row that has "no" under that heading, and the reverse.
func (p *pairing) checkCell(i int, at place) *fault {
	source, after := p.sources[at.source], p.said.Terms[i].To
	if !source.Row || !p.said.Tokens.Is(after, ":") || !source.Tokens.Is(p.term(at).To, "|") {
		return nil
	}
	said, given := p.said.Tokens.At(after+1), source.Tokens.At(p.term(at).To+1)
	if answers := []string{"yes", "no"}; said.Lower != given.Lower && slices.Contains(answers, said.Lower) && slices.Contains(answers, given.Lower) {
		return differs(p.saying(i)+": "+said.Raw, p.spelling(at)+": "+given.Raw)
	}
	return nil
}

func operator(ts lex.Tokens) (signs string) {
	for _, t := range ts {
		if t.Kind == lex.Mark && strings.Contains("=<>!≠≤≥", t.Lower) {
			signs += t.Lower
		}
	}
	return signs
}

// checkSigns tells C from C++ and C#, and a megabit from a megabyte.
func (p *pairing) checkSigns(i int, at place) *fault {
	said, given, source := &p.said.Terms[i], p.term(at), p.sources[at.source]
	suffix := func(s *sentence.Sentence, t *sentence.Term) (signs string) {
		for k := t.To; t.Figure == nil && s.Tokens.Is(k, "+", "#") && !s.Tokens[k].Spaced; k++ {
			signs += s.Tokens[k].Lower
			if next := s.Tokens.At(k + 1); next.Kind != lex.Mark && !next.Spaced {
				return "" // "Ctrl+C", "page#top"
			}
		}
		return signs
	}
	ours := suffix(p.said, said)
	if !slices.ContainsFunc(p.matches[i], func(m place) bool { return suffix(p.sources[m.source], p.term(m)) == ours }) {
		return absent(`says "%s" where the source says "%s"`, p.saying(i)+ours, p.spelling(at)+suffix(source, given))
	}
	if said.Figure == nil || given.Figure == nil {
		return nil
	}
	a, b := p.said.Tokens.At(said.Figure.Numeral.To), source.Tokens.At(given.Figure.Numeral.To)
	if n := len(a.Raw); a.Lower == b.Lower && a.Raw != b.Raw && n == len(b.Raw) && n >= 2 && n <= 4 {
		bits := strings.HasPrefix(a.Lower[1:], "b") && a.Raw[1] != b.Raw[1]
		milli := a.Lower[0] == 'm' && a.Raw[0] != b.Raw[0] && a.Raw[1:] == b.Raw[1:] && a.Raw[1] < 'a'
		if bits || milli {
			return absent(`says "%s" where the source says "%s"`, a.Raw, b.Raw)
		}
	}
	return nil
}

// checkRank refuses "the longest" for "one of the longest".
func (p *pairing) checkRank(i int, at place) *fault {
	oneOf := func(s *sentence.Sentence, t *sentence.Term) bool {
		for k := t.From - 1; k >= t.From-6 && !s.Tokens.Is(k, ",", "is", "was", "and"); k-- {
			if s.Tokens.Is(k, "among", "amongst") || s.Tokens.Is(k, "of") && s.Tokens.Is(k-1, "one", "some") {
				return true
			}
		}
		return false
	}
	source := p.sources[at.source]
	if superlative(word(source, at.term)) && oneOf(source, p.term(at)) && !oneOf(p.said, &p.said.Terms[i]) {
		return absent(`leaves out that it is only one of the "%s"`, p.spelling(at))
	}
	return nil
}

// checkMood refuses to tell as done what the source only foresees or supposes, or as lasting what has ended or will.
func (p *pairing) checkMood(i int, at place) *fault {
	source, given := p.sources[at.source], p.term(at)
	before := given.From - 1
	for source.Tokens.Is(before, "be", "been", "have", "not", "also") {
		before--
	}
	said := &p.said.Terms[i]
	done := p.said.Tokens[said.From].Past && !auxiliaryBefore(p.said, i) || p.said.Tokens.Is(said.From-1, "was", "were")
	keeps := p.says("will", "would", "'ll", "to", "expected") || p.marked(i, sentence.May, sentence.Planned, sentence.Likely)
	ahead := source.Tokens.Is(before, "will") || source.Tokens.Is(before, "to") && source.Tokens.Is(before-1, "due", "set", "about", "going") && source.Tokens.Is(before-2, "is", "are")
	over := source.Tokens.Is(before, "previously", "formerly", "originally") ||
		source.Tokens.Is(before, "to") && source.Tokens.Is(before-1, "used") && !has(source, "is", "are", "was", "were", "be", "been")
	if present := p.said.Tokens.Is(said.From-1, "is", "are") || strings.HasSuffix(word(p.said, i), "s") && !said.Opens && !said.Joined || said.Verb && !p.said.Tokens[said.From].Past; over && present &&
		!p.says("previously", "formerly", "originally", "used", "was", "were", "once") {
		return absent(`does not keep "%s"`, source.Spelling(figure.Extent{From: before, To: given.To}))
	}
	foreseen := ahead && done && said.Lead == "" && !said.Opens && (said.Verb || said.Figure == nil)
	supposed := source.Tokens.Is(before, "would") && source.Tokens.Is(before+1, "have")
	if (foreseen || supposed) && !keeps {
		return absent(`does not keep "%s"`, source.Spelling(figure.Extent{From: before, To: given.To}))
	}
	if source.Tokens.Is(given.To, "until") && !source.Row && at.term+1 < len(source.Terms) && source.Terms[at.term+1].Figure == nil &&
		source.Tokens.Is(given.From-1, "is", "are", "be", "remains", "remain") && !p.says("until", "till", "before", "unless") && !p.repeated(place{at.source, at.term + 1}) {
		return absent(`does not keep "%s"`, source.Quote(sentence.Reach{From: at.term, To: at.term + 2}))
	}
	return nil
}

// denialOf tells the negations that are weaker than a plain "not": "need not" and "not all".
func denialOf(s *sentence.Sentence, m *sentence.Marker) string {
	after := m.Words.To
	if s.Tokens.Is(after, "be") {
		after++
	}
	switch {
	case s.Tokens.Is(m.Words.From-1, "need", "needn"), s.Tokens.Is(after, "required", "obliged", "obligated", "obligation", "need", "necessary", "mandatory"),
		s.Tokens.Is(after, "have") && s.Tokens.Is(after+1, "to"):
		return "waived"
	case m.Kind == sentence.Not && s.Tokens.Is(after, "all", "every", "everyone", "always", "both", "necessarily", "fully", "entirely", "completely"):
		return "partial"
	case s.Tokens.Is(m.Words.From-1, "must", "mustn", "shall", "may", "can"), s.Tokens.Is(m.Words.From, "cannot", "prohibited", "forbidden"), s.Tokens.Is(after, "allowed", "permitted"):
		return "banned"
	}
	return ""
}

// checkDenial refuses "must not" for "need not" and "no" for "not all", or the reverse.
func (p *pairing) checkDenial(i int, at place) *fault {
	source := p.sources[at.source]
	ours, theirs := negation(p.said, i), negation(source, at.term)
	if ours >= 0 && !p.isSubject(i) && p.said.Terms[i].Class == sentence.Word && p.negatedNowhere(i) && p.dropsNegated(at.source) {
		return absent(`says "%s", which the source does not negate`, phrase(p.said, &p.said.Markers[ours]))
	}
	if ours < 0 || theirs < 0 {
		return nil
	}
	said, given := denialOf(p.said, &p.said.Markers[ours]), denialOf(source, &source.Markers[theirs])
	if said != given && (given == "partial" || said != "" && given != "") {
		return absent(`says "%s" where the source says "%s"`, phrase(p.said, &p.said.Markers[ours]), phrase(source, &source.Markers[theirs]))
	}
	return nil
}

// negatedNowhere reports whether the evidence has term i only in clauses with no negation in them or over them.
func (p *pairing) negatedNowhere(i int) bool {
	return !slices.ContainsFunc(p.matches[i], func(m place) bool {
		source := p.sources[m.source]
		return source.Row || slices.ContainsFunc(source.Markers, func(u sentence.Marker) bool {
			return u.Kind.Negates() && (u.Has(m.term) || u.Clause >= p.term(m).Clause) || u.Kind == sentence.Unless
		})
	})
}

// dropsNegated reports whether the statement lacks the last term that one of a source's negations reaches,
// so that its own negation has moved to something else: "has no mercury" for "has no lead but some mercury".
func (p *pairing) dropsNegated(s int) bool {
	return slices.ContainsFunc(p.sources[s].Markers, func(u sentence.Marker) bool {
		return u.Kind.Negates() && u.To > u.From && !p.repeated(place{s, u.To - 1})
	})
}
