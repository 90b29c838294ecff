package postings

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ibid-wiki/ibid/internal/disk/disktest"
	"github.com/ibid-wiki/ibid/internal/ledger"
)

func TestIndexMatchesAMapThroughWritesRemovalsAndMerges(t *testing.T) {
	file := ledger.File{Root: disktest.Root(t, t.TempDir()), Name: "ledger"}
	if err := file.Create(); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	model, dead := map[string][]Posting{"absent": nil}, map[uint32]bool{}
	live := func(chunk uint32) bool { return !dead[chunk] }
	var chunk uint32
	for round := range 40 {
		var batch Batch
		for range 1 + random.IntN(30) {
			chunk++
			for _, n := range random.Perm(300)[:10] {
				term, value := fmt.Sprint(strings.Repeat("w", n%7), n), uint32(random.IntN(3)*random.IntN(200))
				batch.Add(term, chunk, value)
				model[term] = append(model[term], Posting{chunk, value})
			}
		}
		dead[1+random.Uint32N(chunk)] = true
		err := file.Update(func(tx *ledger.Tx) error {
			x := Open(tx, "words", live)
			x.Write(&batch)
			switch round {
			case 20:
				x.Settle(false)
			case 39:
				x.Settle(true)
			}
			if len(x.segments) > 2*fanIn {
				t.Errorf("round %d: %d segments", round, len(x.segments))
			}
			for term, all := range model {
				if got, want := x.Lookup(term), x.keepLive(slices.Clone(all)); !slices.Equal(got, want) {
					return fmt.Errorf("round %d, %q: got %v, want %v", round, term, got, want)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
