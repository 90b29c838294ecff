package bench

import (
	"errors"
	"math"
	"os"
	"testing"

	"github.com/ibid-wiki/ibid/internal/bert"
	"github.com/ibid-wiki/ibid/wiki"
)

const defaultJudge, multilingualJudge = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"

// The statements are model-written and model-labelled. The limits are what the gate
// scores on them: tighten one when it improves, and do not loosen one to land a change.
func TestRealJudgeKeepsItsRates(t *testing.T) {
	for _, name := range []string{defaultJudge, multilingualJudge} {
		model, err := bert.Load(t.Context(), name, bert.Options{CachedOnly: os.Getenv("CI") != "true"})
		if errors.Is(err, bert.ErrNotCached) {
			t.Skipf("%s is not cached; CI=true downloads it", name)
		}
		if err != nil {
			t.Fatal(err)
		}
		_ = model.Close()
	}
	type limit struct{ leastTrue, mostFalse float64 }
	for file, limits := range map[string]map[string]limit{
		"testdata/judge.jsonl": {"en": {26, 0}, "zh": {5, 0}},
		"testdata/gate.jsonl":  {"all": {16, 0}},
	} {
		report, err := Run(t.Context(), Options{Options: wiki.Options{Embedder: "none", Judge: defaultJudge, CacheDir: t.TempDir()}, Dataset: file})
		if err != nil {
			t.Fatal(err)
		}
		claims := report.result.(*result).Claims
		for _, s := range claims.Slices {
			want, limited := limits[s.Name]
			passed, slipped := math.Round(s.TruePassed.Mean*float64(s.TruePassed.N)), math.Round(s.FalsePassed.Mean*float64(s.FalsePassed.N))
			if delete(limits, s.Name); limited && (passed < want.leastTrue || slipped > want.mostFalse) {
				t.Errorf("%s, %s: %v true and %v false statements pass, want at least %v and at most %v", file, s.Name, passed, slipped, want.leastTrue, want.mostFalse)
			}
		}
		if len(limits) > 0 {
			t.Errorf("%s has no statements of %v", file, limits)
		}
		for _, wrong := range claims.Wrong {
			if (wrong.Label == wiki.Supported) != (wrong.Verdict == wiki.Supported) {
				t.Logf("%s: %s: %s", wrong.Verdict, wrong.Text, wrong.Reason)
			}
		}
	}
}
