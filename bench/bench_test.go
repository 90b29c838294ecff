package bench

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ibid-wiki/ibid/bench/internal/conflicts"
	"github.com/ibid-wiki/ibid/bench/internal/dataset"
	"github.com/ibid-wiki/ibid/bench/internal/qa"
	"github.com/ibid-wiki/ibid/wiki"
)

// offline completes options so that they use no vectors, no environment and a cache of the test's own.
func offline(t *testing.T, options Options) Options {
	options.Embedder, options.CacheDir, options.Seed = "none", t.TempDir(), 1
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	return options
}

func mustRun(t *testing.T, options Options) *result {
	t.Helper()
	report, err := Run(t.Context(), offline(t, options))
	if err != nil {
		t.Fatal(err)
	}
	return report.result.(*result)
}

// floors are the least that hybrid may score without vectors, in percent.
type floors map[qa.Measure]float64

func (f floors) check(t *testing.T, r *result) {
	t.Helper()
	for measure, floor := range f {
		got := r.Arm(wiki.ModeHybrid).Measures[measure]
		if t.Logf("%s: %s", measure, got); 100*got.Mean < floor {
			t.Errorf("%s fell to %s, below its floor of %v", measure, got.Percent(), floor)
		}
	}
}

func TestBuiltinSetStaysAboveItsFloors(t *testing.T) {
	r := mustRun(t, Options{})
	floors{qa.Recall2: 72, qa.Recall5: 80, qa.Answer: 55, qa.Answered: 75}.check(t, r)
	for _, arm := range r.Arms {
		if got := arm.Measures[qa.Citations]; got.Mean != 1 {
			t.Errorf("%s: citations exact: %s", arm.Name, got)
		}
	}
}

// publicSlice returns a sample of a public set's questions, with their
// evidence and some other documents. It skips the test when the set is absent.
func publicSlice(t *testing.T, name string, questions, others int) *dataset.Set {
	dir := filepath.Join("..", "..", "shared", "data", name)
	if _, err := os.Stat(dir); err != nil || testing.Short() {
		t.Skip("the data set is absent, or tests are to be short")
	}
	set, err := dataset.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	set.Questions = dataset.Sample(set.Questions, questions, 1)
	kept := map[string]bool{}
	for _, q := range set.Questions {
		for _, doc := range q.Needed() {
			kept[doc] = true
		}
	}
	for _, doc := range dataset.Sample(set.Docs, others, 1) {
		kept[doc.ID] = true
	}
	set.Docs = slices.DeleteFunc(set.Docs, func(doc dataset.Doc) bool { return !kept[doc.ID] })
	return set
}

func TestSlicesOfPublicSetsStayAboveTheirFloors(t *testing.T) {
	for name, least := range map[string]floors{
		"2wiki":    {qa.Recall5: 92},
		"hotpotqa": {qa.Recall5: 92},
		"musique":  {qa.Recall5: 78},
		"squad2":   {qa.Passage5: 80, qa.Answer: 75},
		"cmrc2018": {qa.Recall5: 92, qa.Answer: 82},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			set, options := publicSlice(t, name, 60, 200), offline(t, Options{})
			if err := options.complete(); err != nil {
				t.Fatal(err)
			}
			corpus, err := options.lab().Build(t.Context(), set.Docs)
			if err != nil {
				t.Fatal(err)
			}
			defer corpus.Close()
			plan := qa.Plan{Arms: []wiki.Mode{wiki.ModeHybrid}, Jobs: options.Jobs, Progress: options.Progress}
			trials, err := plan.Run(t.Context(), corpus, set.Questions)
			if err != nil {
				t.Fatal(err)
			}
			least.check(t, &result{Summary: qa.Summarise(set.Questions, trials)})
		})
	}
}

func TestPlantedConflictsAreFoundInTheBuiltinSet(t *testing.T) {
	report, err := Conflicts(t.Context(), offline(t, Options{Limit: 30}))
	if err != nil {
		t.Fatal(err)
	}
	if r := report.result.(*conflicts.Result); r.Found.N != 30 || r.Found.Mean < 0.5 || len(r.Untouched) > 2 {
		t.Errorf("found %s of %d; on the untouched corpus: %+v", r.Found, r.Found.N, r.Untouched)
	}
}
