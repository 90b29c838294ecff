package gate

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/figure"
	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

// checkOmissions refuses a statement that is the source's words less one that changes what they say.
func (p *pairing) checkOmissions() *fault {
	for i, at := range p.at {
		if at == nowhere {
			continue
		}
		for _, omitted := range []func(int, place) int{p.modifier, p.part, p.relative, p.possession, p.complement, p.margin, p.threshold, p.branch, p.operand, p.narrowing} {
			if k := omitted(i, at); k >= 0 && !p.repeated(place{at.source, k}) {
				return absent(`does not keep "%s"`, p.sources[at.source].Quote(sentence.Reach{From: min(k, at.term), To: max(k, at.term) + 1}))
			}
		}
	}
	for s, source := range p.sources {
		if len(source.Markers) > 0 && source.Tokens.Is(0, "without") && len(p.drawn(s, source.Markers[0].Reach)) == 0 && slices.Contains(p.used(), s) {
			return absent(`does not keep the condition "%s"`, phrase(source, &source.Markers[0]))
		}
		if k := proviso(source); k >= 0 && !p.repeated(place{s, k}) && p.says("may", "can", "allowed", "permitted") && slices.Contains(p.used(), s) && !p.says("consent", "permission", "approval", "approves", "agrees") {
			return absent(`does not keep the condition "%s"`, p.spelling(place{s, k}))
		}
		for k := range source.Terms {
			if scope, withheld := withholds(source, k); withheld && !p.repeated(place{s, k}) && p.asserts(s, scope) {
				return absent(`does not keep "%s"`, source.Quote(sentence.Reach{From: k, To: min(scope.To, k+4)}))
			}
		}
	}
	return nil
}

var (
	// privative words make the next word mean something else: a former director is no director.
	privative = lex.Set(`former formerly ex vice deputy assistant acting interim honorary fake forged counterfeit false falsely wrongly
		wrongfully mock pseudo quasi semi anti almost nearly virtually average median potential prospective hypothetical`)
	// provisional words make a figure other than the one that holds: the old limit, the estimated cost.
	provisional = lex.Set("old previous original estimated provisional draft target budgeted top peak")
	// regional words make another place of a name: New York is not York.
	regional = lex.Set("new north south east west northern southern eastern western upper lower")
)

func word(s *sentence.Sentence, i int) string { return s.Tokens[s.Terms[i].From].Lower }

// modifier returns the source's term that alters the one at, or -1: "vice" in "vice president",
// "second" in "second longest", "free" in "gluten-free", "every" in "every 6 hours".
func (p *pairing) modifier(i int, at place) int {
	source, t := p.sources[at.source], p.term(at)
	if source.Tokens.Is(t.To, "-") && !source.Tokens[t.To].Spaced && source.Tokens.Is(t.To+1, "free", "like", "elect") && t.Figure == nil && !negated(p.said, i) &&
		at.term+1 < len(source.Terms) && source.Terms[at.term+1].From == t.To+1 {
		return at.term + 1
	}
	if at.term == 0 {
		return -1
	}
	k := at.term - 1
	before, spelled := &source.Terms[k], word(source, k)
	if lead := p.said.Terms[i].Lead; (spelled == "near" || spelled == "outside") && t.Lead == "" && (lead == "in" || lead == "at") {
		return k
	}
	if before.To != t.From && (before.To+1 != t.From || !source.Tokens.Is(before.To, "-")) {
		return -1
	}
	switch {
	case t.Han && (spelled == "副" || spelled == "伪"), t.Han && source.Tokens.Is(t.From-2, "差", "几") && source.Tokens.Is(t.From-1, "点", "乎"):
	case privative[spelled] && (t.Class == sentence.Word || before.Class == t.Class || t.Class == sentence.Name && before.Class == sentence.Word):
	case provisional[spelled] && t.Class != sentence.Name && source.Tokens.Is(before.From-1, "the", "its", "our", "their") && before.Lead == "" && len(p.said.Figures) > 0 &&
		(spelled != "old" && spelled != "top" || p.says("is", "are")):
	case regional[spelled] && before.Class == sentence.Name && t.Class == sentence.Name && before.From > 0:
	case before.Figure != nil && before.Figure.Ordinal() && before.Figure.Value != "#1" && superlative(word(source, at.term)):
	case spelled == "every" && t.Figure != nil && !p.said.Tokens.Is(p.said.Terms[i].From-1, "each", "per"):
	default:
		return -1
	}
	return k
}

func superlative(word string) bool {
	return len(word) > 5 && strings.HasSuffix(word, "est") || word == "most" || word == "best" || word == "worst" || word == "least"
}

var notTheWhole = lex.Set("half majority minority part portion rest remainder replica copy model")

// part returns the "half" of "half of the patients" or the "three" of "three of the five", where
// the statement makes the whole its subject.
func (p *pairing) part(i int, at place) int {
	source, t := p.sources[at.source], p.term(at)
	c := p.said.Terms[i].Clause
	opens := i == 0 || p.said.Terms[i-1].Clause != c
	if at.term == 0 && t.Figure != nil && t.Figure.Kind == figure.Number && (t.Lead == "of" || t.Lead == "among") && opens && p.said.Terms[i].Lead == "" {
		// "Of the 300 applicants, 20 were hired."
		k := 1 + slices.IndexFunc(source.Terms[1:], func(u sentence.Term) bool { return u.Figure != nil })
		if k > 0 && len(p.drawn(at.source, sentence.Reach{From: k, To: len(source.Terms)})) > 0 {
			return k
		}
	}
	all := i > 0 && word(p.said, i-1) == "all" && p.at[i-1] == nowhere
	if at.term == 0 || t.Lead != "of" || !all && (!opens || p.said.Terms[i].Lead != "") || p.said.Clauses[c].Pronoun {
		return -1
	}
	before := &source.Terms[at.term-1]
	share := before.Figure != nil && !before.Figure.Label && !before.Figure.Ordinal() && (before.Figure.Kind == figure.Percentage || before.Figure.Kind == figure.Number && before.Figure.Unit == "") ||
		quantifier(before.Sense) && before.Sense != "all" || notTheWhole[word(source, at.term-1)]
	if share && before.Clause == t.Clause && p.predicates(i, at) {
		return at.term - 1
	}
	return -1
}

// predicates reports whether the statement goes on from term i to the verb that the source goes on to from at.
func (p *pairing) predicates(i int, at place) bool {
	for k := i + 1; k < len(p.at) && p.at[k] == (place{at.source, at.term + k - i}) && p.together(p.at[k], at); k++ {
		if t := p.term(p.at[k]); t.Verb || auxiliaryBefore(p.sources[at.source], p.at[k].term) {
			return true
		}
	}
	return false
}

func auxiliaryBefore(s *sentence.Sentence, i int) bool {
	from := s.Terms[i].From - 1
	if s.Tokens.Is(from, "a", "an", "the") {
		from--
	}
	return s.Tokens.Is(from, "is", "are", "was", "were", "has", "have", "had", "be", "been")
}

// places are the nouns that "of" joins to their own name: the city of Orrin is Orrin.
var places = sentence.Senses("state province county district region island port kingdom republic empire borough capital settlement municipality nation territory colony")

// relative returns the "son" of "the son of Finch died" or "Finch's son died", where the statement says it of Finch.
func (p *pairing) relative(i int, at place) int {
	source, t := p.sources[at.source], p.term(at)
	name := p.said.NameAt(i)
	if t.Class != sentence.Name || !p.isSubject(i) || name.To != i+1 || name.To == len(p.at) || p.said.Terms[name.From].Lead != "" ||
		p.said.Tokens.Is(p.said.Terms[i].To, "'", "'s") || !p.together(p.at[i+1], at) {
		return -1
	}
	next, given := p.at[i+1].term, source.NameAt(at.term)
	if !source.Terms[next].Verb && !auxiliaryBefore(source, next) || !slices.Contains(p.clause(at).Subject, at.term) {
		return -1
	}
	head := -1
	if source.Tokens.Is(t.To, "'", "'s") && next > given.To && next <= given.To+2 {
		head = next - 1
	} else if source.Terms[given.From].Lead == "of" && next == given.To && slices.Contains(p.clause(at).Subject, given.From-1) {
		head = given.From - 1
	}
	if head < 0 || source.Terms[head].Class != sentence.Word || sentence.Generic(source.Terms[head].Sense) || places(source.Terms[head].Sense) {
		return -1
	}
	return head
}

var kin = sentence.Senses(`father mother son daughter brother sister husband wife widow uncle aunt cousin nephew niece grandson granddaughter
	grandfather grandmother friend assistant lawyer agent subsidiary successor predecessor`)

// possession returns the "dog" of "bitten by Marsh's dog" or the "daughter" of "married the daughter of Marsh",
// where the statement puts the name straight after the verb.
func (p *pairing) possession(i int, at place) int {
	source, name, given := p.sources[at.source], p.said.NameAt(i), p.sources[at.source].NameAt(at.term)
	if p.term(at).Class != sentence.Name || name.From == 0 || name.To != i+1 || !p.said.Terms[name.From-1].Verb || p.said.Tokens.Is(p.said.Terms[i].To, "'", "'s") {
		return -1
	}
	verb, lead := p.at[name.From-1], p.said.Terms[name.From].Lead
	switch {
	case verb.source != at.source || lead != "" && lead != "by":
	case verb.term == given.From-1 && given.To < len(source.Terms) && source.Tokens.Is(source.Terms[given.To-1].To, "'", "'s") && p.together(at, place{at.source, given.To}):
		return given.To
	case verb.term == given.From-2 && source.Terms[given.From].Lead == "of" && kin(source.Terms[given.From-1].Sense):
		return given.From - 1
	}
	return -1
}

// complement returns the word without which a figure measures something else: "$40 per user",
// "30 days before", "40 m taller", "grew by 5,000".
func (p *pairing) complement(i int, at place) int {
	source, f := p.sources[at.source], p.term(at).Figure
	if f == nil || f.Kind == figure.Date || f.Label || f.Weak {
		return -1
	}
	if change := changeOf(source, at.term); change == "by" && !p.saysChange() {
		return at.term - 1
	}
	next := at.term + 1
	if counted(source, at.term) >= 0 {
		next++
	}
	if next < len(source.Terms) && isSum(f) && source.Tokens.Is(f.To, "plus") {
		return next
	}
	if next >= len(source.Terms) || source.Terms[next].Clause != p.term(at).Clause {
		return -1
	}
	t, spelled := &source.Terms[next], word(source, next)
	switch adjacent := t.From == source.Terms[next-1].To; {
	case t.Lead == "per" && source.Tokens.Is(source.Terms[next-1].To, "per") && t.Class != sentence.Period && !p.saysEach(i):
	case adjacent && f.Kind == figure.Duration && (spelled == "before" || spelled == "prior" || spelled == "ago") && !p.says("advance", "ahead"):
	case addsTo(source, at.term, next):
	case adjacent && source.Tokens.Is(t.To, "than") && !p.saysChange():
	default:
		return -1
	}
	return next
}

func isSum(f *figure.Figure) bool {
	return f != nil && (f.Kind == figure.Amount || f.Kind == figure.Percentage)
}

// addsTo reports whether figure k is only a difference from what follows it at next: "4% above the base rate", "£500 before tax".
func addsTo(s *sentence.Sentence, k, next int) bool {
	after := s.Terms[k].To
	rate := slices.ContainsFunc(s.Tokens[after:min(after+8, len(s.Tokens))], func(t lex.Token) bool { return t.Lower == "rate" })
	return isSum(s.Terms[k].Figure) && s.Terms[next].Figure == nil &&
		(s.Tokens.Is(after, "above", "below") && next+1 < len(s.Terms) && s.Terms[next+1].Clause == s.Terms[k].Clause || s.Tokens.Is(after, "over") && rate ||
			s.Tokens.Is(after, "before", "after") && s.Tokens.Is(after+1, "tax", "taxes", "vat"))
}

// margin returns the "4%" of "interest at 4% above the base rate", where the statement goes straight on to the base rate.
func (p *pairing) margin(i int, at place) int {
	source, k := p.sources[at.source], at.term+1
	if k+1 < len(source.Terms) && i+1 < len(p.at) && addsTo(source, k, k+1) && p.at[i+1].source == at.source && p.at[i+1].term > k && !p.says("above", "below", "over") {
		return k
	}
	return -1
}

func (p *pairing) says(words ...string) bool { return has(p.said, words...) }

func has(s *sentence.Sentence, words ...string) bool {
	return slices.ContainsFunc(s.Tokens, func(t lex.Token) bool { return slices.Contains(words, t.Lower) })
}

func (p *pairing) saysEach(i int) bool {
	return p.said.Tokens.Is(p.said.Terms[i].To, "each", "apiece")
}

func (p *pairing) saysChange() bool {
	return p.says("up", "down", "higher", "lower", "more", "less", "fewer", "than", "gain", "gained", "lost", "cut", "by", "change") ||
		slices.ContainsFunc(p.said.Terms, func(t sentence.Term) bool { return changes(t.Sense) })
}

// threshold returns the "$50" of "free for orders over $50", where the statement stops at "free",
// or the "12" of "children under 12".
func (p *pairing) threshold(i int, at place) int {
	source, k := p.sources[at.source], at.term+2
	if k <= len(source.Terms) && p.isSubject(i) && p.term(at).Class == sentence.Word && p.together(at, place{at.source, k - 1}) {
		if age := &source.Terms[k-1]; age.Figure != nil && slices.Contains([]string{"under", "over", "below", "above"}, age.Lead) && !p.term(at).Verb {
			return k - 1
		}
	}
	if k >= len(source.Terms) || p.isSubject(i) || source.Terms[k].Clause != p.term(at).Clause {
		return -1
	}
	noun, limit := &source.Terms[k-1], &source.Terms[k]
	if limit.Figure != nil && limit.Figure.Kind != figure.Date && side(limit.Bound) != 0 && limit.Lead != "" && noun.Class == sentence.Word && (noun.Lead == "for" || noun.Lead == "on") {
		return k
	}
	return -1
}

// branch returns the "first year" of "4% for the first year and 6% after", where the statement gives one figure as the only one.
func (p *pairing) branch(_ int, at place) int {
	source, t := p.sources[at.source], p.term(at)
	if t.Figure == nil || t.Figure.Kind == figure.Date || t.Figure.Label || source.Row || t.Clause+1 >= len(source.Clauses) || !source.Clauses[t.Clause+1].Elliptic {
		return -1
	}
	first := -1
	for k := at.term + 1; k < len(source.Terms); k++ {
		switch u := &source.Terms[k]; {
		case u.Clause != t.Clause:
			if u.Listed && u.Figure != nil && u.Figure.Like(t.Figure) && u.Figure.Unit == t.Figure.Unit && counted(source, k) < 0 && !p.repeated(place{at.source, k}) {
				return first
			}
			return -1
		case first < 0 && u.Lead == "":
		case p.repeated(place{at.source, k}):
			return -1
		case first < 0:
			first = k
		}
	}
	return -1
}
