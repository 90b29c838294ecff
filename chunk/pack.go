package chunk

const chunkTokens = 230

// estimateTokens approximates the number of WordPiece tokens in text.
func estimateTokens(text string) int { return (len(text) + 3) / 4 }

// packChunks fills doc.Chunks from doc.Sentences.
func packChunks(doc *Document) {
	doc.Chunks = nil
	size := 0
	for i, s := range doc.Sentences {
		n := estimateTokens(s.of(doc.Text))
		if i == 0 || s.Section != doc.Sentences[i-1].Section || size+n > chunkTokens {
			doc.Chunks = append(doc.Chunks, Chunk{Span: s.Span, First: i, Section: s.Section})
			size = 0
		}
		c := &doc.Chunks[len(doc.Chunks)-1]
		c.End, c.Last = s.End, i+1
		size += n
	}
}
