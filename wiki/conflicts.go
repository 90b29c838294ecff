package wiki

import (
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// openConflicts counts the conflicts that nobody has settled.
func (w *Workspace) openConflicts(c *catalog.Catalog) (count int) {
	for d := range c.Disputes(0, c.Index.Next()) {
		if d.Relation == provenance.Conflicts {
			count++
		}
	}
	return count / 2
}

// Conflict is a set of claims that disagree.
type Conflict struct {
	ID string `json:"id"`
	// Message says what differs.
	Message string `json:"message"`
	// Citations are the sides, oldest first.
	Citations []Citation `json:"citations"`
}
