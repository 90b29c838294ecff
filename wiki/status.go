package wiki

import (
	"context"

	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Status is what a workspace holds and still owes.
type Status struct {
	Dir       string `json:"dir"`
	Sources   int    `json:"sources"`
	Chunks    int    `json:"chunks"`
	Embedded  int    `json:"embedded"`
	Claims    int    `json:"claims"`
	Pages     int    `json:"pages"`
	Conflicts int    `json:"conflicts"`
	// Pending is the sum of Owed.
	Pending  int    `json:"pending"`
	Owed     Owed   `json:"owed"`
	Embedder string `json:"embedder"`
	Judge    string `json:"judge"`
	Model    string `json:"model"`
}

// Owed is the work that is still to be done.
type Owed struct {
	// Vectors counts the chunks to embed, and Pages the pages that an interrupted run left out of date.
	Vectors int `json:"vectors"`
	Pages   int `json:"pages"`
	// Windows counts what a named model has yet to read.
	Windows int `json:"windows"`
	// Verdicts counts the written texts whose meaning no judge has checked yet.
	Verdicts int `json:"verdicts"`
	// Approvals counts the model-written texts that wait for review.
	Approvals int `json:"approvals"`
}

// Status reports on the workspace.
func (w *Workspace) Status() (*Status, error) {
	s := &Status{Dir: w.dir, Embedder: w.settings.Embedder, Judge: w.settings.Judge, Model: w.settings.Model}
	err := w.search(func(c *catalog.Catalog, index retrieve.Index) error {
		s.Sources, s.Claims = c.Sources.Totals()
		s.Pages, s.Conflicts, s.Owed.Pages = c.Pages.Count(""), w.openConflicts(c), len(c.Owed.Keys())
		size, err := index.Size(context.Background())
		if s.Chunks, s.Embedded = size.Chunks, size.Embedded; s.Embedder != off {
			s.Owed.Vectors = s.Chunks - s.Embedded
		} else {
			s.Embedded += size.Lost // they are there for when the embedder is named again
		}
		w.writtenStatus(c, s)
		return err
	})
	s.Pending = s.Owed.Vectors + s.Owed.Pages + s.Owed.Windows + s.Owed.Verdicts + s.Owed.Approvals
	return s, err
}
