package retrieve

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/disk/disktest"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// indexOf indexes each text as a chunk of its own source.
func indexOf(t testing.TB, texts []string) ledger.File {
	file := ledger.File{Root: disktest.Root(t, t.TempDir()), Name: "ledger"}
	if err := file.Create(); err != nil {
		t.Fatal(err)
	}
	change(t, file, func(x *Index) {
		batch := Batch{First: x.Next()}
		for i, text := range texts {
			batch.Add(Entry{Source: uint32(i + 1), Minor: strings.HasPrefix(text, "test")}, NewBag("", text))
		}
		x.Write(&batch)
	})
	return file
}

func change(t testing.TB, file ledger.File, do func(*Index)) {
	t.Helper()
	err := file.Update(func(tx *ledger.Tx) error {
		x := Open(tx)
		do(x)
		x.Save()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func chunksOf(hits []Hit) (chunks []uint32) {
	for _, hit := range hits {
		chunks = append(chunks, hit.Chunk)
	}
	return chunks
}

func TestKeywordRanking(t *testing.T) {
	file := indexOf(t, []string{"test harpoon whale", "old harpoon whale", "whale ship sea", "whale whale sea", "ship"})
	top := func(x *Index, query string) []uint32 { return chunksOf(x.Top(lex.Terms(query), nil, 3)) }
	change(t, file, func(x *Index) {
		if got := top(x, "the whales' harpoons"); !slices.Equal(got, []uint32{2, 1, 4}) {
			t.Errorf("rare terms, then the minor chunk, then frequency: got %v", got)
		}
		if got := x.Every(lex.Terms("sea whale")); !slices.Equal(got, []uint32{3, 4}) {
			t.Errorf("chunks with every term: got %v", got)
		}
		for typed, want := range map[string]string{"harpon": "harpoon", "hrapoon": "harpoon", "harpooon": "harpoon", "whole": "whale", "whale": "", "see": "", "carpoon": ""} {
			got := ""
			for _, term := range x.Alike(typed) {
				got += term.Text
			}
			if got != want {
				t.Errorf("Alike(%q) = %q, want %q", typed, got, want)
			}
		}
		x.Remove(2)
	})
	change(t, file, func(x *Index) {
		x.Restrict(func(source uint32) bool { return source != 4 })
		if got := top(x, "harpoon whale"); !slices.Equal(got, []uint32{1, 3}) {
			t.Errorf("without the removed and the excluded chunk: got %v", got)
		}
	})
}

func TestTopEqualsSortingEveryScore(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	texts := make([]string, 400)
	for i := range texts {
		for range 1 + random.IntN(20) {
			texts[i] += fmt.Sprintf(" w%d", int(random.ExpFloat64()*8))
		}
	}
	change(t, indexOf(t, texts), func(x *Index) {
		terms := []string{"w1", "w9", "w20"}
		all := x.Top(terms, nil, len(texts))
		for k := 1; k < 40; k += 3 {
			if got := x.Top(terms, nil, k); !slices.Equal(got, all[:k]) {
				t.Fatalf("top %d is %v, want %v", k, got, all[:k])
			}
		}
		total := 0.0
		for _, weight := range x.Weights(terms, all[0].Chunk) {
			total += weight
		}
		if math.Abs(total-all[0].Score) > 1e-4 {
			t.Errorf("weights sum to %v, but the score is %v", total, all[0].Score)
		}
	})
}

func TestFusePrefersAgreement(t *testing.T) {
	got := chunksOf(Fuse([]Hit{{1, 9}, {2, 8}}, []Hit{{3, 0.9}, {2, 0.8}}, nil))
	if !slices.Equal(got, []uint32{2, 1, 3}) {
		t.Errorf("got %v", got)
	}
}
