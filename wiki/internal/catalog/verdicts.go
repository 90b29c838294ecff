package catalog

// Verdict is a person's decision on something that a model wrote.
type Verdict uint8

// The verdicts.
const (
	Undecided Verdict = iota
	Approved
	Rejected
)

// Verdict returns the decision on the model-written text with an id.
func (c *Catalog) Verdict(id string) Verdict { return Undecided }
