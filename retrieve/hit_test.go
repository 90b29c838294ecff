package retrieve

import (
	"slices"
	"testing"
)

func TestFusePrefersAgreement(t *testing.T) {
	got := Chunks(Fuse([]Hit{{1, 9}, {2, 8}}, []Hit{{3, 0.9}, {2, 0.8}}, nil))
	if !slices.Equal(got, []uint32{2, 1, 3}) {
		t.Errorf("got %v", got)
	}
}
