package article

import "github.com/ibid-wiki/ibid/internal/ledger"

// index returns the entries by which a question finds an article's sections. The store replaces them whenever the article changes.
func index(*Article) []ledger.Entry { return nil }
