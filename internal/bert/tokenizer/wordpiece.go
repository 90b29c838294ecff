package tokenizer

import (
	"errors"
	"fmt"
	"iter"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// wordPiece is BERT's tokenizer: split at spaces and punctuation, then take the
// longest known piece of each word, again and again.
type wordPiece struct {
	vocab   *vocabulary
	unknown int32
	prefix  string // marks a piece that continues a word
	maxWord int    // a word with more characters is unknown

	lowercase, stripAccents, splitChinese bool
}

func newWordPiece(d *description, vocab *vocabulary) (splitter, int32, error) {
	n := d.Normalizer
	if n.Type != "BertNormalizer" || d.PreTokenizer.Type != "BertPreTokenizer" {
		return nil, 0, fmt.Errorf("%w: WordPiece after %q and %q", errors.ErrUnsupported, n.Type, d.PreTokenizer.Type)
	}
	unknown, ok := vocab.find([]byte(d.Model.UnknownToken))
	if !ok {
		return nil, 0, errVocabulary
	}
	w := &wordPiece{
		vocab: vocab, unknown: unknown.id, prefix: d.Model.Prefix, maxWord: d.Model.MaxWord,
		lowercase: n.Lowercase, stripAccents: n.Lowercase, splitChinese: n.SplitChinese,
	}
	if n.StripAccents != nil {
		w.stripAccents = *n.StripAccents
	}
	return w, unknown.id, nil
}

func (w *wordPiece) split(text string) iter.Seq2[int32, []byte] {
	return func(yield func(int32, []byte) bool) {
		var word []byte
		flush := func() bool {
			more := w.splitWord(word, yield)
			word = word[:0]
			return more
		}
		for r := range w.normalise(text) {
			space := unicode.IsSpace(r)
			alone := isPunctuation(r) || w.splitChinese && unicode.Is(chinese, r)
			if (space || alone) && !flush() {
				return
			}
			if !space {
				word = utf8.AppendRune(word, r)
			}
			if alone && !flush() {
				return
			}
		}
		flush()
	}
}

// normalise drops control characters, and accents and case if the model does.
func (w *wordPiece) normalise(text string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		var parts []byte
		for at, r := range text {
			if isDropped(r) {
				continue
			}
			if char := text[at : at+utf8.RuneLen(r)]; w.stripAccents && r >= utf8.RuneSelf {
				parts = norm.NFD.AppendString(parts[:0], char)
			} else {
				parts = append(parts[:0], char...)
			}
			for _, part := range string(parts) {
				if w.stripAccents && part >= utf8.RuneSelf && unicode.Is(unicode.Mn, part) {
					continue
				}
				if w.lowercase {
					part = unicode.ToLower(part)
				}
				if !yield(part) {
					return
				}
			}
		}
	}
}

// splitWord yields a word's pieces, or one unknown token if any part of it has no piece.
func (w *wordPiece) splitWord(word []byte, yield func(int32, []byte) bool) bool {
	if utf8.RuneCount(word) > w.maxWord {
		return yield(w.unknown, word)
	}
	type match struct {
		id         int32
		start, end int
	}
	matches, key := make([]match, 0, 16), make([]byte, 0, 64)
	for start := 0; start < len(word); {
		end := min(len(word), start+w.vocab.longest)
		key = key[:0]
		if start > 0 {
			key = append(key, w.prefix...)
		}
		key = append(key, word[start:end]...)
		for ; end > start; end, key = end-1, key[:len(key)-1] {
			if p, ok := w.vocab.find(key); ok {
				matches = append(matches, match{p.id, start, end})
				break
			}
		}
		if end == start {
			return yield(w.unknown, word)
		}
		start = end
	}
	for _, m := range matches {
		if !yield(m.id, word[m.start:m.end]) {
			return false
		}
	}
	return true
}

func isDropped(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// chinese holds the blocks of ideographs that BERT takes one at a time.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4dbf, Stride: 1}, {Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, {Lo: 0xf900, Hi: 0xfaff, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1}, {Lo: 0x2a700, Hi: 0x2b81f, Stride: 1},
		{Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1}, {Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}
