package gate

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
)

// Candidate is a claim that may bear on a statement.
type Candidate struct {
	provenance.Claim
	// Shared is the part of the statement's words, by weight, that the claim and its headings have.
	Shared float64
	// Near is the cosine of the two, or 0 if that is not known.
	Near float64

	terms []string // those of the statement that it has
}

// Ranking is claims in the order of how much they bear on a statement.
type Ranking struct {
	Candidates []Candidate
	weights    map[string]float64 // of the statement's terms; they sum to 1
}

// Rank orders claims by the words that they share with a statement. A word counts for more the fewer of them have it.
func Rank(statement string, claims []provenance.Claim) *Ranking {
	terms := slices.Compact(slices.Sorted(slices.Values(lex.Terms(statement))))
	r, holders := &Ranking{weights: map[string]float64{}}, map[string]float64{}
	var around []string
	for i, claim := range claims {
		if i == 0 || claim.Passage != claims[i-1].Passage {
			around = lex.Terms(claim.Passage.Context())
		}
		c, own := Candidate{Claim: claim}, lex.Terms(claim.Text())
		for _, term := range terms {
			if slices.Contains(own, term) {
				c.terms, holders[term] = append(c.terms, term), holders[term]+1
			} else if slices.Contains(around, term) {
				c.terms = append(c.terms, term)
			}
		}
		r.Candidates = append(r.Candidates, c)
	}
	weight := func(term string) float64 { return math.Log(1 + float64(len(claims))/(holders[term]+0.5)) }
	total := 0.0
	for _, term := range terms {
		total += weight(term)
	}
	for _, term := range terms {
		r.weights[term] = weight(term) / total
	}
	for i := range r.Candidates {
		r.Candidates[i].Shared = r.Candidates[i].gain(r.weights)
	}
	r.Sort()
	return r
}

func (c Candidate) gain(weights map[string]float64) (sum float64) {
	for _, term := range c.terms {
		sum += weights[term]
	}
	return sum
}

// Sort puts the candidates in order again, once they have their Near. Of equals, the shorter comes first.
func (r *Ranking) Sort() {
	slices.SortStableFunc(r.Candidates, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(b.Shared+b.Near, a.Shared+a.Near), cmp.Compare(a.End-a.Start, b.End-b.Start))
	})
}

// Cover returns the best claim and, up to a limit, each next one that adds most of the words still missing.
// One word in common does not bring in a sentence from another passage.
func (r *Ranking) Cover(limit int) []provenance.Claim {
	const leastGain, nearness = 0.05, 0.5
	var chosen []provenance.Claim
	left, rest := maps.Clone(r.weights), slices.Clone(r.Candidates)
	for at := 0; len(rest) > 0 && len(chosen) < limit; {
		for _, term := range rest[at].terms {
			delete(left, term)
		}
		chosen = append(chosen, rest[at].Claim)
		rest = slices.DeleteFunc(rest, func(c Candidate) bool {
			return c.gain(left) < leastGain || len(c.terms) < 2 && c.Passage != chosen[0].Passage
		})
		at = 0
		for i, c := range rest {
			if c.gain(left)+nearness*c.Near > rest[at].gain(left)+nearness*rest[at].Near {
				at = i
			}
		}
	}
	return chosen
}

// InOrder sorts claims by source and place, each once.
func InOrder(claims []provenance.Claim) []provenance.Claim {
	return slices.CompactFunc(slices.SortedFunc(slices.Values(claims), provenance.CompareClaims), func(a, b provenance.Claim) bool { return a.Ref() == b.Ref() })
}

// Has reports whether a claim is among some.
func Has(claims []provenance.Claim, claim provenance.Claim) bool {
	return slices.ContainsFunc(claims, func(other provenance.Claim) bool { return other.Ref() == claim.Ref() })
}

// Antecedent returns the sentence before a claim, if its passage has one and it is no row or item.
func Antecedent(claim provenance.Claim) []provenance.Claim {
	if claim.Index == 0 || claim.Header() != "" {
		return nil
	}
	return []provenance.Claim{claim.Passage.Claim(claim.Index - 1)}
}
