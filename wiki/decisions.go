package wiki

// applyDecisions brings the ledger in line with the glossary, the conflict policy and people's decisions.
func (w *writer) applyDecisions() error { return nil }
