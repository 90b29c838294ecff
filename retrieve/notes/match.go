package notes

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/ibid-wiki/ibid/chunk/prose"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
	"github.com/ibid-wiki/ibid/retrieve/walk"
)

const (
	// So many articles are read, and so many of their sentences reranked, for a question and for each of its clauses.
	articlesRead, articlesPerPart   = 3, 2
	sentencesRead, sentencesPerPart = 8, 6

	// A sentence's promise is its share of the question, plus this if it cites the best chunk, and less for a later one.
	nearBonus = 0.4
)

// Match is the written sentences that bear on a question, beside the quotes that the search chose.
type Match struct {
	Reader
	quotes []rated
	// whole is the question, and parts are its clauses if it has several.
	whole *ask
	parts []*ask
}

// ask is a question or one of its clauses.
type ask struct {
	text   string
	vector []float32
	shares map[string]float64 // of its terms, by rarity
	chunks []uint32           // that match it, best first
	found  []rated            // best first
}

// rated is a sentence and how it bears on an ask. promise chooses what the reranker reads, and score is on the scale of its logits.
type rated struct {
	*Sentence
	promise, score float64
}

// Match reads the articles that a question's words lead to, or that cite its best passages.
// It reads a fixed number, whatever the size of the wiki, and returns nil if there is none.
func (r Reader) Match(ctx context.Context, question string, hits []walk.Hit, chosen []provenance.Claim) (*Match, error) {
	m := &Match{Reader: r, whole: &ask{text: question}, parts: partsOf(question)}
	for _, hit := range hits {
		m.whole.chunks = append(m.whole.chunks, hit.ID)
	}
	if err := m.embedParts(ctx); err != nil {
		return nil, err
	}
	var sentences []*Sentence
	asks := append([]*ask{m.whole}, m.parts...)
	err := r.Engine.View(func(c *retrieve.Corpus, index retrieve.Index) error {
		var keys []string
		for _, a := range asks {
			if err := a.lookUp(ctx, c, index, a != m.whole); err != nil {
				return err
			}
			most := articlesRead
			if a != m.whole {
				most = articlesPerPart
			}
			keys = append(keys, a.articles(c, most)...)
		}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
			for _, note := range r.sections(c, key) {
				sentences = append(sentences, note.Sentences...)
			}
		}
		return nil
	})
	if err != nil || len(sentences) == 0 {
		return nil, err
	}
	for _, claim := range chosen {
		m.quotes = append(m.quotes, m.whole.rate(&Sentence{Claims: []provenance.Claim{claim}}))
	}
	if err := m.rank(ctx, m.whole, sentences, sentencesRead); err != nil {
		return nil, err
	}
	for _, part := range m.parts {
		if err := m.rank(ctx, part, sentences, sentencesPerPart); err != nil {
			return nil, err
		}
	}
	const quotesRead = 6
	return m, m.rerank(ctx, question, m.quotes[:min(len(m.quotes), quotesRead)])
}

// articles returns the keys of those that the ask's chunks and terms lead to most.
func (a *ask) articles(c *retrieve.Corpus, most int) []string {
	votes := map[string]float64{}
	for rank, chunk := range a.chunks {
		for _, key := range c.Articles.Citing(chunk) {
			votes[key] += 1 / float64(2+rank)
		}
	}
	for rank, key := range c.Articles.Matching(slices.Sorted(maps.Keys(a.shares))) {
		votes[key] += 1 / float64(2+rank)
	}
	keys := slices.SortedFunc(maps.Keys(votes), func(a, b string) int { return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(a, b)) })
	return keys[:min(len(keys), most)]
}

// lookUp weighs the ask's terms and, if search is set, finds its chunks.
func (a *ask) lookUp(ctx context.Context, c *retrieve.Corpus, index retrieve.Index, search bool) error {
	const chunks, shortlist = 5, 200
	texts := slices.Compact(slices.Sorted(slices.Values(lex.Terms(a.text))))
	terms, err := index.Terms(ctx, texts)
	total := 0.0
	for _, term := range terms {
		total += term.Rarity
	}
	a.shares = map[string]float64{}
	for _, term := range terms {
		a.shares[term.Text] = term.Rarity / total
	}
	if err != nil || !search {
		return err
	}
	lists, err := index.Search(ctx, c.Filter, retrieve.Query{Terms: texts, K: chunks}, retrieve.Query{Vector: a.vector, K: chunks, Shortlist: shortlist})
	a.chunks = retrieve.Chunks(retrieve.Fuse(lists...))
	return err
}

// share is the part of the ask that some terms have.
func (a *ask) share(terms lex.WordSet) (share float64) {
	for _, term := range slices.Sorted(maps.Keys(a.shares)) { // in order, so that equal sums are equal
		if terms[term] {
			share += a.shares[term]
		}
	}
	return share
}

// reading is a sentence as the reranker reads it: after its headings, as a source's is.
func (s *Sentence) reading() string {
	if s.Text == "" {
		return walk.ForReranker(s.Claims[0])
	}
	return prose.Clip(s.note.Title, 100) + ": " + prose.Clip(s.Text, 500)
}

func (a *ask) rate(s *Sentence) rated {
	if s.terms == nil {
		text := s.reading()
		if s.note != nil {
			text += " " + s.note.Title
		}
		s.terms = lex.Set(lex.Terms(text)...)
	}
	near := 0.0
	for _, claim := range s.Claims {
		if rank := slices.Index(a.chunks, claim.Passage.ID); rank >= 0 {
			near = max(near, nearBonus/float64(1+rank))
		}
	}
	share := a.share(s.terms)
	return rated{s, share + near, 20 * (share - 0.75)} // the score stays only if there is no reranker
}

// rank fills an ask with the most promising sentences, less those whose evidence has left its file.
func (m *Match) rank(ctx context.Context, a *ask, sentences []*Sentence, most int) error {
	for _, s := range sentences {
		a.found = append(a.found, a.rate(s))
	}
	slices.SortStableFunc(a.found, func(a, b rated) int { return cmp.Compare(b.promise, a.promise) })
	a.found = slices.DeleteFunc(a.found[:min(len(a.found), most)], func(r rated) bool { return m.stale(r.Sentence) })
	err := m.rerank(ctx, a.text, a.found)
	slices.SortStableFunc(a.found, func(a, b rated) int { return cmp.Compare(b.score, a.score) })
	return err
}

func (m *Match) rerank(ctx context.Context, question string, read []rated) error {
	if m.Engine.Rerank == nil || len(read) == 0 {
		return nil
	}
	texts := make([]string, len(read))
	for i, s := range read {
		texts[i] = s.reading()
	}
	logits, err := m.Engine.Rerank(ctx, question, texts)
	for i, logit := range logits {
		read[i].score = float64(logit)
	}
	return err
}
