package provenance

import (
	"context"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/provenance/conflict"
)

// nearMatch is how alike a new sentence must be to pass for a rewording of an old one.
const nearMatch = 0.6

// Drift is what a source's file says when it has changed and has not been ingested again. The zero Drift is one that is gone or unreadable, and says nothing.
type Drift struct {
	sentences []string
	ids       map[string]bool // of each sentence, and of each row joined to its header
}

// DriftOf lists what a changed file says.
func DriftOf(doc *chunk.Document) *Drift {
	f := &Drift{ids: map[string]bool{}}
	for _, s := range doc.Sentences {
		text := doc.Text[s.Start:s.End]
		f.sentences = append(f.sentences, text)
		f.ids[ClaimID(doc.Text[s.Header.Start:s.Header.End]+" "+text)] = true
	}
	return f
}

// Keeps reports whether the file still has a claim as a whole sentence, or as a row under the same header.
func (f *Drift) Keeps(claim Claim) bool {
	return f.ids[ClaimID(claim.Header()+" "+claim.Quote())]
}

// Reworded returns the sentence that seems to have taken a lost claim's place, or "".
func (f *Drift) Reworded(claim Claim) (sentence string) {
	best := nearMatch
	for _, text := range f.sentences {
		if similarity := conflict.Similarity(claim.Quote(), text); similarity > best {
			best, sentence = similarity, text
		}
	}
	return prose.Unwrap(sentence)
}

// Freshness checks claims against their files, looking at each file once.
type Freshness struct {
	// Look returns what a source's file says now, or nil if it is as it was ingested, and what to tell the user, if anything.
	Look func(context.Context, *Source) (now *Drift, warning string)
	// Warn, if set, receives those warnings.
	Warn func(string)

	files map[string]*Drift // by path
}

// Lost returns what a claim's file says now if that no longer has the claim, and otherwise nil.
func (f *Freshness) Lost(ctx context.Context, claim Claim) *Drift {
	s := claim.Source()
	now, read := f.files[s.Path]
	if !read {
		var warning string
		if now, warning = f.Look(ctx, s); warning != "" && f.Warn != nil {
			f.Warn(warning)
		}
		if f.files == nil {
			f.files = map[string]*Drift{}
		}
		f.files[s.Path] = now
	}
	if now == nil || now.Keeps(claim) {
		return nil
	}
	return now
}
