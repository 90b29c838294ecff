package walk

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
)

// Question is a question's terms and what each is worth.
type Question struct {
	Text string
	// Terms are distinct. Shares sum to 1, and the rarer a term the larger its share.
	Terms  []string
	Shares []float64
	// Absent marks the terms that no chunk holds.
	Absent []bool
	// Names are its capitalised names, each as places in Terms.
	Names [][]int
	// Respelled maps a term that was taken for a typing slip to the one in its place.
	Respelled map[string]string

	dated  bool // it has a date, which a source's own may answer to
	places map[string]int
	pairs  map[[2]int]bool // terms that stand next to each other
}

func newQuestion(ctx context.Context, r reader, text string, forgiving bool) (q *Question, err error) {
	if forgiving {
		if text, err = respace(ctx, r, text); err != nil {
			return nil, err
		}
	}
	typed := lex.Terms(text)
	q = &Question{Text: text, places: map[string]int{}, pairs: map[[2]int]bool{}}
	terms, err := r.lookUp(ctx, typed)
	if err == nil && forgiving {
		q.Respelled, err = respellAll(ctx, r, text, terms)
	}
	meant := make([]string, len(typed))
	for i, term := range typed {
		meant[i] = cmp.Or(q.Respelled[term], term)
	}
	if err == nil && len(q.Respelled) > 0 {
		terms, err = r.lookUp(ctx, meant)
	}
	if err != nil {
		return nil, err
	}
	q.dated = namesMonth(text) || slices.ContainsFunc(provenance.Figures(text), func(f provenance.Figure) bool { return f.Kind == provenance.Date })
	total := 0.0
	for _, term := range terms {
		total += term.Rarity
	}
	for i, term := range terms {
		q.Terms, q.Shares, q.Absent = append(q.Terms, term.Text), append(q.Shares, term.Rarity/total), append(q.Absent, term.Chunks == 0)
		q.places[term.Text] = i
	}
	for i, term := range typed {
		q.places[term] = q.places[meant[i]]
	}
	sequence := q.placesOf(typed)
	for i := 1; i < len(sequence); i++ {
		q.pairs[[2]int{sequence[i-1], sequence[i]}] = true
	}
	for _, name := range subject.Names(text) {
		spelled := text[name.Start:name.End]
		places := q.placesOf(lex.Terms(spelled))
		// Any word has a capital at the start of a question, so there the sources decide.
		opens := len(places) == 1 && len(prose.Words(text[:name.Start])) == 0
		if len(places) > 0 && !(opens && 2*len(r.c.Names.Mentions(r.c.Names.Canonical(subject.Key(spelled)))) < terms[places[0]].Chunks) {
			q.Names = append(q.Names, places)
		}
	}
	return q, nil
}

var months = lex.Set(lex.Months)

// namesMonth reports whether a question has a month's name, other than the "May" that opens it.
func namesMonth(text string) bool {
	return slices.ContainsFunc(prose.Words(text), func(word chunk.Span) bool {
		name := text[word.Start:word.End]
		return months.Has(name) && (!strings.EqualFold(name, "May") || name == "May" && word.Start > 0)
	})
}

// placesOf returns the places of those terms that the question has.
func (q *Question) placesOf(terms []string) (places []int) {
	for _, term := range terms {
		if at, ok := q.places[term]; ok {
			places = append(places, at)
		}
	}
	return places
}

// Cover says which of a question's terms some text has.
type Cover []bool

// CoverOf returns the cover of lists of terms.
func (q *Question) CoverOf(lists ...[]string) Cover {
	cover := make(Cover, len(q.Terms))
	for _, terms := range lists {
		for _, term := range terms {
			if at, ok := q.places[term]; ok {
				cover[at] = true
			}
		}
	}
	return cover
}

// sameWord reports whether two stems are probably forms of one word that the
// stemmer keeps apart: "pay" and "payment", "colony" and "colonist".
func sameWord(a, b string) bool {
	const sameStart, shortest = 5, 3
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(a) < shortest || a[0] < 'a' || a[0] > 'z' {
		return false
	}
	if len(a) >= sameStart {
		return a[:sameStart] == b[:sameStart]
	}
	ending, found := strings.CutPrefix(b, a)
	return found && slices.Contains([]string{"ment", "er", "r", "or", "al", "ion"}, ending)
}

// LooseCoverOf is CoverOf, but also counts other forms of the question's words.
func (q *Question) LooseCoverOf(terms []string) Cover {
	cover := q.CoverOf(terms)
	for i, wanted := range q.Terms {
		cover[i] = cover[i] || slices.ContainsFunc(terms, func(term string) bool { return sameWord(term, wanted) })
	}
	return cover
}

// Share is the part of the question, from 0 to 1, that cover has and none of less does.
func (q *Question) Share(cover Cover, less ...Cover) (share float64) {
	for i, has := range cover {
		if has && !slices.ContainsFunc(less, func(other Cover) bool { return other[i] }) {
			share += q.Shares[i]
		}
	}
	return share
}

// With returns the terms that either cover has.
func (c Cover) With(other Cover) Cover {
	both := slices.Clone(c)
	for i, has := range other {
		both[i] = both[i] || has
	}
	return both
}

// phrases is the share of the question's adjacent terms that are adjacent in one of the lists.
func (q *Question) phrases(lists ...[]string) float64 {
	seen := map[[2]int]bool{}
	share := 0.0
	for _, terms := range lists {
		before := -1
		for _, term := range terms {
			at, ok := q.places[term]
			if !ok {
				at = -1
			}
			if pair := [2]int{before, at}; ok && q.pairs[pair] && !seen[pair] {
				seen[pair], share = true, share+(q.Shares[before]+q.Shares[at])/2
			}
			before = at
		}
	}
	return share
}

// Reading is how one passage bears on a question.
type Reading struct {
	Question *Question
	// Cosine is that of their vectors, or 0 without them.
	Cosine float64
	// Declares says that the passage opens the declaration of an identifier in the question.
	Declares bool

	passage   *provenance.Passage
	title     []string // the terms of the title and headings
	sentences []Sentence
}

// Sentence is how one of a passage's sentences bears on a question.
type Sentence struct {
	Terms []string
	Cover Cover
	// Phrases is the share of the question's word pairs that it has.
	Phrases float64
	// Logit is the reranker's score, if Scored.
	Logit  float64
	Scored bool
	// Hidden marks a sentence that no page shows, in the mode that keeps to pages.
	Hidden bool
}

// Sentences returns the passage's sentences, in order.
func (r *Reading) Sentences() []Sentence {
	if r.sentences == nil {
		r.title, r.sentences = lex.Terms(r.passage.Context()), make([]Sentence, len(r.passage.Pointers))
		if r.Question.dated {
			r.title = append(r.title, lex.Terms(r.passage.Dated())...)
		}
		for i, claim := range r.passage.Claims() {
			terms := lex.Terms(claim.Header() + " " + withoutKeyword(claim))
			r.sentences[i] = Sentence{Terms: terms, Cover: r.Question.CoverOf(terms), Phrases: r.Question.phrases(terms)}
		}
	}
	return r.sentences
}

// defaultKeyword matches the "default" of an export, of a switch and of a method in Java.
var defaultKeyword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)\bexport default\b|^\s*(public )?default( +[\w<]|:\s*$| *->)`)
})

// withoutKeyword returns a claim's quote without the keyword "default", which is not what a question means by the word.
func withoutKeyword(claim provenance.Claim) string {
	quote := claim.Quote()
	if claim.Source().Format != chunk.SourceCode || claim.Kind == chunk.Comment || !strings.Contains(quote, "default") {
		return quote
	}
	return defaultKeyword().ReplaceAllStringFunc(quote, func(found string) string { return strings.Replace(found, "default", "", 1) })
}

// Title returns the cover of the passage's title and headings.
func (r *Reading) Title() Cover {
	r.Sentences()
	return r.Question.CoverOf(r.title)
}

// Whole returns the cover of the passage with its title.
func (r *Reading) Whole() Cover {
	cover := r.Title()
	for _, sentence := range r.sentences {
		cover = cover.With(sentence.Cover)
	}
	return cover
}

// HoldsName reports whether the passage has most of one of the question's
// names, with its words close together: "world" and "cup" do not make a World Cup.
func (r *Reading) HoldsName() bool {
	const most, between = 0.75, 2
	q, whole := r.Question, r.Whole()
	holds := func(name []int, cover Cover) bool {
		var held, all float64
		for _, at := range name {
			if all += q.Shares[at]; cover[at] {
				held += q.Shares[at]
			}
		}
		return held >= most*all
	}
	for _, name := range q.Names {
		if !holds(name, whole) {
			continue
		}
		for _, terms := range r.lists() {
			for i, term := range terms {
				if at, asked := q.places[term]; asked && slices.Contains(name, at) && holds(name, q.CoverOf(terms[i:min(i+len(name)+between, len(terms))])) {
					return true
				}
			}
		}
	}
	return false
}

// lists returns the terms of the title, then those of each sentence.
func (r *Reading) lists() [][]string {
	sentences := r.Sentences()
	lists := [][]string{r.title}
	for _, sentence := range sentences {
		lists = append(lists, sentence.Terms)
	}
	return lists
}
