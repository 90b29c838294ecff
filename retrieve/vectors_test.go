package retrieve

import (
	"math"
	"slices"
	"testing"

	"github.com/ibid-wiki/ibid/internal/disk/disktest"
)

func TestAVectorFileForgetsWhatIsErased(t *testing.T) {
	v := VectorFile{Root: disktest.Root(t, t.TempDir()), Name: "model"}
	wantLacking := func(after string, err error, want ...uint64) {
		t.Helper()
		if got, other := v.Lacks([]uint64{1, 3, 5, 7, 7}); err != nil || other != nil || !slices.Equal(got, want) {
			t.Fatalf("after %s it lacks %v, want %v (%v, %v)", after, got, want, err, other)
		}
	}
	wantLacking("nothing", nil, 1, 3, 5, 7)
	wantLacking("Append", v.Append([]uint64{1, 3, 5}, [][]float32{{1, 0}, {float32(math.NaN()), 0}, {0, 1}}), 7)
	if n, err := v.Garbled(); n != 1 || err != nil {
		t.Errorf("%d are garbled, %v", n, err)
	}
	wantLacking("EraseGarbled", v.EraseGarbled(), 3, 7)
	wantLacking("KeepOnly", v.KeepOnly(map[uint64]bool{5: true}), 1, 3, 7)
}
