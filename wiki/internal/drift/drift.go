// Package drift tells what has become of a source's claims when its file has
// changed and has not been ingested again.
package drift

import (
	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/conflict"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
)

// nearMatch is how alike a new sentence must be to pass for a rewording of an old one.
const nearMatch = 0.6

// File is what a changed file says now. The zero File is one that is gone or unreadable, and says nothing.
type File struct {
	sentences []string
	ids       map[string]bool // of each sentence, and of each row joined to its header
}

// Of lists what a changed file says.
func Of(doc *chunk.Document) *File {
	f := &File{ids: map[string]bool{}}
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
		if similarity := conflict.Similarity(claim.Quote(), text); similarity > best {
			best, sentence = similarity, text
		}
	}
	return prose.Unwrap(sentence)
}
