package writing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/article"
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/provenance/gate"
	"github.com/ibid-wiki/ibid/provenance/journal"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

// Edit is a draft on its way to a page: Check puts it to the gate, and Store.Save makes a revision of what passes.
type Edit struct {
	Target
	By       journal.Writing
	Sections []article.Section
	// Keep leaves the sections that the draft does not have as they are.
	Keep bool
	// Renames says that the Target's title or type is the writer's own choice.
	Renames bool
	// ByHand says that a person typed it into the page, so that it builds on what the page shows and waits for nobody.
	ByHand  bool
	Aliases []string
	// Disagreements are pairs of labels.
	Disagreements [][2]string
	// Read marks the evidence that the writer was shown, and Settles the sections that it was asked to mend.
	Read, Settles []string
	// Offered is searched for the evidence of a sentence that cites none.
	Offered []provenance.Claim

	Outcome

	checker     article.Checker
	disagreeing [][2]provenance.Claim
}

// Outcome is what became of an Edit.
type Outcome struct {
	// Accepted are the sentences that passed, Fresh counts those that the page did not have, and Refused is all that is kept off it.
	Accepted []string
	Fresh    int
	Refused  []article.Refusal
	Warnings []string
	// Revised and Removed are the headings of the sections that changed and that went. The lead's is "".
	Revised, Removed []string
	// Lead is the page's lead as plain text, and Replaces the one that it had.
	Lead, Replaces string
}

func (e *Edit) warn(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !slices.Contains(e.Warnings, message) {
		e.Warnings = append(e.Warnings, message)
	}
}

// CiteByID has the draft's labels read as the ids of claims. Of the sources that share one, "ID@SOURCE" names
// which; else it is the one that the page rests on, or whose title and headings the sentence has most of.
func (e *Edit) CiteByID(c *catalog.Catalog) {
	const shortest = 8 // digits of an id
	labels := slices.Concat(lists.Map(e.Disagreements, func(sides [2]string) []string { return sides[:] })...)
	for s := range article.Sentences(e.Sections...) {
		labels = append(labels, s.Labels...)
	}
	own, found := c.Articles.Evidence(e.Key), map[string][]provenance.Claim{}
	for _, label := range lists.Sorted(labels) {
		id, source, _ := strings.Cut(label, "@")
		if id, _, _ = strings.Cut(strings.ToLower(id), "_"); len(id) >= shortest { // a page numbers the footnotes of one id
			found[label] = lists.Filter(c.Claims.ByID(id), func(claim provenance.Claim) bool { return claim.Source().Under(source) })
			slices.SortStableFunc(found[label], func(a, b provenance.Claim) int { return cmp.Compare(rank(own, a), rank(own, b)) })
		}
	}
	chunks := map[uint32]bool{}
	for _, label := range lists.Sorted(labels) {
		for _, claim := range found[label][:min(len(found[label]), 1)] {
			for id := claim.Passage.ID - 1; id <= claim.Passage.ID+1; id++ {
				if !chunks[id] {
					chunks[id], e.checker.Around = true, append(e.checker.Around, c.Claims.In(id, id+1)...)
				}
			}
		}
	}
	e.checker.Cite = func(label, wording string) (provenance.Claim, string) {
		if len(found[label]) == 0 {
			return provenance.Claim{}, fmt.Sprintf("cites %q, which is not the id of a source's own sentence", label)
		}
		return gate.Rank(wording, found[label]).Candidates[0].Claim, ""
	}
	e.checker.Known = c.Articles.Latest(e.Key).Sections
}

func rank(preferred []provenance.Claim, claim provenance.Claim) int {
	if gate.Has(preferred, claim) {
		return 0
	}
	return 1
}

// Check puts a draft to a gate. No transaction may be open. If only the second judge fails, the others' verdicts hold beside the error.
func (s Store) Check(ctx context.Context, e *Edit, g gate.Gate) error {
	err := s.Inspect(func(c *catalog.Catalog) {
		article.Place(e.Sections, e.Title, e.Type == entity, func(words string) []string { return partiesIn(c, words) })
	})
	if err != nil {
		return err
	}
	e.checker.Gate, e.checker.Offered = g, e.Offered
	followHeadings(e.Sections, e.checker.Known)
	for _, labels := range e.Disagreements {
		a, unknown := e.checker.Cite(labels[0], "")
		b, other := e.checker.Cite(labels[1], "")
		if reason := cmp.Or(unknown, other); reason != "" {
			e.warn("a disagreement is not filed, as it %s", reason)
			continue
		}
		judged, err := g.Disagree(ctx, a, b)
		if err != nil {
			return err
		} else if judged || dispute.MayDisagree(a, b) {
			e.disagreeing = append(e.disagreeing, [2]provenance.Claim{a, b})
		} else {
			e.warnUnfiled(a, b, "no contradiction was found between them")
		}
	}
	return e.checker.Check(ctx, e.Sections...)
}

func (e *Edit) warnUnfiled(a, b provenance.Claim, reason string) {
	e.warn("the disagreement between %s and %s is not filed: %s", a.ID(), b.ID(), reason)
}

// Revert puts back, for each refused sentence, the one that the page had on the same claims, if the draft no longer has that.
func (e *Edit) Revert() {
	drafted := lists.Set(slices.Collect(article.Sentences(e.Sections...)), (*article.Sentence).Statement)
	for i, section := range e.Sections {
		e.Sections[i] = article.Change(section, func(s *article.Sentence) []*article.Sentence {
			for known := range article.Sentences(e.checker.Known...) {
				if s.Doubt != "" && len(s.Labels) > 0 && len(s.Claims) > 0 && known.Text != "" && s.SameContext(known) && !drafted[known.Statement()] && gate.Has(known.Claims, s.Claims[0]) {
					old := *known
					old.Recalled, old.Marks, drafted[known.Statement()], e.Refused = true, slices.Clone(known.Marks), true, append(e.Refused, s.Refusal())
					return []*article.Sentence{&old}
				}
			}
			return []*article.Sentence{s}
		})
	}
}
