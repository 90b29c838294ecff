// Package tokenizer turns text into a model's token ids, as described by a Hugging Face tokenizer.json
// of the WordPiece or Unigram kind. It does no I/O and imports nothing from ibid.
//
// Text stays text: a literal "[SEP]" is spelled out, and never becomes the control token.
package tokenizer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"unicode"
)

// A splitter yields each token's id and the normalised text it stands for,
// which is valid until the next token. It reads no further than it is asked to.
type splitter interface {
	split(text string) iter.Seq2[int32, []byte]
}

// Tokenizer is safe for concurrent use.
type Tokenizer struct {
	splitter
	vocab        *vocabulary
	unknown      int32
	single, pair template
}

// Input is a sequence as the model takes it: a token id and a segment number for each position.
type Input struct{ IDs, Segments []int32 }

// description is tokenizer.json without its vocabulary.
type description struct {
	Normalizer    step          `json:"normalizer"`
	PreTokenizer  step          `json:"pre_tokenizer"`
	PostProcessor postProcessor `json:"post_processor"`
	Model         struct {
		Type         string `json:"type"`
		UnknownToken string `json:"unk_token"`
		UnknownID    *int32 `json:"unk_id"`
		Prefix       string `json:"continuing_subword_prefix"`
		MaxWord      int    `json:"max_input_chars_per_word"`
	} `json:"model"`
}

// step is a normaliser or a pre-tokeniser, or a sequence of them.
type step struct {
	Type          string `json:"type"`
	Normalizers   []step `json:"normalizers"`
	PreTokenizers []step `json:"pretokenizers"`
	Lowercase     bool   `json:"lowercase"`
	StripAccents  *bool  `json:"strip_accents"`
	SplitChinese  bool   `json:"handle_chinese_chars"`
	CharMap       []byte `json:"precompiled_charsmap"`
	Pattern       struct {
		Regex string `json:"Regex"`
	} `json:"pattern"`
}

// Parse reads a tokenizer.json, ignoring its padding and truncation. It keeps and alters data.
func Parse(data []byte) (*Tokenizer, error) {
	start, err := seek(data, "model", "vocab")
	if err != nil || len(data) > math.MaxInt32 {
		return nil, errors.New("no vocabulary found")
	}
	vocab, end, err := scanVocabulary(data, start)
	if err != nil {
		return nil, err
	}
	var d description
	if err := json.Unmarshal(slices.Concat(data[:start], []byte(":null"), data[end:]), &d); err != nil {
		return nil, err
	}
	t := &Tokenizer{vocab: vocab}
	switch {
	case d.Model.UnknownID != nil:
		t.splitter, t.unknown, err = newUnigram(&d, vocab)
	case d.Model.Type == "WordPiece", d.Model.Type == "" && d.Model.MaxWord > 0:
		t.splitter, t.unknown, err = newWordPiece(&d, vocab)
	default:
		err = fmt.Errorf("%w: a %q tokenizer; only WordPiece and Unigram can be run", errors.ErrUnsupported, d.Model.Type)
	}
	if err != nil {
		return nil, err
	}
	if t.single, t.pair, err = d.PostProcessor.templates(); err != nil {
		return nil, err
	}
	return t, nil
}

// seek returns the offset just after the last of a path of object keys.
func seek(data []byte, path ...string) (int, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	for _, want := range path {
		if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
			return 0, errVocabulary
		}
		for {
			key, err := decoder.Token()
			if err != nil {
				return 0, err
			}
			if key == want {
				break
			}
			if err := decoder.Decode(new(json.RawMessage)); err != nil {
				return 0, err
			}
		}
	}
	return int(decoder.InputOffset()), nil
}

// Encode returns text between its control tokens, cut to limit tokens in all.
func (t *Tokenizer) Encode(text string, limit int) Input {
	return t.single.fill(t.ids(text, limit-t.single.controls()), nil)
}

// EncodePair joins two texts in at most limit tokens, cutting the longer one first.
func (t *Tokenizer) EncodePair(first, second string, limit int) Input {
	room := max(0, limit-t.pair.controls())
	a, b := t.ids(first, limit), t.ids(second, limit)
	short, long := &a, &b
	if len(a) > len(b) {
		short, long = long, short
	}
	if len(a)+len(b) > room {
		*short = (*short)[:min(len(*short), room/2)]
		*long = (*long)[:room-len(*short)]
	}
	return t.pair.fill(a, b)
}

func (t *Tokenizer) ids(text string, limit int) []int32 {
	var ids []int32
	for id := range t.split(text) {
		if len(ids) >= limit {
			break
		}
		ids = append(ids, id)
	}
	return ids
}

// Bounds returns how many token ids and how many segments a model needs for this tokenizer's inputs.
func (t *Tokenizer) Bounds() (ids, segments int) {
	ids = t.vocab.size
	for _, part := range slices.Concat(t.single, t.pair) {
		ids, segments = max(ids, int(part.id)+1), max(segments, int(part.segment)+1)
	}
	return ids, segments
}

// Multilingual reports whether a twentieth of the vocabulary, or more, is
// words and parts of words in scripts other than Latin.
func (t *Tokenizer) Multilingual() bool { return t.vocab.wide*20 >= len(t.vocab.pieces) }

// Known returns the share of text's letters that the vocabulary covers, or 1 if
// there are none. English vocabularies list stray letters of other scripts but
// no words in them, so there only Latin letters count.
func (t *Tokenizer) Known(text string) float64 {
	var known, letters float64
	anyScript := t.Multilingual()
	for id, token := range t.split(text) {
		for _, r := range string(token) {
			if !unicode.IsLetter(r) {
				continue
			}
			letters++
			if id != t.unknown && (anyScript || unicode.Is(unicode.Latin, r)) {
				known++
			}
		}
	}
	if letters == 0 {
		return 1
	}
	return known / letters
}
