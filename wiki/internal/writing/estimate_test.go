package writing

import (
	"fmt"
	"testing"
)

func TestASampleScalesBackToTheWhole(t *testing.T) {
	for _, pages := range []int{0, 3999, 4000, 50_000, 200_000} {
		in, estimate := sampleOf(pages), 0
		for i := range pages {
			if in.has(fmt.Sprintf("source:raw/docs/%d.md", i)) {
				estimate += int(in)
			}
		}
		if in == everything != (pages < 4000) || estimate < pages*95/100 || estimate > pages*105/100 {
			t.Errorf("one in %d of %d pages gives %d", in, pages, estimate)
		}
	}
}
