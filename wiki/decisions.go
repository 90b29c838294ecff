package wiki

import "github.com/ibid-wiki/ibid/wiki/internal/catalog"

// applyDecisions brings the ledger in line with the glossary, the conflict policy and people's decisions.
func (w *writer) applyDecisions() error { return nil }

// forgetDecisions deletes from the journal any text of these sources that
// decisions hold. It is called while they are still in the ledger.
func (w *writer) forgetDecisions([]*catalog.Source) error { return nil }
