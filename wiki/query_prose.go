package wiki

import "context"

// Refusal is a sentence that the gate did not let through.
type Refusal struct {
	Text   string `json:"text"`
	Reason string `json:"reason"`
}

// writeProse has the model, if one is named, answer in its own words.
func (q *inquiry) writeProse(context.Context) error { return nil }
