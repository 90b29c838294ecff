package tokenizer

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"
)

const (
	// wordMark opens every word in a SentencePiece vocabulary.
	wordMark = '▁'
	// unknownScore is below that of any piece.
	unknownScore = -100
	// maxWordBytes bounds the work on text without spaces. It is far more than a model reads.
	maxWordBytes = 1 << 15
)

// unigram is SentencePiece's tokenizer: each word is cut into its most probable sequence of pieces.
type unigram struct {
	vocab   *vocabulary
	unknown int32
	chars   charMap
}

func newUnigram(d *description, vocab *vocabulary) (splitter, int32, error) {
	u := &unigram{vocab: vocab, unknown: *d.Model.UnknownID}
	if u.unknown < 0 || int(u.unknown) >= vocab.size {
		return nil, 0, errVocabulary
	}
	for _, s := range slices.Concat([]step{d.Normalizer, d.PreTokenizer}, d.Normalizer.Normalizers, d.PreTokenizer.PreTokenizers) {
		switch {
		case s.Type == "Precompiled":
			var err error
			if u.chars, err = parseCharMap(s.CharMap); err != nil {
				return nil, 0, err
			}
		case slices.Contains([]string{"", "Sequence", "WhitespaceSplit", "Metaspace", "Strip"}, s.Type),
			s.Type == "Replace" && s.Pattern.Regex == " {2,}":
			// Splitting at white space does the work of these.
		default:
			return nil, 0, fmt.Errorf("%w: Unigram after %q", errors.ErrUnsupported, s.Type)
		}
	}
	return u, u.unknown, nil
}

func (u *unigram) split(text string) iter.Seq2[int32, []byte] {
	return func(yield func(int32, []byte) bool) {
		var word []byte
		for normal := range u.chars.normalise(text) {
			for _, r := range normal {
				space := unicode.IsSpace(r)
				if len(word) > 0 && (space || r == wordMark || len(word) >= maxWordBytes) {
					if !u.splitWord(word, yield) {
						return
					}
					word = word[:0]
				}
				if space {
					continue
				}
				if len(word) == 0 && r != wordMark {
					word = utf8.AppendRune(word, wordMark)
				}
				word = utf8.AppendRune(word, r)
			}
		}
		u.splitWord(word, yield)
	}
}

// cut is the last piece of the best way to reach an offset in a word.
type cut struct {
	score      float64
	start, end int
	id         int32
}

func (u *unigram) splitWord(word []byte, yield func(int32, []byte) bool) bool {
	best := u.bestCuts(word)
	var path []cut
	for end := len(word); end > 0; end = best[end].start {
		if last := len(path) - 1; last >= 0 && path[last].id == u.unknown && best[end].id == u.unknown {
			path[last].start = best[end].start // a run of unknown characters is one token
		} else {
			path = append(path, best[end])
		}
	}
	for _, c := range slices.Backward(path) {
		if !yield(c.id, word[c.start:c.end]) {
			return false
		}
	}
	return true
}

// bestCuts runs the Viterbi algorithm over a word.
func (u *unigram) bestCuts(word []byte) []cut {
	best := make([]cut, len(word)+1)
	offer := func(start, end int, id int32, score float64) {
		if score += best[start].score; best[end].end == 0 || score > best[end].score {
			best[end] = cut{score, start, end, id}
		}
	}
	for start, size := 0, 0; start < len(word); start += size {
		_, size = utf8.DecodeRune(word[start:])
		offer(start, start+size, u.unknown, unknownScore)
		for end := start + size; end <= min(len(word), start+u.vocab.longest); end++ {
			if end < len(word) && !utf8.RuneStart(word[end]) {
				continue
			}
			if p, ok := u.vocab.find(word[start:end]); ok {
				// Control tokens are the ones that score 0.
				if score := u.vocab.score(p); score < 0 {
					offer(start, end, p.id, score)
				}
			}
		}
	}
	return best
}
