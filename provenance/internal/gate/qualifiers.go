package gate

import (
	"slices"

	"github.com/ibid-wiki/ibid/provenance/internal/sentence"
)

var (
	quantifier = sentence.Senses("all some most many few several")
	// vague are figures too loose to have a value.
	vague = sentence.Senses(`tens dozens hundreds thousands millions billions twenties thirties forties fifties sixties
		seventies eighties nineties double triple quadruple halve majority minority twice thrice always half quarter`)
)

// checkQualifiers refuses what is lost or added by ordinary words that work as hedges or figures do.
func (p *pairing) checkQualifiers() *fault {
	for i, at := range p.at {
		t := &p.said.Terms[i]
		if t.Class == sentence.Word && vague(t.Sense) && !p.accounted(i) {
			return p.lacks([]int{i})
		}
		if causes(t.Sense) && !p.accounted(i) && slices.ContainsFunc(p.sources, onlyRelates) {
			return p.lacks([]int{i})
		}
		if at == nowhere || at.term == 0 || p.marked(i, sentence.May, sentence.Can, sentence.Planned, sentence.Often) {
			continue
		}
		if p.unbinds(i) || p.generalises(i) {
			return absent(`does not keep "%s"`, p.sources[at.source].Quote(sentence.Reach{From: at.term - 1, To: at.term + 1}))
		}
	}
	return nil
}

var causes = sentence.Senses("cause lead prevent")

// onlyRelates reports whether a source says that things go together, which is not that one causes the other.
func onlyRelates(s *sentence.Sentence) bool {
	return has(s, "associated", "association", "linked", "correlated", "correlates", "correlation")
}

// generalises reports whether term i says of all what the source says of some: "patients" for "some patients".
func (p *pairing) generalises(i int) bool {
	before := place{p.at[i].source, p.at[i].term - 1}
	word := p.term(before)
	return p.isSubject(i) && word.Opens && word.Lead == "" && quantifier(word.Sense) && word.Sense != "all" && p.together(before, p.at[i]) && !p.repeated(before)
}

// commits are the verbs whose "to do" is as good as done.
var commits = sentence.Senses("agree undertake continue begin use manage require go come serve")

// unbinds reports whether term i states as done what the source puts after a "to": "offered to sell".
func (p *pairing) unbinds(i int) bool {
	t, at := &p.said.Terms[i], p.at[i]
	source := p.sources[at.source]
	if t.Class != sentence.Word || negated(source, at.term) || t.Lead != "" || t.Opens || !source.Tokens.Is(p.term(at).From-1, "to") {
		return false
	}
	before := place{at.source, at.term - 1}
	governs := p.term(before)
	pending := governs.Class == sentence.Name && p.said.Tokens[t.From].Past && !source.Tokens[p.term(at).From].Past // "Finch to write the plan"
	return governs.To == p.term(at).From-1 && (pending || governs.Class == sentence.Word && !commits(governs.Sense) && !p.repeated(before))
}
