package verify

import (
	"context"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/gate"
)

const (
	sentencesEmbedded = 20
	// A statement is tried against a few sentences that cover its words, and then against more.
	fewSentences, moreSentences = 3, 7
	// nearlyAsGood is the part of the best sentence's score that brings in one from a further source.
	nearlyAsGood = 0.75
	// mostTokens leaves room for the statement in what a judge reads.
	mostTokens = 380
)

// Embed returns a vector of unit length for each text.
type Embed func(ctx context.Context, texts []string) ([][]float32, error)

// caseFor finds the sentences of some passages that together bear on a statement.
// vector is the statement's. Without embed, they are chosen by their words alone.
func caseFor(ctx context.Context, s Statement, vector []float32, passages []*provenance.Passage, embed Embed) (gate.Case, error) {
	var claims []provenance.Claim
	for _, p := range passages {
		claims = append(claims, p.Claims()...)
	}
	if at := slices.IndexFunc(claims, s.repeats); at >= 0 {
		c := gate.Case{Statement: claims[at].Text(), Tries: [][]provenance.Claim{claims[at : at+1]}}
		if s.shown && claims[at].Discarded() { // a page shows it as a quote, and does not assert it
			c.Statement, _ = claims[at].Checked()
		}
		return c, nil
	}
	c := gate.Case{Statement: s.Meant()}
	if len(claims) == 0 {
		return c, nil
	}
	ranking := gate.Rank(c.Statement, claims)
	best := ranking.Candidates[:min(len(claims), sentencesEmbedded)]
	for _, candidate := range best { // a sentence that spells its figures otherwise may rank low
		if quoted := []provenance.Claim{candidate.Claim}; gate.ByRule(c.Statement, gate.EvidenceOf(quoted, false)).Stands {
			c.Tries = [][]provenance.Claim{quoted}
			return c, nil
		}
	}
	if embed != nil && vector != nil {
		texts := make([]string, len(best))
		for i := range best {
			texts[i] = best[i].Text()
		}
		vectors, err := embed(ctx, texts)
		if err != nil {
			return c, err
		}
		for i := range best {
			best[i].Near = float64(cosine(vector, vectors[i]))
		}
		ranking.Sort()
	}
	few := ranking.Cover(fewSentences)
	for _, claim := range few {
		if gate.RefersBack(claim.Text()) {
			few = append(few, gate.Antecedent(claim)...)
		}
	}
	few = fitting(few, moreSentences)
	more := slices.Clone(few)
	for _, candidate := range best {
		if candidate.Shared+candidate.Near >= nearlyAsGood*(best[0].Shared+best[0].Near) || slices.ContainsFunc(few, func(c provenance.Claim) bool { return c.Source().ID == candidate.Source().ID }) {
			more = append(more, candidate.Claim)
		}
	}
	c.Tries = [][]provenance.Claim{{ranking.Candidates[0].Claim}, gate.InOrder(few), gate.InOrder(fitting(more, moreSentences))}
	c.Nameless = !slices.ContainsFunc(slices.Concat(c.Tries...), func(claim provenance.Claim) bool {
		return claim.Source().Untitled && shares(c.Statement, claim.Source().Title) > 0
	})
	return c, nil
}

// cosine compares two vectors of unit length.
func cosine(a, b []float32) (sum float32) {
	for i := range min(len(a), len(b)) {
		sum += a[i] * b[i]
	}
	return sum
}

// fitting returns the first of some claims and, up to a limit, those of the rest that a judge can read with it.
func fitting(claims []provenance.Claim, limit int) []provenance.Claim {
	chosen := claims[:1:1]
	for _, claim := range claims[1:] {
		with := append(slices.Clip(chosen), claim)
		if len(with) <= limit && !gate.Has(chosen, claim) && llm.EstimateTokens(gate.Premise(gate.EvidenceOf(gate.InOrder(with), false))) <= mostTokens {
			chosen = with
		}
	}
	return chosen
}

// repeats reports whether the statement is a claim as ibid prints it, in quotation marks or not.
// If it says "it", it must also follow what the claim follows.
func (s Statement) repeats(claim provenance.Claim) bool {
	same := func(text string, claim provenance.Claim) bool {
		bare := func(text string) string { return strings.Trim(text, `“”" `) }
		return bare(text) == bare(claim.Text()) || bare(text) == bare(plain(claim.Text())) && !strings.Contains(claim.Text(), "~~")
	}
	if open := strings.HasPrefix(claim.OwnText(), openBox); open || s.open {
		return same(s.Text, claim) && open == (s.open || strings.Contains(s.Text, openBox))
	}
	return same(s.Text, claim) && (s.ReadAs == "" || claim.Index == 0 || same(s.previous, claim.Passage.Claim(claim.Index-1)))
}

// near reports whether some claims, with their headings, have enough of a statement's words to be worth showing.
func near(statement string, claims []provenance.Claim) bool {
	return shares(statement, gate.Premise(gate.EvidenceOf(claims, false))) >= 0.4
}

// shares returns the part of a statement's terms that a text has.
func shares(statement, text string) float64 {
	terms, has := lex.Terms(statement), lex.Terms(text)
	all := max(1, len(terms))
	return float64(len(slices.DeleteFunc(terms, func(term string) bool { return !slices.Contains(has, term) }))) / float64(all)
}
