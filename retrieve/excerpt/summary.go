package excerpt

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/chunk/subject"
	"github.com/ibid-wiki/ibid/internal/text/fold"
	"github.com/ibid-wiki/ibid/internal/text/lex"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
)

// Sample is the passages that stand for a stretch of a source, with how often
// they use each word and name.
type Sample struct {
	Passages []*provenance.Passage
	words    [wordBuckets]uint8
	titled   [wordBuckets]bool // the words of its title
	// subjects counts the sentences about each subject, and chosen those already in the summary.
	subjects, chosen map[int]int
}

const wordBuckets = 1 << 13

// Lengths in bytes.
const (
	headingRoom   = 120
	ShortSentence = 50
)

// newSample reads up to most of the chunks first to last-1, evenly spaced. It
// passes over contents, indexes and licences if there is anything else.
func newSample(c *retrieve.Corpus, first, last uint32, title string, most int) *Sample {
	s := &Sample{subjects: map[int]int{}, chosen: map[int]int{}}
	total := int(last - first)
	taken := min(total, most)
	for _, minor := range []bool{false, true} {
		for i := range taken {
			if id := first + uint32(i*total/taken); c.Claims.Chunk(id).Minor == minor && c.Claims.Passage(id) != nil {
				s.Passages = append(s.Passages, c.Claims.Passage(id))
			}
		}
		if len(s.Passages) > 0 {
			break
		}
	}
	eachWord(title, 4, func(bucket uint32) { s.titled[bucket] = true })
	for _, p := range s.Passages {
		eachWord(p.Text, longWord, func(bucket uint32) { s.words[bucket] = min(s.words[bucket], 200) + 1 })
		for i := range p.Pointers {
			for _, about := range p.Pointers[i].About {
				s.subjects[about.Subject]++
			}
		}
	}
	return s
}

// longWord is the length from which a word is likely to carry meaning, in any language with spaces.
const longWord = 6

// eachWord calls visit with a hash of the first six letters of each word that
// has at least shortest, and of each pair of CJK characters.
func eachWord(text string, shortest int, visit func(bucket uint32)) {
	var previous rune // the CJK character that ends at previousEnd
	previousEnd := -1
	for start, end := range lex.Words(text) {
		if first, _ := utf8.DecodeRuneInString(text[start:end]); fold.IsCJK(first) {
			if start == previousEnd {
				visit(uint32(previous*31+first) * 16777619 >> 8 % wordBuckets)
			}
			previous, previousEnd = first, end
		} else if end-start >= shortest && first > '9' {
			hash, length := uint32(0), 0
			for _, r := range text[start:end] {
				if length++; length <= longWord {
					hash = (hash ^ uint32(r|0x20)) * 16777619
				}
			}
			if length >= shortest {
				visit(hash >> 8 % wordBuckets)
			}
		}
	}
}

// score says how well a sentence stands for the sample: it is narration or
// statement of a fair length, about its main subjects, in its recurring words.
func (s *Sample) score(claim provenance.Claim) float64 {
	text := claim.Quote()
	score := 0.0
	switch size := len(text); {
	case claim.Kind != chunk.Prose && claim.Kind != chunk.Comment, IsHeading(claim):
		return -100
	case size < ShortSentence:
		score -= 50
	case size < 80:
		score -= 15
	case size > 400:
		score -= float64(size-400) / 10
	}
	if isSpeech(claim) {
		score -= 22
	}
	if last, _ := utf8.DecodeLastRuneInString(text); last != '.' && last != '。' {
		score -= 20
	}
	if RefersBack(claim) {
		score -= 20
	}
	if claim.Index == 0 || claim.Passage.Pointers[claim.Index-1].Paragraph != claim.Paragraph {
		score += 8
	}
	if p := claim.Passage; claim.Index == 0 && p.Start-p.Outline.Sections[p.Section].Start < headingRoom {
		score += 14 // a section's first sentence tends to set its scene
	}
	best := 0.0
	const roll = 5 // so many names make a list
	score -= 4 * float64(max(0, len(claim.About)-roll+1))
	for _, about := range claim.About {
		if about.Name.End > about.Name.Start {
			worth := float64(about.Rank)/8 + 3*math.Log2(float64(s.subjects[about.Subject])) - 5*float64(s.chosen[about.Subject])
			best = max(best, worth+8*float64(count(subject.Role(about.Role) >= subject.Topic)))
		}
	}
	recurring, titled, words := 0, 0, 0
	eachWord(text, 4, func(bucket uint32) {
		words++
		recurring += min(max(int(s.words[bucket])-1, 0), 4)
		titled += count(s.titled[bucket])
	})
	if words*16 < len(text) { // mostly formulas or numbers
		score -= 25
	}
	return score + best + 4*float64(recurring)/math.Sqrt(float64(words+4)) + 10*float64(min(titled, 3))
}

// Main returns the best sentence of each of n equal stretches, best first.
func (s *Sample) Main(n int) []provenance.Claim {
	type scored struct {
		provenance.Claim
		score float64
	}
	total, at := 0, 0
	for _, p := range s.Passages {
		total += len(p.Pointers)
	}
	best := make([]scored, min(n, total))
	for _, p := range s.Passages {
		for i := 0; i < len(p.Pointers) && len(best) > 0; i++ {
			leader := &best[at*len(best)/total]
			if score := s.score(p.Claim(i)); leader.Passage == nil || score > leader.score {
				*leader = scored{p.Claim(i), score}
			}
			if at++; at == total || leader != &best[at*len(best)/total] {
				for _, about := range leader.About {
					s.chosen[about.Subject]++
				}
			}
		}
	}
	slices.SortStableFunc(best, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	claims := make([]provenance.Claim, len(best))
	for i := range best {
		claims[i] = best[i].Claim
	}
	return claims
}

// SampleOf samples a part widely enough to choose n sentences from it.
func SampleOf(c *retrieve.Corpus, part *provenance.Part, n int) *Sample {
	first, last := c.Claims.ChunksIn(part.Source, part.Span)
	return newSample(c, first, last, part.Title, 16*n-8)
}

// Summary returns up to n sentences that stand for a part of a source, best first.
func Summary(c *retrieve.Corpus, part *provenance.Part, n int) []provenance.Claim {
	return SampleOf(c, part, n).Main(n)
}
