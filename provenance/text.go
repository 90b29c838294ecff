package provenance

import (
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/internal/ledger"
)

// A source's text is kept in the ledger, in the same commit as the pointers
// into it, as blocks keyed by source and block number. Four blocks and their
// keys fill four 4 KB pages.
const textBlock = 4064

const textTable ledger.Table = "texts"

// storeText keeps the text that a source's pointers index.
func storeText(tx *ledger.Tx, source uint32, text string) {
	data := []byte(text)
	for start := 0; start < len(data); start += textBlock {
		tx.Put(textTable, ledger.Key(source, uint32(start/textBlock)), data[start:min(start+textBlock, len(data))])
	}
}

// sliceText cuts a span from a source's text. A span outside it fails the transaction.
func sliceText(tx *ledger.Tx, source uint32, span chunk.Span) string {
	var quote strings.Builder
	for at := span.Start; at < span.End; {
		block := tx.Get(textTable, ledger.Key(source, uint32(at/textBlock)))
		if at < 0 || at%textBlock >= len(block) {
			tx.Damaged("a pointer leads outside the text of source %d", source)
			return ""
		}
		block = block[at%textBlock:]
		block = block[:min(len(block), span.End-at)]
		quote.Write(block)
		at += len(block)
	}
	return quote.String()
}
