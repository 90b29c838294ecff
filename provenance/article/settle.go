package article

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

// Refusal is something in a draft that is kept off its page.
type Refusal struct {
	Text, Reason, Judge string
	Claims              []provenance.Claim
	// Repaired is a second wording that passed.
	Repaired string
}

// Refusal describes a sentence that has a Doubt.
func (s *Sentence) Refusal() Refusal {
	return Refusal{Text: s.Context + s.Wording, Reason: s.Doubt, Judge: s.Judge, Claims: s.Claims}
}

// An article may have this many inferences, or one in so many sentences if that is more.
const fewInferences, sentencesPerInference = 2, 5

// Settle makes checked sections fit for a page, on which they are to stand beside others. The source's
// words stand in for a refused sentence, unless the page has them already. It returns all that it leaves out.
func Settle(sections, others []Section) (settled []Section, refused []Refusal) {
	all := slices.Concat(others, sections)
	limitInferences(all)
	quoted := map[provenance.Ref]bool{}
	for s := range Sentences(all...) {
		for i := 0; s.Text == "" && s.Doubt == "" && i < len(s.Claims); i++ {
			quoted[s.Claims[i].Ref()] = true
		}
	}
	evidence := Cited(all...)
	for _, section := range sections {
		var said []provenance.Claim
		var seen []string
		for s := range Sentences(section) {
			if s.Text != "" {
				said = append(said, s.Claims...)
			}
		}
		section = Change(section, func(s *Sentence) []*Sentence {
			if s.Doubt != "" && !s.Recalled {
				refused = append(refused, s.Refusal())
				if len(section.Blocks[0].Sentences) > 0 && s == section.Blocks[0].Sentences[0] { // what follows an opening leans on it
					return standIn(s, nil, quoted)
				}
				return standIn(s, said, quoted)
			}
			if text := s.Statement(); s.Text != "" && slices.Contains(seen, text) {
				refused = append(refused, Refusal{Text: text, Reason: "repeats an earlier sentence of its section", Judge: gate.ByRules, Claims: s.Claims})
				return nil
			} else {
				seen = append(seen, text)
			}
			return []*Sentence{s}
		})
		refused = append(refused, checkLabels(&section, evidence)...)
		settled = append(settled, section)
	}
	return settled, refused
}

func limitInferences(sections []Section) {
	var inferences []*Sentence
	count := 0
	for s := range Sentences(sections...) {
		if count++; s.Kind == journal.Inferred && s.Text != "" {
			inferences = append(inferences, s)
		}
	}
	most := max(fewInferences, count/sentencesPerInference)
	for _, s := range inferences[min(len(inferences), most):] {
		if s.origin == s {
			s.Text, s.Judge, s.Doubt = "", gate.ByRules, fmt.Sprintf("is one inference too many; a page of this length may have %d", most)
		}
	}
}

// standIn returns what takes a refused sentence's place: its two nearest claims, but for those that the section has worded or the page has quoted.
func standIn(s *Sentence, said []provenance.Claim, quoted map[provenance.Ref]bool) []*Sentence {
	switch {
	case s.Waits:
		return []*Sentence{s}
	case s.Kind == journal.Inferred || s.Kind == journal.Arrow || s.borrowed || s.unquotable || len(s.Claims) == 0:
		return nil
	}
	nearest := gate.Rank(s.Context+s.Wording, s.Claims).Cover(2)
	if s.Column > 0 { // what the cell is about chooses one, since its wording may be another row's
		nearest = gate.Rank(s.Context, s.Claims).Cover(1)
	}
	claims := slices.DeleteFunc(gate.InOrder(nearest), func(claim provenance.Claim) bool {
		covered := s.Column == 0 && (quoted[claim.Ref()] || gate.Has(said, claim)) // a table is left with no hole
		quoted[claim.Ref()] = quoted[claim.Ref()] || !covered
		return covered
	})
	if len(claims) == 0 {
		return nil
	}
	return []*Sentence{{Sentence: journal.Sentence{Column: s.Column}, Claims: claims}}
}

// checkLabels takes out of a section the headings and headers whose names or figures the evidence lacks.
// The source's own heading takes the place of the section's.
func checkLabels(section *Section, evidence []provenance.Claim) (refused []Refusal) {
	check := func(label *string, claims []provenance.Claim, instead string) {
		reason := gate.Topic(*label, claims)
		if reason == "" {
			return
		}
		if !slices.ContainsFunc(refused, func(r Refusal) bool { return r.Text == *label }) {
			refused = append(refused, Refusal{Text: *label, Reason: reason + "; a heading or header names a topic, in sentence case, with only names and figures that its page cites", Judge: gate.ByRules})
		}
		*label = instead
	}
	own := Cited(*section)
	if len(own) > 0 {
		headings := append([]string{own[0].Source().Title}, own[0].Passage.Headings()...)
		check(&section.Heading, evidence, cmp.Or(headings[len(headings)-1], "More"))
	} else if gate.Markup.MatchString(section.Heading) {
		section.Heading = "See also"
	}
	for i := range section.Blocks {
		block := &section.Blocks[i]
		under := Section{Blocks: section.Blocks[i : i+1+len(itemsUnder(*block, section.Blocks[i+1:]))]}
		passed := func(s *Sentence) bool { return s.Text != "" && strings.HasPrefix(s.Context, block.Caption) }
		if !slices.ContainsFunc(slices.Collect(Sentences(under)), passed) {
			check(&block.Caption, evidence, "")
		}
		switch block.Kind {
		case journal.Subheading:
			check(&block.Label, evidence, "")
		case journal.TableRow:
			if !slices.ContainsFunc(block.Sentences, func(s *Sentence) bool { return s.Text != "" }) { // or it has passed with a cell
				check(&block.Label, Cited(Section{Blocks: []Block{*block}}), "")
			}
			for k := range block.Columns {
				check(&block.Columns[k], evidence, "")
			}
		}
	}
	section.Blocks = withoutEmpty(section.Blocks)
	return refused
}
