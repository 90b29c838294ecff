package walk

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/weights"
)

const (
	seedsPerIndex = 20
	// The shortlist that the sign bits choose for the vector search.
	shortlist = 1500

	// The reranker reads this many sentences, of the first so many seeds.
	rerankedSentences = 16
	rerankedSeeds     = 10
)

// candidate is a passage that may be picked.
type candidate struct {
	*provenance.Passage
	reading *Reading
	weights []float64 // BM25's, for each term
	whole   Cover
	own     [ownFeatures]float64
	// named are the places in the question of the name that it is the home of.
	named []int
	// echo is how well it matches the first hits' own terms.
	echo float64

	names [][]name // by sentence, once worked out
	links []*Link  // to it, from picked passages

	firstScore      float64
	isPicked        bool
	belief          float64
	depth, children int
	via             []string
}

// consider returns the candidate for a chunk, or nil if the chunk is out of reach.
func (s *search) consider(id uint32) *candidate {
	if known, ok := s.candidates[id]; ok {
		return known
	}
	p := s.c.Claims.Passage(id)
	if p == nil || !s.c.Allows(id) {
		return nil
	}
	d := &candidate{Passage: p, reading: &Reading{Question: s.question, passage: p}, weights: s.matches[id].Weights}
	s.describe(d)
	s.candidates[id], s.pool = d, append(s.pool, d)
	return d
}

// describe works out the features that do not depend on what has been picked.
func (s *search) describe(d *candidate) {
	q, r := s.question, d.reading
	title := r.Title()
	d.whole = r.Whole()
	d.own[keywords] = sum(d.weights) / s.bestScore
	d.own[coverage] = q.Share(d.whole)
	d.own[titleCoverage] = q.Share(title)
	for _, sentence := range r.sentences {
		d.own[bestSentence] = max(d.own[bestSentence], q.Share(sentence.Cover.With(title)))
	}
	d.own[phrases] = q.phrases(r.lists()...)
	if len(r.title) > 0 {
		asked := float64(len(q.placesOf(r.title))) / float64(len(r.title))
		d.own[titleAsked] = asked * asked
	}
	for _, name := range q.Names {
		if !slices.ContainsFunc(name, func(at int) bool { return !d.whole[at] }) {
			d.own[namesHeld] += 1 / float64(len(q.Names))
		}
	}
	d.own[minor] = weights.Bit(s.c.Claims.Chunk(d.ID).Minor)
	if s.vector != nil {
		d.own[meaning] = s.nearness(d.ID)
		r.Cosine = s.matches[d.ID].Cosine
	}
}

// nearness is 0 for the chunk nearest to the question and -1 for the last of
// the seeds, so that it means the same with any embedder.
func (s *search) nearness(id uint32) float64 {
	if s.vector == nil || s.cosineSpread == 0 {
		return 0
	}
	m := s.matches[id]
	if !m.Compared {
		return -1
	}
	return max((m.Cosine-s.bestCosine)/s.cosineSpread, -4)
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

// seed gathers the first candidates.
func (s *search) seed(ctx context.Context) error {
	const assignmentsTried = 50
	count := max(seedsPerIndex, s.K)
	if s.Mode == Wiki {
		count *= 3 // many will be on no page
	}
	queries := []retrieve.Query{{Terms: s.question.Terms, K: count}, {Vector: s.vector, K: count, Shortlist: shortlist}}
	var names []name
	var words []string
	var chunks []uint32
	if s.usesWiki() {
		names, words, chunks = knownNames(s.c, s.Question, true), identifiers(s.Question), slices.Clone(s.Seeds)
	}
	for _, word := range words {
		queries = append(queries, retrieve.Query{Terms: lex.Terms(word), K: assignmentsTried})
	}
	for _, n := range names {
		chunks = append(chunks, slices.Concat(s.homeChunks(n.key)...)...)
	}
	found, err := s.search(ctx, queries...)
	if err == nil {
		err = s.match(ctx, append(chunks, retrieve.Chunks(slices.Concat(found...))...))
	}
	if err != nil {
		return err
	}
	byWords, byMeaning := found[0], found[1]
	if s.bestScore = 1; len(byWords) > 0 {
		s.bestScore = byWords[0].Score
	}
	if len(byMeaning) > 0 {
		const leastSpread = 0.15
		s.bestCosine = byMeaning[0].Score
		s.cosineSpread = max(s.bestCosine-byMeaning[min(len(byMeaning), seedsPerIndex)-1].Score, leastSpread)
	}
	for _, hit := range retrieve.Fuse(byWords, byMeaning) {
		s.consider(hit.Chunk)
	}
	if !s.usesWiki() {
		return nil
	}
	s.markDeclared()
	for i, word := range words {
		s.seedAssigned(word, found[2+i])
	}
	s.seedNamed(names)
	for _, id := range s.Seeds {
		if d := s.consider(id); d != nil {
			d.own[saved] = 1
		}
	}
	return nil
}

// markDeclared makes a declaration among the seeds the home of its identifier, if the question has that.
func (s *search) markDeclared() {
	for _, d := range s.pool {
		if declared := d.Outline.Sections[d.Section].Title; d.own[minor] == 0 && d.Source.Format == chunk.SourceCode && spellsOut(s.Question, declared) {
			if before := s.c.Claims.Passage(d.ID - 1); before == nil || before.Source.ID != d.Source.ID || before.Section != d.Section {
				d.named, d.reading.Declares = s.question.placesOf(lex.Terms(declared)), true
			}
		}
	}
}

// seedNamed adds the homes of the names in the question.
func (s *search) seedNamed(names []name) {
	for _, name := range names {
		places := s.question.placesOf(lex.Terms(name.text))
		for _, d := range s.homes(name.key) {
			if len(places) > len(d.named) && (name.capital || len(places) > 1) {
				d.named = places
			}
		}
	}
}

// seedAssigned adds those of some hits that give a value to an identifier, as constants in a group have no section of their own.
func (s *search) seedAssigned(word string, hits []retrieve.Hit) {
	for _, hit := range hits {
		p := s.c.Claims.Passage(hit.Chunk)
		if p == nil || p.Source.Format != chunk.SourceCode || s.c.Claims.Chunk(p.ID).Minor {
			continue
		}
		assigns := func(c provenance.Claim) bool {
			name, _, found := strings.Cut(c.Quote(), "=")
			return found && c.Kind == chunk.Signature && !strings.Contains(name, "(") && slices.Contains(strings.Fields(strings.ReplaceAll(name, ":", " ")), word)
		}
		if slices.ContainsFunc(p.Claims(), assigns) {
			d := s.consider(p.ID)
			d.named, d.reading.Declares = s.question.placesOf(lex.Terms(word)), true
		}
	}
}

// rerank has the cross-encoder read the most promising sentences of the best seeds.
func (s *search) rerank(ctx context.Context, e retrieve.Engine) error {
	type place struct {
		d       *candidate
		i       int
		promise float64
	}
	var places []place
	for rank, d := range s.pool[:min(len(s.pool), rerankedSeeds)] {
		first, title := len(places), d.reading.Title()
		for i, sentence := range d.reading.sentences {
			places = append(places, place{d, i, s.question.Share(sentence.Cover.With(title)) + sentence.Phrases/2})
		}
		own := places[first:]
		slices.SortStableFunc(own, func(a, b place) int { return cmp.Compare(b.promise, a.promise) })
		for n := range own { // each seed's best sentence comes before the others of all but the first seeds
			own[n].promise -= 0.25*math.Log1p(float64(rank)) + 0.2*math.Log1p(float64(2*n))
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(b.promise, a.promise) })
	if places = places[:min(len(places), rerankedSentences)]; s.Source != 0 {
		places = places[:min(len(places), rerankedSentences/3)]
	}
	texts := make([]string, len(places))
	for i, p := range places {
		texts[i] = ForReranker(p.d.Claim(p.i))
	}
	logits, err := e.Rerank(ctx, s.Question, texts)
	if err != nil || len(logits) == 0 {
		return err
	}
	best := float64(slices.Max(logits))
	for i, p := range places {
		sentence := &p.d.reading.sentences[p.i]
		sentence.Logit, sentence.Scored = float64(logits[i]), true
		const span = 10 // logits further than this below the best are all alike
		p.d.own[reranked] = max(p.d.own[reranked], 1+(sentence.Logit-best)/span)
	}
	return nil
}

// ForReranker is a claim as the cross-encoder reads it: after its title, since
// a sentence often does not name its subject.
func ForReranker(claim provenance.Claim) string {
	return prose.Clip(claim.Passage.Context(), 100) + ": " + prose.Clip(prose.Unwrap(claim.Text()), 500)
}
