package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/internal/veto"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// Citing is the case of an article's sentence. It is tried against all that it cites, then against
// those that bear on it most, and last with the sentences before them, which may say who "she" is.
func Citing(wording string, cited []provenance.Claim) Case {
	cited = InOrder(cited)
	c := Case{Statement: wording, Nameless: true}
	if len(cited) == 0 {
		c.Flaw = flaw(wording, nil)
		return c
	}
	if len(cited) <= MostCited {
		c.Tries = append(c.Tries, cited)
	}
	c.Tries = append(c.Tries, InOrder(Rank(wording, cited).Cover(MostCited)))
	wider := slices.Clone(c.Tries[0])
	for _, claim := range c.Tries[0] {
		wider = append(wider, Antecedent(claim)...)
	}
	if wider = InOrder(wider); len(wider) <= MostCited+2 {
		c.Tries = append(c.Tries, wider)
	}
	// What a rebuild would refuse must not pass now.
	c.Flaw = flaw(wording, c.Tries[0])
	if c.Flaw == "" {
		c.Tries = slices.DeleteFunc(c.Tries, func(claims []provenance.Claim) bool { return flaw(wording, claims) != "" })
	}
	return c
}

// Attributes reports whether a wording may be speaking of a cited source itself: it has a word of its title, or its year.
func Attributes(wording string, cited []provenance.Claim) bool {
	said := lex.Terms(wording)
	return slices.ContainsFunc(cited, func(claim provenance.Claim) bool {
		s := claim.Source()
		return slices.ContainsFunc(lex.Terms(s.Title), func(term string) bool { return slices.Contains(said, term) }) && s.Untitled ||
			len(s.Date) >= 4 && strings.Contains(wording, s.Date[:4])
	})
}

// evidence presents one of the case's tries to the gate.
func (c Case) evidence(claims []provenance.Claim) []Evidence {
	evidence := EvidenceOf(claims, c.Nameless && c.Kind != journal.Attributed)
	for i := 0; c.Kind == journal.Attributed && i < len(claims); i++ {
		if date := claims[i].Passage.Dated(); date != "" {
			evidence[i].Under = "In a document dated " + date + ", " + evidence[i].Under
		}
	}
	for _, line := range c.Working {
		evidence = append(evidence, Evidence{Text: line, Under: evidence[len(evidence)-1].Under, Names: evidence[len(evidence)-1].Names})
	}
	return evidence
}

// inferenceBar is how sure the judge must be of an inference. One about figures is held to the bar of
// any sentence, and one about names must be likelier than not. Any other need only not be contradicted.
func inferenceBar(r *veto.Reading) float64 {
	switch name, figure := r.Particulars(); {
	case figure:
		return standsFrom
	case name:
		return 0.5
	}
	return 0
}

// longestLabel is in characters.
const longestLabel = 90

// Label says why some words cannot be a title, a heading or a table's header over some claims, or "".
// They are not a sentence, so only their names and figures can be checked.
func Label(words string, claims []provenance.Claim) string {
	if utf8.RuneCountInString(words) > longestLabel {
		return fmt.Sprintf("is longer than %d characters", longestLabel)
	}
	if len(claims) == 0 || strings.TrimSpace(words) == "" {
		return ""
	}
	for _, found := range Markup.FindAllString(words, -1) {
		if !slices.ContainsFunc(claims, func(claim provenance.Claim) bool { return holdsMarkup(claim, found) }) {
			return foreignMarkup
		}
	}
	return read(words, Case{Kind: journal.Attributed}.evidence(Rank(words, claims).Cover(MostCited))).CheckLabel()
}

// Disagree reports whether the judge finds that one claim contradicts another. With no judge it is false.
func (g Gate) Disagree(ctx context.Context, a, b provenance.Claim) (found bool, err error) {
	if g.JudgeOf == nil {
		return false, nil
	}
	asked, judge := queue{}, g.JudgeOf(ctx, a.Text()+" "+b.Text())
	for _, pair := range [][2]provenance.Claim{{a, b}, {b, a}} {
		asked.add(judge, pair[0].Text(), pair[1].Text(), func(o odds) { found = found || o.contradicts >= 0.5 })
	}
	err = asked.ask(ctx)
	return found, err
}
