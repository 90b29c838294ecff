package files

import (
	"github.com/ibid-wiki/ibid/provenance/dispute"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// Disputes reads conflicts under the policy in ibid.toml, which pages may not reflect yet.
func (w *Folder) Disputes(c *retrieve.Corpus) dispute.Reader {
	return c.Disputes.Reader(w.Policy(), c.Filter)
}

// OpenConflicts counts the conflicts that nobody has settled.
func (w *Folder) OpenConflicts(c *catalog.Catalog) int {
	return c.Disputes.OpenConflicts(w.Policy())
}

func (w *Folder) Policy() dispute.Policy {
	return dispute.Policy{Name: w.Settings.Conflicts.Policy, Ranking: w.Settings.Conflicts.Ranking}
}
