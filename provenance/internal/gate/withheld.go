package gate

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance/internal/lex"
	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

var (
	// doubting words do not vouch for the clause or the act that follows them.
	doubting = sentence.Senses(`myth false untrue misconception hoax lie doubt doubtful unclear uncertain unknown dispute disprove refute rumour rumor
		fear worry suspect assume suppose imagine pretend wish hope dream hypothesis theory allegation claim target goal aim
		proposal attempt promise pledge threat threaten request`)
	// averting words do not vouch for the "-ing" that follows them.
	averting = sentence.Senses("accuse suspect prevent prohibit ban bar stop quit avoid consider contemplate risk postpone discourage acquit")
)

// withholds returns the terms that term k of a source mentions without asserting: "a myth that …", "accused of …ing".
func withholds(s *sentence.Sentence, k int) (scope sentence.Reach, withheld bool) {
	t := &s.Terms[k]
	if t.Class != sentence.Word && t.From > 0 || k+1 == len(s.Terms) {
		return scope, false
	}
	scope = sentence.Reach{From: k + 1, To: k + 1}
	for scope.To < len(s.Terms) && s.Terms[scope.To].Clause == s.Terms[k+1].Clause {
		scope.To++
	}
	if link := t.To; doubting(t.Sense) {
		if s.Tokens.Is(link, "is", "was") {
			link++
		}
		if s.Tokens.Is(link, "that", "to") || link > t.To && s.Terms[k+1].Figure != nil && s.Tokens.Is(t.From, "target", "goal", "aim") {
			return scope, true
		}
	}
	if s.Tokens.Is(t.From, "considering", "contemplating") && t.From > 0 && s.Tokens.Is(t.To, "a", "an") {
		return scope, true
	}
	for g := k + 1; averting(t.Sense) && g < min(scope.To, k+5) && s.Terms[g].Clause == t.Clause; g++ {
		if strings.HasSuffix(word(s, g), "ing") && (s.Terms[g].From == t.To || s.Tokens.Is(s.Terms[g].From-1, "of", "from", "with")) {
			return sentence.Reach{From: g, To: scope.To}, true
		}
	}
	return scope, false
}

// asserts reports whether the statement draws on a stretch of a source with no negation or hedge of its own.
func (p *pairing) asserts(source int, scope sentence.Reach) bool {
	terms := p.drawn(source, scope)
	return len(terms) > 0 && !slices.ContainsFunc(p.said.Markers, func(m sentence.Marker) bool {
		return (m.Kind.Negates() || m.Kind.Hedges()) && p.marked(terms[len(terms)-1], m.Kind)
	})
}

// checkStanding refuses what the source has struck out, or lists as rejected or as still to be done.
func (p *pairing) checkStanding() *fault {
	for _, at := range p.at {
		if at == nowhere || p.sources[at.source].Row {
			continue
		}
		source := p.sources[at.source]
		if struck(source.Text, source.Tokens[p.term(at).From].Start) && !strings.Contains(p.said.Text, "~~") {
			return absent(`the source has struck out "%s"`, p.spelling(at))
		}
		if label := discardedAs(source); label != "" && !p.repeated(place{at.source, 0}) && !slices.ContainsFunc(p.said.Markers, func(m sentence.Marker) bool { return m.Kind.Negates() }) {
			return absent(`states what the source lists under "%s"`, label)
		}
		open := strings.HasPrefix(strings.TrimLeft(source.Text, "-*+ "), "[ ]")
		if open && !p.says("to", "will", "must", "should", "yet", "still", "open", "task") && !strings.Contains(p.said.Text, "[ ]") {
			return absent("states what the source lists as still to do")
		}
	}
	return nil
}

// discardedAs returns the "Rejected ideas" of "Rejected ideas: use MongoDB", or "".
func discardedAs(s *sentence.Sentence) string {
	const longest = 6 // tokens
	colon := slices.IndexFunc(s.Tokens[:min(len(s.Tokens), longest+1)], func(t lex.Token) bool { return t.Lower == ":" })
	discards := s.Tokens.Is(0, "rejected", "discarded", "abandoned", "cancelled", "canceled", "excluded", "exclusions", "myth", "myths") ||
		s.Tokens.Is(0, "non", "out") && s.Tokens.Is(2, "goal", "goals", "scope")
	if colon < 0 || !discards {
		return ""
	}
	return s.Text[s.Tokens[0].Start:s.Tokens[colon-1].End]
}

// struck reports whether an offset lies in markdown's ~~strike-through~~, which may have opened in an earlier sentence.
func struck(text string, offset int) bool {
	marks := strings.Count(text, "~~")
	return strings.Count(text[:offset], "~~")%2 == 1 || marks == 1 && strings.HasSuffix(text, "~~")
}

// proviso returns the "consent" of "may, with the landlord's consent", or -1.
func proviso(s *sentence.Sentence) int {
	for k, t := range s.Terms {
		if slices.Contains([]string{"consent", "permission", "approval"}, word(s, k)) && holds(s.Tokens[max(0, t.From-7):t.From], "with") && !negated(s, k) {
			return k
		}
	}
	return -1
}
