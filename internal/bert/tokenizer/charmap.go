package tokenizer

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// charMap is SentencePiece's compiled table of replacements, mostly NFKC. It is
// stored as the trie's size in bytes, a double-array trie of little-endian
// 32-bit nodes, and the replacements, each ended by a zero byte.
// The zero value replaces nothing.
type charMap struct{ trie, replacements []byte }

func parseCharMap(data []byte) (charMap, error) {
	if len(data) < 4 || uint64(binary.LittleEndian.Uint32(data)) > uint64(len(data)-4) {
		return charMap{}, errors.New("the character map is damaged")
	}
	end := 4 + binary.LittleEndian.Uint32(data)
	return charMap{data[4:end], data[end:]}, nil
}

// normalise yields text with its replacements made. Like Hugging Face's
// tokenizers, it looks up a short grapheme whole, and otherwise each character.
func (m charMap) normalise(text string) iter.Seq[string] {
	const longGrapheme = 6
	return func(yield func(string) bool) {
		for clusters := graphemes.FromString(text); clusters.Next(); {
			cluster := clusters.Value()
			if normal, ok := m.replace(cluster); len(cluster) == 1 || ok && len(cluster) < longGrapheme {
				if !yield(normal) {
					return
				}
				continue
			}
			for _, r := range cluster {
				if normal, _ := m.replace(string(r)); !yield(normal) {
					return
				}
			}
		}
	}
}

// replace returns the replacement for the shortest prefix of s that has one, or else s.
func (m charMap) replace(s string) (string, bool) {
	const leaf, hasValue, farChildren = 1 << 31, 1 << 8, 1 << 9
	children := func(node uint32) uint32 { return node >> 10 << (node & farChildren >> 6) }
	at := children(m.node(0))
	for i := range len(s) {
		at ^= uint32(s[i])
		node := m.node(at)
		if s[i] == 0 || node&(leaf|0xff) != uint32(s[i]) {
			break
		}
		at ^= children(node)
		if node&hasValue != 0 {
			start := min(int(m.node(at)&^leaf), len(m.replacements))
			replacement, _, _ := bytes.Cut(m.replacements[start:], []byte{0})
			return string(replacement), true
		}
	}
	return s, false
}

func (m charMap) node(at uint32) uint32 {
	if at >= uint32(len(m.trie)/4) {
		return 0
	}
	return binary.LittleEndian.Uint32(m.trie[4*at:])
}
