package wiki

import (
	"context"

	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// save files the answer as a page.
func (q *inquiry) save(context.Context) error { return nil }

// savedSeeds returns the chunks that saved answers to like questions cite.
func (q *inquiry) savedSeeds(context.Context) ([]uint32, error) { return nil, nil }

// restoreAnswers files the journal's saved answers that the ledger lacks, and
// owes the pages of those whose sources changed.
func (w *writer) restoreAnswers(context.Context) error { return nil }

// forgetAnswers deletes from saved answers whatever rests on these sources.
// It is called while they are still in the ledger.
func (w *writer) forgetAnswers([]*catalog.Source) error { return nil }

// staleAnswers returns the pages of the saved answers whose sources have changed.
func (w *Workspace) staleAnswers(*catalog.Catalog) []*catalog.Page { return nil }
