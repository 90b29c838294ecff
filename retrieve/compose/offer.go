package compose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/llm"
	"github.com/ibid-wiki/ibid/provenance"
)

const contextShown = 160 // characters of a title and its headings

// Material is what a model may be shown. Its fields, and the items of each, are in the order of their right to a place.
type Material struct {
	Chosen []provenance.Claim
	Notes  []Note
	Others []provenance.Claim
}

// Note is text that was written earlier: a section of an article, or a saved answer. It is never evidence.
// Of a sentence with no Text, only the claims are shown.
type Note struct {
	Title     string
	Sentences []Sentence
}

// Offer is the material that fits. Its claims are numbered from 1.
type Offer struct {
	Claims []provenance.Claim
	notes  []Note
}

// fitting is an offer that is being filled.
type fitting struct {
	Offer
	left   int
	seen   map[provenance.Ref]bool
	places map[uint32]int
}

// Fit offers what fits in so many tokens, each claim once. Those of one passage are shown together, in order.
// A note's sentence comes with all its claims or not at all, and notes take at most half of the room.
func (m Material) Fit(tokens int) Offer {
	f := fitting{left: tokens, seen: map[provenance.Ref]bool{}, places: map[uint32]int{}}
	for _, claim := range m.Chosen {
		f.add(0, claim)
	}
	reserved := f.left / 2
	f.left -= reserved
	for _, note := range m.Notes {
		kept := Note{Title: note.Title}
		for _, s := range note.Sentences {
			text := noteLine(s, slices.Repeat([]int{999}, len(s.Claims)))
			if kept.Sentences == nil {
				text += noteLabel(note)
			}
			if s.Text == "" {
				f.add(0, s.Claims...)
			} else if f.add(llm.EstimateTokens(text), s.Claims...) {
				kept.Sentences = append(kept.Sentences, s)
			}
		}
		if kept.Sentences != nil {
			f.notes = append(f.notes, kept)
		}
	}
	f.left += reserved
	for _, claim := range m.Others {
		f.add(0, claim)
	}
	slices.SortFunc(f.Claims, func(a, b provenance.Claim) int {
		if a.Passage.ID == b.Passage.ID {
			return a.Index - b.Index
		}
		return f.places[a.Passage.ID] - f.places[b.Passage.ID]
	})
	return f.Offer
}

// add takes in some claims if they all fit, with a further cost.
func (f *fitting) add(cost int, claims ...provenance.Claim) bool {
	claims = slices.DeleteFunc(Union(claims), func(claim provenance.Claim) bool { return f.seen[claim.Ref()] })
	for i, claim := range claims {
		cost += llm.EstimateTokens(line(9999, claim))
		if _, shown := f.places[claim.Passage.ID]; !shown && (i == 0 || claims[i-1].Passage.ID != claim.Passage.ID) {
			cost += llm.EstimateTokens(label(claim))
		}
	}
	if cost > f.left {
		return false
	}
	for _, claim := range claims {
		if _, shown := f.places[claim.Passage.ID]; !shown {
			f.places[claim.Passage.ID] = len(f.places)
		}
		f.seen[claim.Ref()] = true
	}
	f.Claims, f.left = append(f.Claims, claims...), f.left-cost
	return true
}

func label(claim provenance.Claim) string {
	text := prose.Clip(prose.Unwrap(claim.Passage.Context()), contextShown)
	if date := claim.Source().Date; date != "" {
		text += " (" + date + ")"
	}
	return "\nFrom " + text + ":\n"
}

// line keeps a sentence to one line, so that no source can pose as another number.
func line(number int, claim provenance.Claim) string {
	return fmt.Sprintf("[%d] %s\n", number, prose.Unwrap(claim.Text()))
}

func noteLabel(note Note) string {
	return "\nNotes on " + prose.Clip(prose.Unwrap(note.Title), contextShown) + ":\n"
}

func noteLine(s Sentence, numbers []int) string {
	return fmt.Sprintf("* %s %s\n", prose.Unwrap(s.Text), strings.ReplaceAll(fmt.Sprint(numbers), " ", ", "))
}

// String is the offer as the model reads it.
func (o Offer) String() string {
	var b strings.Builder
	numbers := map[provenance.Ref]int{}
	for i, claim := range o.Claims {
		if numbers[claim.Ref()] = i + 1; i == 0 || o.Claims[i-1].Passage.ID != claim.Passage.ID {
			b.WriteString(label(claim))
		}
		b.WriteString(line(i+1, claim))
	}
	for _, note := range o.notes {
		b.WriteString(noteLabel(note))
		for _, s := range note.Sentences {
			var cites []int
			for _, claim := range s.Claims {
				cites = append(cites, numbers[claim.Ref()])
			}
			b.WriteString(noteLine(s, cites))
		}
	}
	return b.String()
}
