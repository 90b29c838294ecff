package retrieve

import (
	"math"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/postings"
	"github.com/ibid-wiki/ibid/internal/text/fold"
)

// BM25's saturation and length normalisation, and what a minor chunk's score is worth.
const (
	k1         = 0.9
	lengthBias = 0.5
	minorShare = 0.6
)

// Term is a term of a query.
type Term struct {
	Text string
	// Chunks counts the chunks that hold it, and Rarity is its inverse document frequency.
	Chunks int
	Rarity float64

	postings []postings.Posting
	weights  []float32 // of the postings, once a search has needed them
}

// Look returns the distinct ones of some terms, in order. They are as Terms returns them.
func (x *Index) Look(terms []string) (found []Term) {
	seen := make(map[string]bool, len(terms))
	for _, text := range terms {
		if !seen[text] {
			seen[text], found = true, append(found, *x.term(text))
		}
	}
	return found
}

func (x *Index) term(text string) *Term {
	if known := x.looked[text]; known != nil {
		return known
	}
	list := x.words.Lookup(text)
	term := &Term{Text: text, Chunks: len(list), Rarity: x.Rarity(len(list)), postings: list}
	if r, size := utf8.DecodeRuneInString(text); size == len(text) && fold.IsCJK(r) {
		term.Rarity /= 2 // a character also counts in the pairs around it
	}
	x.looked[text] = term
	return term
}

// Rarity is the inverse document frequency of something that so many chunks hold.
func (x *Index) Rarity(chunks int) float64 {
	return math.Log(1 + (float64(max(x.chunks-chunks, 0))+0.5)/(float64(chunks)+0.5))
}

func (x *Index) weight(term *Term, p postings.Posting) float64 {
	length, minor := x.lengthOf(p.Chunk)
	count, relativeLength := float64(p.Value), float64(length)*float64(x.chunks)/float64(max(x.terms, 1))
	weight := term.Rarity * count * (k1 + 1) / (count + k1*(1-lengthBias+lengthBias*relativeLength))
	if minor {
		return weight * minorShare
	}
	return weight
}

// weighed returns the weights of all of a term's postings. A walk searches for the same terms several times.
func (x *Index) weighed(term *Term) []float32 {
	if term.weights == nil {
		term.weights = make([]float32, len(term.postings))
		for i, p := range term.postings {
			term.weights[i] = float32(x.weight(term, p))
		}
	}
	return term.weights
}

// Weights returns what each of the terms adds to a chunk's score.
func (x *Index) Weights(terms []string, chunk uint32) []float64 {
	weights := make([]float64, len(terms))
	for i, text := range terms {
		term := x.term(text)
		if p, held := term.in(chunk); held {
			weights[i] = x.weight(term, p)
		}
	}
	return weights
}

func (t *Term) in(chunk uint32) (postings.Posting, bool) {
	at := sort.Search(len(t.postings), func(i int) bool { return t.postings[i].Chunk >= chunk })
	if at == len(t.postings) || t.postings[at].Chunk != chunk {
		return postings.Posting{}, false
	}
	return t.postings[at], true
}

// Top returns the k best chunks by BM25. emphasis, if not nil, scales each distinct term.
func (x *Index) Top(terms []string, emphasis []float64, k int) []Hit {
	scores := make([]float32, x.last+1)
	for i, term := range x.Look(terms) {
		scale := 1.0
		if emphasis != nil {
			scale = emphasis[i]
		}
		for at, weight := range x.weighed(x.term(term.Text)) {
			scores[term.postings[at].Chunk] += float32(scale) * weight
		}
	}
	best := leaders{k: k}
	for chunk, score := range scores {
		if float64(score) > best.floor && x.Allows(uint32(chunk)) {
			best.add(Hit{uint32(chunk), float64(score)})
		}
	}
	return best.sorted()
}

// Every returns the chunks that hold all of the terms, in order.
func (x *Index) Every(terms []string) (chunks []uint32) {
	if len(terms) == 0 {
		return nil
	}
	rarest := x.Look(terms)
	slices.SortFunc(rarest, func(a, b Term) int { return a.Chunks - b.Chunks })
	for _, p := range rarest[0].postings {
		held := true
		for i := 1; held && i < len(rarest); i++ {
			_, held = rarest[i].in(p.Chunk)
		}
		if held && x.Allows(p.Chunk) {
			chunks = append(chunks, p.Chunk)
		}
	}
	return chunks
}
