package verify

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/offer"
)

// The verdicts.
const (
	Supported    = "supported"
	Contradicted = "contradicted"
	Unsupported  = "unsupported"
)

const (
	sentencesTried = 16
	windowsTried   = 4 // sentences that are also tried with their neighbours
)

// Finding is what the sources say of a statement.
type Finding struct {
	Verdict, Reason string
	// Claims are the sentences that the verdict rests on; for Unsupported, the nearest.
	Claims []catalog.Claim
}

// Candidates returns the sentences of the passages that share most with a
// statement, best first. A word counts for more the fewer of them have it.
func Candidates(statement string, passages []*catalog.Passage) []catalog.Claim {
	type candidate struct {
		catalog.Claim
		own, around []string
		score       float64
	}
	var all []candidate
	holders := map[string]float64{}
	for _, p := range passages {
		around := retrieve.Terms(p.Context())
		for _, claim := range p.Claims() {
			own := slices.Compact(slices.Sorted(slices.Values(retrieve.Terms(claim.Text()))))
			for _, term := range own {
				holders[term]++
			}
			all = append(all, candidate{Claim: claim, own: own, around: around})
		}
	}
	terms := slices.Compact(slices.Sorted(slices.Values(retrieve.Terms(statement))))
	for i := range all {
		c := &all[i]
		for _, term := range terms {
			if _, has := slices.BinarySearch(c.own, term); has {
				c.score += 1 + 1/holders[term]
			} else if slices.Contains(c.around, term) {
				c.score += 0.5
			}
		}
		c.score -= 0.001 * float64(len(c.own))
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	claims := make([]catalog.Claim, min(len(all), sentencesTried))
	for i := range claims {
		claims[i] = all[i].Claim
	}
	return claims
}

// trial is the gate's judgement of a statement against some sentences.
type trial struct {
	provenance.Judgement
	claims []catalog.Claim
}

func try(statement string, claims ...catalog.Claim) trial {
	if repeats(statement, claims) {
		return trial{provenance.Judgement{Faithful: true, Supported: true}, claims}
	}
	judgement, used := offer.Check(statement, claims)
	return trial{judgement, used}
}

// repeats reports whether a statement is the claims as ibid prints it, in quotation marks or not.
func repeats(statement string, claims []catalog.Claim) bool {
	texts := make([]string, len(claims))
	for i, claim := range claims {
		texts[i] = claim.Text()
	}
	whole := strings.Join(texts, " ")
	bare := func(text string) string { return strings.Trim(text, `“”" `) }
	return bare(statement) == bare(whole) || bare(statement) == bare(plain(whole)) && !strings.Contains(whole, "~~")
}

// windows returns the runs of two and three sentences around a claim.
func windows(claim catalog.Claim) (runs [][]catalog.Claim) {
	all, i := claim.Passage.Claims(), claim.Index
	for _, run := range [][2]int{{i - 1, i + 1}, {i, i + 2}, {i - 1, i + 2}, {i - 2, i + 1}, {i, i + 3}} {
		if run[0] >= 0 && run[1] <= len(all) {
			runs = append(runs, all[run[0]:run[1]])
		}
	}
	return runs
}

// Judge finds what the candidates, best first, say of a statement.
func Judge(statement string, candidates []catalog.Claim) Finding {
	var trials []trial
	for _, claim := range candidates {
		t := try(statement, claim)
		if t.Supported {
			return support(t.claims)
		}
		trials = append(trials, t)
	}
	for _, claim := range candidates[:min(len(candidates), windowsTried)] {
		for _, run := range windows(claim) {
			if t := try(statement, run...); t.Supported && !overruled(t, trials) {
				return support(t.claims)
			} else if t.Faithful && !t.Supported {
				trials = append(trials, t)
			}
		}
	}
	// A near miss outranks a contradiction, which may then be of something else.
	if at := slices.IndexFunc(trials, func(t trial) bool { return t.Faithful }); at >= 0 {
		return Finding{Unsupported, trials[at].Reason, trials[at].claims}
	}
	if at := slices.IndexFunc(trials, func(t trial) bool { return t.Contradicted }); at >= 0 {
		return Finding{Contradicted, trials[at].Reason, trials[at].claims}
	}
	if len(trials) == 0 || !isNear(statement, trials[0].claims[0]) {
		return Finding{Verdict: Unsupported, Reason: "no source speaks of this"}
	}
	return Finding{Unsupported, trials[0].Reason, trials[0].claims}
}

// isNear reports whether a claim, with its headings, has enough of a statement's words to be worth showing.
func isNear(statement string, claim catalog.Claim) bool {
	terms, has := retrieve.Terms(statement), retrieve.Terms(claim.Passage.Context()+" "+claim.Text())
	all := len(terms)
	shared := len(slices.DeleteFunc(terms, func(term string) bool { return !slices.Contains(has, term) }))
	return shared*5 >= all*2
}

// overruled reports whether a window takes a statement's only figure from one
// sentence while another of its own says otherwise.
func overruled(window trial, singles []trial) bool {
	return slices.ContainsFunc(singles, func(single trial) bool {
		return single.Contradicted && len(window.claims) > 1 && len(provenance.Figures(window.Text)) == 1 &&
			slices.ContainsFunc(window.claims, func(c catalog.Claim) bool { return c.Ref() == single.claims[0].Ref() })
	})
}

func support(claims []catalog.Claim) Finding {
	return Finding{Supported, "the source says so", claims}
}

// Opposition returns the sentences that both contradict a statement and
// conflict with one that supports it, and what the first of them differs in.
// Another vendor's terms or another year's figure do only the first.
func Opposition(c *catalog.Catalog, statement string, supporting []catalog.Claim) (against []catalog.Claim, reason string) {
	seen := map[catalog.Ref]bool{}
	add := func(other catalog.Claim) {
		if seen[other.Ref()] || !c.Index.Allows(other.Passage.ID) {
			return
		}
		seen[other.Ref()] = true
		differs := provenance.Difference(provenance.Statement{Text: statement}, other.Statement())
		if t := try(statement, other); t.Contradicted || !t.Faithful && differs != "" {
			against, reason = append(against, other), cmp.Or(reason, differs, t.Reason)
		}
	}
	for _, claim := range supporting {
		for d := range c.DisputesOf(claim.Ref()) {
			if other, ok := c.Claim(d.B); ok && d.Relation == provenance.Conflicts {
				add(other)
			}
		}
	}
	return against, reason
}
