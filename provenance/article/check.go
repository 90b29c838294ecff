package article

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/provenance/written"
)

// Checker puts a draft's sentences to the gate.
type Checker struct {
	Gate gate.Gate
	// Cite returns the claim that a label names, or why it names none. It is given the sentence, to choose among sources that share a claim.
	Cite func(label, wording string) (claim provenance.Claim, reason string)
	// Offered, if not nil, is searched for the evidence of a sentence that cites none, or that copies one claim and cites another.
	Offered []provenance.Claim
	// Around are the claims near those cited, in which a sentence may find a name that it has not cited. So it may in Offered.
	Around []provenance.Claim
	// Known are the sections as they stand. A sentence that comes back unchanged is not judged again, and keeps its author.
	Known []Section
}

// Check gives each sentence its Claims, and then its Text or else a Doubt. One that nobody could judge also Waits.
// If only the second judge fails, that is done beside the error.
func (c Checker) Check(ctx context.Context, sections ...Section) error {
	err := c.checkAlone(ctx, sections)
	for s := range Sentences(sections...) {
		s.checkPlace()
	}
	return err
}

func (c Checker) checkAlone(ctx context.Context, sections []Section) error {
	var open []*Sentence
	for _, section := range sections {
		for _, block := range section.Blocks {
			for _, s := range block.Sentences {
				if c.prepare(s, block.Kind) {
					open = append(open, s)
				}
			}
		}
	}
	err := c.judge(ctx, open)
	var second []*Sentence // other readings of those that were refused
	for _, s := range open {
		if s.Text == "" && s.Kind == "" && gate.Attributes(s.Wording, s.Claims) {
			again := *s
			again.Kind = journal.Attributed
			second = append(second, &again)
		}
		if s.Text == "" && s.asPhrase != "" && s.Judge != gate.ByRules {
			again := *s
			again.Context = s.asPhrase
			second = append(second, &again)
		}
	}
	if err != nil || len(second) == 0 {
		return err
	}
	err = c.judge(ctx, second)
	for _, again := range second {
		if again.Text != "" {
			*again.origin = *again
		}
	}
	return err
}

// prepare finds a sentence's claims, settles it if that takes no judge, and reports whether it is still open.
func (c Checker) prepare(s *Sentence, in journal.BlockKind) (open bool) {
	s.origin, s.inProse = s, in == journal.Paragraph
	refuse := func(reason string) bool {
		s.Checked = written.Checked{Judge: gate.ByRules, Doubt: reason}
		return false
	}
	if s.Doubt != "" { // from Parse
		return refuse(s.Doubt)
	}
	unknown := ""
	for _, label := range s.Labels {
		if isInferredLabel(label) {
			s.Kind = cmp.Or(s.Kind, journal.Inferred)
		} else if claim, reason := c.Cite(label, s.Context+s.Wording); reason != "" {
			unknown = reason
		} else if !gate.Has(s.Claims, claim) {
			s.Claims = append(s.Claims, claim)
		}
	}
	if c.recall(s) {
		return false
	}
	if len(s.Claims) == 0 && len(c.Offered) > 0 && s.Wording != "" && s.Kind == "" {
		if ranking := gate.Rank(s.Context+s.Wording, c.Offered); ranking.Candidates[0].Shared > 0 {
			s.Claims, s.borrowed = gate.InOrder(ranking.Cover(3)), true
		}
	}
	switch {
	case unknown != "" && c.Offered == nil:
		return refuse(unknown)
	case len(s.Claims) == 0:
		return refuse(cmp.Or(unknown, "cites no claim; put [^ID] after it"))
	case s.Kind == journal.Arrow:
		if refuse(checkArrow(s.Wording, s.Claims)); s.Doubt == "" {
			s.Text = s.Wording
		}
		return false
	case in == journal.Quote && !quotes(s.Wording, s.Claims):
		return refuse("is not what the source says; the source's words are shown")
	case in == journal.Quote, strings.HasPrefix(s.Wording, "“") && len(s.Claims) == 1 && letters(s.Wording) == letters(s.Claims[0].Text()):
		s.Wording, s.Context = "", ""
		return refuse("")
	}
	if err := s.workOut(); err != nil {
		s.Kind = journal.Inferred
		return refuse(err.Error())
	}
	if worked := slices.ContainsFunc(s.Marks, isWorked); s.Kind == journal.Inferred && len(s.Claims) < 2 && !worked {
		return refuse("is an inference from one premise; cite two or more, or say what the source says")
	}
	return true
}

func isWorked(m journal.Mark) bool { return m.Kind == journal.Worked }

// recall takes over how a sentence stands, if the article has it already on the same claims.
func (c Checker) recall(s *Sentence) bool {
	for known := range Sentences(c.Known...) {
		// A page gives one footnote for a run of claims, so some of them are as good as all.
		same := len(s.Claims) > 0 && !slices.ContainsFunc(s.Claims, func(claim provenance.Claim) bool { return !gate.Has(known.Claims, claim) })
		if known.Text != "" && known.Text == s.Wording && s.SameContext(known) && (same || known.Kind == journal.Arrow) {
			marks := slices.Concat(s.Marks, slices.DeleteFunc(slices.Clone(known.Marks), func(m journal.Mark) bool { return !isWorked(m) }))
			column, at := s.Column, s.place
			*s = *known
			s.Marks, s.Column, s.place, s.Recalled = marks, column, at, true
			return true
		}
	}
	return false
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}

// quotes reports whether what a writer typed in a block quote is in its claims.
func quotes(typed string, claims []provenance.Claim) bool {
	var exact, read string
	for _, claim := range claims {
		exact, read = exact+claim.Quote(), read+claim.Text()
	}
	return strings.Contains(letters(exact), letters(typed)) || strings.Contains(letters(read), letters(typed))
}

func (c Checker) judge(ctx context.Context, sentences []*Sentence) error {
	cases := make([]gate.Case, len(sentences))
	for i, s := range sentences {
		if cases[i] = gate.Citing(s.statement(), s.Claims, slices.Concat(c.Around, c.Offered)); s.Kind == journal.Inferred {
			s.Claims = gate.InOrder(s.Claims)
			cases[i] = s.Case()
		} else if copied, ok := gate.Copied(s.statement(), c.Offered); ok && !gate.Has(s.Claims, copied) {
			cases[i].Tries = append(cases[i].Tries, []provenance.Claim{copied})
		}
		for k := 0; s.Column > 0 && s.Kind != journal.Inferred && len(s.Claims) > 1 && k < min(len(s.Claims), gate.MostCited); k++ {
			cases[i].Tries = append(cases[i].Tries, s.Claims[k:k+1]) // a row's citations are for all its cells
		}
		cases[i].Kind = s.Kind
	}
	verdicts, err := c.Gate.Check(ctx, cases)
	for i, v := range verdicts {
		s := sentences[i]
		if s.Checked, s.Waits = (written.Checked{Judge: v.Judge, Doubt: v.Reason}), v.Unchecked; v.Stands || v.Unchecked {
			s.Claims, s.Wording = v.Claims, s.respelled(v.Text)
		}
		if v.Stands {
			s.Text = s.Wording
		}
	}
	return err
}

// respelled returns the wording's part of its statement, which the gate has given the source's spelling of figures.
func (s *Sentence) respelled(statement string) string {
	if s.Context == "" {
		return statement
	}
	colon := s.Context[len(strings.TrimRight(s.Context, ":： ")):]
	parts := strings.SplitN(statement, colon, strings.Count(s.Context, colon)+1)
	wording := parts[len(parts)-1]
	if wording != "" && strings.EqualFold(wording[:1], s.Wording[:1]) {
		wording = s.Wording[:1] + wording[1:]
	}
	if stopped(s.Wording) {
		return wording
	}
	return strings.TrimSuffix(wording, ".")
}
