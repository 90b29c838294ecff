package writing

import (
	"github.com/ibid-wiki/ibid/internal/llm"
)

// Result is a run that has ended.
type Result struct {
	*Run
	// Pages are the paths written, and Stopped is why it ended early, if it failed.
	Pages   []string
	Stopped error
}

// Usage is the whole cost.
func (r *Result) Usage() llm.Usage {
	usage := r.Reading
	usage.Add(r.Leading)
	return usage
}

// Repaired counts the refusals whose second wording passed.
func (r *Result) Repaired() (count int) {
	for _, refused := range r.Refused {
		if refused.Passed() {
			count++
		}
	}
	return count
}
