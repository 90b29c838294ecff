package tokenizer

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/maphash"
	"math/bits"
	"strconv"
)

var errVocabulary = errors.New("the vocabulary is damaged")

// vocabulary maps pieces to ids. It points into the bytes of tokenizer.json and
// reads a score only on demand: decoding 250,000 pieces with encoding/json into
// a map would take ten times as long as the rest of a query.
type vocabulary struct {
	data    []byte
	pieces  []piece
	slots   []int32 // open addressing: 1 + an index into pieces, or 0
	seed    maphash.Seed
	longest int // bytes in the longest piece
	size    int // 1 + the highest id
	wide    int // pieces that hold several characters outside ASCII
}

// piece is data[start:end], and the number that follows it in the file is at data[number:].
type piece struct{ start, end, number, id int32 }

// scanVocabulary reads the {"piece": id, ...} or [["piece", score], ...] that
// starts at data[at], and returns where it ends. It unescapes pieces in place.
func scanVocabulary(data []byte, at int) (v *vocabulary, end int, err error) {
	v = &vocabulary{data: data, seed: maphash.MakeSeed(), pieces: make([]piece, 0, (len(data)-at)/32)}
	for depth := 0; at < len(data); at++ {
		switch data[at] {
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth <= 0 {
				v.index()
				return v, at + 1, nil
			}
		case '"':
			if at, err = v.scanPiece(at, depth == 1); err != nil {
				return nil, 0, err
			}
		}
	}
	return nil, 0, errVocabulary
}

// scanPiece adds the string that opens at data[quote], and returns the last offset it has read.
func (v *vocabulary) scanPiece(quote int, numbered bool) (int, error) {
	data, at, escaped := v.data, quote+1, false
	for ; at < len(data) && data[at] != '"'; at++ {
		if data[at] == '\\' {
			escaped = true
			at++
		}
	}
	if at >= len(data) {
		return 0, errVocabulary
	}
	p := piece{start: int32(quote + 1), end: int32(at), number: int32(at + 1), id: int32(len(v.pieces))}
	if escaped {
		var text string
		if json.Unmarshal(data[quote:at+1], &text) != nil {
			return 0, errVocabulary
		}
		p.end = p.start + int32(copy(data[p.start:p.end], text))
	}
	if numbered {
		id, err := strconv.ParseUint(string(v.number(p)), 10, 30)
		if err != nil {
			return 0, errVocabulary
		}
		p.id = int32(id)
	} else if closing := bytes.IndexByte(data[at:], ']'); closing > 0 {
		at += closing - 1
	}
	v.pieces = append(v.pieces, p)
	return at, nil
}

func (v *vocabulary) number(p piece) []byte {
	rest, start := v.data[p.number:], 0
	for start < len(rest) && (rest[start] <= ' ' || rest[start] == ':' || rest[start] == ',') {
		start++
	}
	end := start
	for end < len(rest) && rest[end] > ' ' && rest[end] != ',' && rest[end] != ']' && rest[end] != '}' {
		end++
	}
	return rest[start:end]
}

// score is a Unigram piece's log probability; an unreadable one counts as 0.
func (v *vocabulary) score(p piece) float64 {
	score, _ := strconv.ParseFloat(string(v.number(p)), 64)
	return score
}

func (v *vocabulary) index() {
	v.slots = make([]int32, 2<<bits.Len(uint(len(v.pieces))))
	for i, p := range v.pieces {
		text := v.data[p.start:p.end]
		v.slots[v.slot(text)] = int32(i + 1)
		v.longest, v.size = max(v.longest, len(text)), max(v.size, int(p.id)+1)
		// No character takes five bytes, so these two belong to different ones.
		if n := len(text); n >= 5 && text[n-1] >= 0x80 && text[n-5] >= 0x80 {
			v.wide++
		}
	}
}

// slot returns where text is, or where it would go.
func (v *vocabulary) slot(text []byte) uint64 {
	mask := uint64(len(v.slots) - 1)
	at := maphash.Bytes(v.seed, text) & mask
	for ; v.slots[at] != 0; at = (at + 1) & mask {
		if p := v.pieces[v.slots[at]-1]; bytes.Equal(v.data[p.start:p.end], text) {
			break
		}
	}
	return at
}

func (v *vocabulary) find(text []byte) (piece, bool) {
	if i := v.slots[v.slot(text)]; i != 0 {
		return v.pieces[i-1], true
	}
	return piece{}, false
}
