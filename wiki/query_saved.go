package wiki

import "context"

// save files the answer as a page.
func (q *inquiry) save(context.Context) error { return nil }

// savedSeeds returns the chunks that saved answers to like questions cite.
func (q *inquiry) savedSeeds(context.Context) ([]uint32, error) { return nil, nil }
