// Package drift tells what has become of a source's claims when its file has
// changed and has not been ingested again.
package drift

import (
	"context"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/prose"
)

// nearMatch is how alike a new sentence must be to pass for a rewording of an old one.
const nearMatch = 0.6

// File is what a changed file says now. The zero File is one that is gone, and says nothing.
type File struct {
	sentences []string
	ids       map[string]bool // of each sentence, and of each row joined to its header
}

// Read reads a changed file. One that can no longer be read says nothing.
func Read(ctx context.Context, name string, data []byte, options chunk.Options) *File {
	f := &File{ids: map[string]bool{}}
	doc, err := chunk.Read(ctx, name, data, options)
	if err != nil {
		return f
	}
	for _, s := range doc.Sentences {
		text := doc.Text[s.Start:s.End]
		f.sentences = append(f.sentences, text)
		f.ids[provenance.ClaimID(doc.Text[s.Header.Start:s.Header.End]+" "+text)] = true
	}
	return f
}

// Keeps reports whether the file still has a claim as a whole sentence, or as a row under the same header.
func (f *File) Keeps(claim catalog.Claim) bool {
	return f.ids[provenance.ClaimID(claim.Header()+" "+claim.Quote())]
}

// Reworded returns the sentence that seems to have taken a lost claim's place, or "".
func (f *File) Reworded(claim catalog.Claim) (sentence string) {
	best := nearMatch
	for _, text := range f.sentences {
		if similarity := provenance.Similarity(claim.Quote(), text); similarity > best {
			best, sentence = similarity, text
		}
	}
	return prose.Unwrap(sentence)
}
