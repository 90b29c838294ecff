package page

import "github.com/ibid-wiki/ibid/wiki/internal/catalog"

// planWritten plans the page of a subject that rules alone give none.
func planWritten(*catalog.Catalog, string) *catalog.Page { return nil }

// writtenLead writes the lead that a model wrote for the page and reports whether there is one.
func (w *writer) writtenLead() bool { return false }

// writtenClaims writes the statements that a model filed on the page.
func (w *writer) writtenClaims() {}
