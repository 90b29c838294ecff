package tokenizer

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func read(t testing.TB, kind string) []byte {
	data, err := os.ReadFile("testdata/" + kind + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func load(t *testing.T, kind string) *Tokenizer {
	tok, err := Parse(read(t, kind))
	if err != nil {
		t.Fatal(err)
	}
	return tok
}

func (t *Tokenizer) spell(in Input) string {
	var words []string
	for _, id := range in.IDs {
		p := t.vocab.pieces[id]
		words = append(words, string(t.vocab.data[p.start:p.end]))
	}
	return strings.Join(words, " ")
}

func TestEncode(t *testing.T) {
	for _, c := range []struct{ kind, text, want string }{
		{"wordpiece", "", "[CLS] [SEP]"},
		{"wordpiece", "The\tWHALES,\"", `[CLS] the whale ##s , " [SEP]`},
		{"wordpiece", "Café cafe\u0301", "[CLS] cafe cafe [SEP]"},
		{"wordpiece", "the鲸白the", "[CLS] the 鲸 [UNK] the [SEP]"},
		{"wordpiece", "wh\u200ba\xffle\x00", "[CLS] whale [SEP]"},
		{"wordpiece", "whalex whalessssss", "[CLS] [UNK] [UNK] [SEP]"},
		{"wordpiece", "[SEP]", "[CLS] [ sep ] [SEP]"},
		{"wordpiece", strings.Repeat("whales ", 99), "[CLS] whale ##s whale ##s whale ##s [SEP]"},
		{"unigram", "  whale \n whales", "<s> ▁wha le ▁wha le s"},
		{"unigram", "白鲸鲸]", "<s> ▁ 白鲸 鲸 ]"},
		{"unigram", "xyz白", "<s> ▁ <unk> 白"},
		{"unigram", "<s>", "<s> ▁ <unk> s <unk>"},
		{"unigram", strings.Repeat("白", 1<<20), "<s> ▁ 白 白 白 白 白 白"},
	} {
		tok := load(t, c.kind)
		if got := tok.spell(tok.Encode(c.text, 8)); got != c.want {
			t.Errorf("%s %.30q: got %q, want %q", c.kind, c.text, got, c.want)
		}
	}
}

func TestEncodePairCutsTheLongerText(t *testing.T) {
	tok := load(t, "wordpiece")
	for _, c := range []struct {
		first, second int
		want          string
	}{
		{1, 1, "[CLS] the [SEP] cafe [SEP] [0 0 0 1 1]"},
		{1, 9, "[CLS] the [SEP] cafe cafe cafe cafe [SEP] [0 0 0 1 1 1 1 1]"},
		{9, 0, "[CLS] the the the the the [SEP] [SEP] [0 0 0 0 0 0 0 1]"},
		{9, 9, "[CLS] the the [SEP] cafe cafe cafe [SEP] [0 0 0 0 1 1 1 1]"},
	} {
		in := tok.EncodePair(strings.Repeat("the ", c.first), strings.Repeat("cafe ", c.second), 8)
		if got := fmt.Sprint(tok.spell(in), " ", in.Segments); got != c.want {
			t.Errorf("%d and %d words: got %q, want %q", c.first, c.second, got, c.want)
		}
	}
}

func TestKnown(t *testing.T) {
	for kind, want := range map[string]float64{"wordpiece": 0.5, "unigram": 0.7} {
		if got := load(t, kind).Known("whale 白鲸 xyz 42"); got != want {
			t.Errorf("%s: got %v, want %v", kind, got, want)
		}
	}
}

// Whatever a file holds, a tokenizer that accepts it keeps to its limit and its bounds.
func FuzzParse(f *testing.F) {
	f.Add(read(f, "wordpiece"), "The whales, 鲸")
	f.Add(read(f, "unigram"), "whale 白鲸\xff")
	f.Fuzz(func(t *testing.T, data []byte, text string) {
		for range (charMap{data, data}).normalise(text) {
			continue
		}
		tok, err := Parse([]byte(string(data)))
		if err != nil {
			return
		}
		ids, segments := tok.Bounds()
		for _, in := range []Input{tok.Encode(text, maxControls), tok.EncodePair(text, text, maxControls)} {
			for i, id := range in.IDs {
				if i >= maxControls || id < 0 || int(id) >= ids || int(in.Segments[i]) >= segments {
					t.Fatalf("%v is out of bounds", in)
				}
			}
		}
	})
}
