package memo

import (
	"context"
	"os"
	"testing"

	"github.com/ibid-wiki/ibid/internal/disk"
)

func TestEachPairIsReadOnceUnlessItsRecordIsDamaged(t *testing.T) {
	root, err := disk.Open(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	run := func(wantRead int, texts ...string) {
		t.Helper()
		read := 0
		file := &File{Root: root, Name: "scores/model", Width: 2, Model: func(_ context.Context, pairs [][2]string) (results [][]float32, _ error) {
			for _, pair := range pairs {
				read, results = read+1, append(results, []float32{1, float32(len(pair[1]))})
			}
			return results, nil
		}}
		var pairs [][2]string
		for _, text := range texts {
			pairs = append(pairs, [2]string{"q", text})
		}
		results, err := file.Get(t.Context(), pairs)
		for i, text := range texts {
			if err != nil || results[i][1] != float32(len(text)) {
				t.Fatalf("%v gave %v, %v", texts, results, err)
			}
		}
		if read != wantRead {
			t.Errorf("%v: the model read %d pairs, want %d", texts, read, wantRead)
		}
	}
	run(2, "a", "bb")
	run(1, "ccc", "bb", "a")

	data, _ := root.Read("scores/model")
	data[15] ^= 1 // in the first record's numbers
	if err := os.WriteFile(root.Path("scores/model"), data[:len(data)-3], 0o644); err != nil {
		t.Fatal(err)
	}
	run(2, "a", "bb", "ccc")
	run(0, "a", "bb", "ccc")
}
