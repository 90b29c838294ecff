package answer

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/wiki/internal/catalog"
	"github.com/ibid-wiki/ibid/wiki/internal/walk"
)

// sentence is a sentence of a hit.
type sentence struct {
	catalog.Claim
	*walk.Sentence
	hit *walk.Hit
	kin walk.Cover
	// share is how much of the question it holds, with its title.
	share float64
	// supplies is 1 if it has the kind of thing that the question asks for.
	supplies float64
	// opposite says that it speaks of the reverse of what was asked.
	opposite bool
	score    float64
}

// read lists the sentences of the hits that may be quoted.
func read(hits []walk.Hit) (sentences []*sentence) {
	for rank := range hits {
		hit := &hits[rank]
		q, title, wanted := hit.Reading.Question, hit.Reading.Title(), wishOf(hit.Reading.Question.Text)
		for i, claim := range hit.Claims() {
			s := &sentence{Claim: claim, Sentence: &hit.Reading.Sentences()[i], hit: hit}
			s.kin, s.opposite = q.KinOf(s.Terms), opposes(s.Terms, q.Terms)
			if s.share = q.Share(s.Cover.With(title)); wanted.grantedBy(claim, q.Text) {
				s.supplies = 1
			}
			if !s.Hidden {
				sentences = append(sentences, s)
			}
		}
	}
	return sentences
}

// The features of a sentence. Shares are of the question, by rarity of term.
const (
	withTitle    = iota // share in it and its title
	beyondTitle         // share in it and not its title
	told                // share weighted by how few of the other sentences have each term
	rarest              // the most telling of its terms
	held                // plain share of the question's terms
	kin                 // share that it has only in another form
	phrases             // share held as adjacent words
	before              // share that the sentence before adds
	referredTo          // before again, if it opens with a pronoun
	passageShare        // share in its passage
	directness          // of its passage
	supplies            // it has the kind of thing asked for
	length              // logarithm of its terms
	place               // logarithm of its place in the passage
	logit               // the reranker's, below the best
	unread              // the reranker did not read it
	features
)

// weights, without the reranker and with it, come from a softmax regression on
// sentences that hold the answer, over a few hundred bench questions.
var weights = [2][features]float64{
	{2.2, 2.4, 1.2, 1.5, 1.8, 0.8, 0.3, 1.9, 1.9, -0.4, 0.5, 1.9, -0.45, -0.1, 0, 0},
	{0.2, 0.6, 0.8, 1.5, 0.7, 1.0, 0.9, 2.3, 2.5, -0.7, 0.55, 1.35, -0.3, 0.1, 0.38, -2.5},
}

// score scores the sentences and sorts them, best first.
func score(sentences []*sentence, withLogits bool) {
	if len(sentences) == 0 {
		return
	}
	telling, best, w := tellingTerms(sentences), bestLogit(sentences), &weights[0]
	if withLogits {
		w = &weights[1]
	}
	for _, s := range sentences {
		f := s.features(telling)
		if f[unread] = 1; s.Scored {
			f[logit], f[unread] = max(s.Logit-best, -12), 0
		}
		s.score = s.codeBonus()
		if s.opposite {
			s.score -= oppositePenalty
		}
		for i := range f {
			s.score += w[i] * f[i]
		}
	}
	slices.SortStableFunc(sentences, func(a, b *sentence) int { return cmp.Compare(b.score, a.score) })
}

// tellingTerms weighs the question's terms, to a sum of 1. One that most of
// these sentences have says little about which of them answers.
func tellingTerms(sentences []*sentence) []float64 {
	q := sentences[0].hit.Reading.Question
	telling, total := make([]float64, len(q.Terms)), 0.0
	for i := range telling {
		holders := 0
		for _, s := range sentences {
			if s.kin[i] {
				holders++
			}
		}
		telling[i] = math.Sqrt(q.Shares[i]) * math.Log(1+float64(len(sentences))/float64(1+holders))
		total += telling[i]
	}
	for i := range telling {
		telling[i] /= total
	}
	return telling
}

// bestLogit is the reranker's highest score, or minus infinity.
func bestLogit(sentences []*sentence) float64 {
	best := math.Inf(-1)
	for _, s := range sentences {
		if s.Scored {
			best = max(best, s.Logit)
		}
	}
	return best
}

var pronouns = strings.Fields("He She It They This These His Her Its Their However,")

func (s *sentence) features(telling []float64) (f [features]float64) {
	r := s.hit.Reading
	q, title := r.Question, r.Title()
	f[withTitle], f[beyondTitle], f[passageShare] = s.share, q.Share(s.Cover, title), q.Share(r.Whole())
	for i, has := range s.kin {
		if has {
			f[told] += telling[i]
			f[held] += 1 / float64(len(s.Cover))
			f[rarest] = max(f[rarest], telling[i]/slices.Max(telling))
		}
	}
	f[kin], f[phrases], f[supplies] = q.Share(s.kin, s.Cover), s.Phrases, s.supplies
	if s.Index > 0 {
		f[before] = q.Share(r.Sentences()[s.Index-1].Cover, s.Cover, title)
	}
	if first, _, _ := strings.Cut(s.Quote(), " "); slices.Contains(pronouns, first) {
		f[referredTo] = f[before]
	}
	f[directness] = max(s.hit.Directness, -10)
	f[length], f[place] = math.Log(float64(2+min(len(s.Terms), 40))), math.Log1p(float64(s.Index))
	return f
}

// codeBonus prefers what code says of itself to its statements, and the declaration of a name to its uses.
func (s *sentence) codeBonus() float64 {
	switch {
	case s.Kind == chunk.Verbatim && s.Source().Format == chunk.SourceCode:
		return -1.5
	case s.hit.Reading.Declares:
		return 4
	}
	return 0
}

// rerankRest has the reranker read the likeliest sentences that the search did not.
func rerankRest(ctx context.Context, engine walk.Engine, sentences []*sentence, chain []*walk.Hit) error {
	const fromAll, fromEachLink = 10, 3
	var fresh []*sentence
	var texts []string
	seen := map[*walk.Hit]int{}
	for rank, s := range sentences {
		seen[s.hit]++
		if !s.Scored && (rank < fromAll || slices.Contains(chain, s.hit) && seen[s.hit] <= fromEachLink) {
			fresh, texts = append(fresh, s), append(texts, walk.ForReranker(s.Claim))
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	logits, err := engine.Rerank(ctx, fresh[0].hit.Reading.Question.Text, texts)
	for i, value := range logits {
		fresh[i].Logit, fresh[i].Scored = float64(value), true
	}
	return err
}

// Matching returns the sources with a passage that holds most of what the best hit holds of the question.
func Matching(c *catalog.Catalog, index walk.Index, best walk.Hit) map[uint32]bool {
	const looked, most = 2000, 0.8
	q := best.Reading.Question
	enough := most * q.Share(best.Reading.Whole())
	sources := map[uint32]bool{}
	for _, hit := range index.Top(q.Terms, nil, looked) {
		share := 0.0
		for i, weight := range index.Weights(q.Terms, hit.Chunk) {
			if weight > 0 {
				share += q.Shares[i]
			}
		}
		if entry := c.Index.Entry(hit.Chunk); share >= enough && !entry.Minor {
			sources[entry.Source] = true
		}
	}
	return sources
}
