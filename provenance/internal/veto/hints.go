package veto

import "github.com/ibid-wiki/ibid/provenance/internal/sentence"

// Lacking quotes the first few runs of the statement's words that the evidence does not have.
func (r *Reading) Lacking() (runs []string) {
	const mostRuns, longestRun = 5, 8
	lacks := func(i int) bool { return i < len(r.said.Terms) && !r.inEvidence(&r.said.Terms[i]) }
	for i := 0; i < len(r.said.Terms) && len(runs) < mostRuns; i++ {
		if run := one(i); lacks(i) {
			for lacks(run.To) && r.said.Terms[run.To].Joined && run.To-run.From < longestRun {
				run.To++
			}
			runs, i = append(runs, `"`+r.said.Quote(run)+`"`), run.To-1
		}
	}
	return runs
}

// Unkept quotes a negation, hedge or condition of the main source sentence that bears on the
// statement's words and that has none of its kind there, or is "". It is a hint, and proves nothing.
func (r *Reading) Unkept() string {
	source := r.main()
	for _, kind := range []func(sentence.MarkerKind) bool{sentence.MarkerKind.Negates, sentence.MarkerKind.Hedges, sentence.MarkerKind.Conditions} {
		for _, m := range marked(source, kind) {
			if len(marked(r.said, kind)) == 0 && r.drawn(source, m.Reach)+r.drawn(source, m.Host) > 1 {
				return phrase(source, m)
			}
		}
	}
	return ""
}
