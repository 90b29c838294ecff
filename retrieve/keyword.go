package retrieve

import (
	"math"
	"slices"
	"sort"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/internal/fold"
	"github.com/ibid-wiki/ibid/internal/postings"
	"github.com/ibid-wiki/ibid/retrieve/internal/analyze"
)

// BM25's saturation and length normalisation, and what a minor chunk's score is worth.
const (
	k1         = 0.9
	lengthBias = 0.5
	minorShare = 0.6
)

// Terms returns the terms of a text, in order, without those that only frame a question.
func Terms(text string) []string {
	var terms, stops []string
	analyze.Each(text, func(term string) {
		if analyze.IsStop(term) {
			stops = append(stops, term)
		} else {
			terms = append(terms, term)
		}
	})
	if len(terms) == 0 {
		return stops
	}
	return terms
}

// Term is a term of a query.
type Term struct {
	Text string
	// Chunks counts the chunks that hold it, and Rarity is its inverse document frequency.
	Chunks int
	Rarity float64

	postings []postings.Posting
}

// Match is a keyword query, valid within its index's transaction.
type Match struct {
	// Terms are distinct, in the order of the query.
	Terms []Term
	index *Index
}

// Match looks up terms, as Terms returns them.
func (x *Index) Match(terms []string) *Match {
	m := &Match{index: x}
	if x.looked == nil {
		x.looked = map[string][]postings.Posting{}
	}
	seen := map[string]bool{}
	for _, text := range terms {
		if seen[text] {
			continue
		}
		seen[text] = true
		list, known := x.looked[text]
		if !known {
			list = x.words.Lookup(text)
			x.looked[text] = list
		}
		term := Term{Text: text, Chunks: len(list), Rarity: x.Rarity(len(list)), postings: list}
		if r, size := utf8.DecodeRuneInString(text); size == len(text) && fold.IsCJK(r) {
			term.Rarity /= 2 // a character also counts in the pairs around it
		}
		m.Terms = append(m.Terms, term)
	}
	return m
}

// Rarity is the inverse document frequency of something that so many chunks hold.
func (x *Index) Rarity(chunks int) float64 {
	return math.Log(1 + (float64(max(x.chunks-chunks, 0))+0.5)/(float64(chunks)+0.5))
}

func (m *Match) weight(term *Term, p postings.Posting) float64 {
	e, count := m.index.Entry(p.Chunk), float64(p.Value)
	relativeLength := float64(e.length) * float64(m.index.chunks) / float64(max(m.index.terms, 1))
	weight := term.Rarity * count * (k1 + 1) / (count + k1*(1-lengthBias+lengthBias*relativeLength))
	if e.Minor {
		return weight * minorShare
	}
	return weight
}

// Weights returns what each of the terms adds to a chunk's score.
func (m *Match) Weights(chunk uint32) []float64 {
	weights := make([]float64, len(m.Terms))
	for i := range m.Terms {
		if p, held := m.Terms[i].in(chunk); held {
			weights[i] = m.weight(&m.Terms[i], p)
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

// Top returns the k best chunks by BM25. emphasis, if not nil, scales each term.
func (m *Match) Top(k int, emphasis []float64) []Hit {
	scores := make([]float32, m.index.last+1)
	for i := range m.Terms {
		scale := 1.0
		if emphasis != nil {
			scale = emphasis[i]
		}
		for _, p := range m.Terms[i].postings {
			scores[p.Chunk] += float32(scale * m.weight(&m.Terms[i], p))
		}
	}
	best := leaders{k: k}
	for chunk, score := range scores {
		if float64(score) > best.floor && m.index.Allows(uint32(chunk)) {
			best.add(Hit{uint32(chunk), float64(score)})
		}
	}
	return best.sorted()
}

// Every returns the chunks that hold all of the terms, in order.
func (m *Match) Every() (chunks []uint32) {
	if len(m.Terms) == 0 {
		return nil
	}
	terms := slices.SortedFunc(slices.Values(m.Terms), func(a, b Term) int { return a.Chunks - b.Chunks })
	for _, p := range terms[0].postings {
		held := true
		for i := 1; held && i < len(terms); i++ {
			_, held = terms[i].in(p.Chunk)
		}
		if held && m.index.Allows(p.Chunk) {
			chunks = append(chunks, p.Chunk)
		}
	}
	return chunks
}
