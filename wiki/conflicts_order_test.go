package wiki

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// repetitiveNotes are a few hundred notes on few wordings, with crowds on both sides of each limit
// of the search, and leases from one template of which some have a corrected copy.
func repetitiveNotes(random *rand.Rand) map[string]string {
	files := map[string]string{}
	firms := []string{"Alder Packaging", "Birch Freight", "Cedar Mills", "Dunmore Foods"}
	for i := range 240 {
		firm := firms[random.IntN(1+random.IntN(len(firms)))]
		sentences := []string{
			fmt.Sprintf("%s invoices are due net %d.", firm, 30+15*(random.IntN(12)/10)),
			fmt.Sprintf("%s employs %d people at the mill.", firm, 100+random.IntN(400)),
			fmt.Sprintf("According to the broker, %s leases %d trucks for local deliveries.", firm, 10+random.IntN(9)),
			fmt.Sprintf("%s leases %d trucks for local deliveries.", firm, 10+random.IntN(3)),
			fmt.Sprintf("%s carried %d loads in %d.", firm, 300+random.IntN(3), 2020+random.IntN(2)),
			firm + []string{" is", " is not"}[random.IntN(2)] + " liable for port delays.",
		}
		random.Shuffle(len(sentences), func(i, k int) { sentences[i], sentences[k] = sentences[k], sentences[i] })
		date := []string{"", "2024", "2025-03-01", fmt.Sprintf("2025-06-%02d", 1+i%28)}[random.IntN(4)]
		files[fmt.Sprintf("raw/notes/%03d.md", i)] = reviewNote(date, strings.Join(sentences[:1+random.IntN(3)], " "))
	}
	for i := range 20 {
		files[fmt.Sprintf("raw/leases/%d.txt", i)] = templateLease(i, 900+10*i)
		if random.IntN(5) == 0 {
			files[fmt.Sprintf("raw/post/%d.txt", i)] = templateLease(i, 905+10*i)
		}
	}
	return files
}

func templateLease(tenant, rent int) string {
	name := fmt.Sprintf("%c%cnton", 'B'+tenant%20, "aeiou"[tenant/20])
	return fmt.Sprintf("Lease\n\nThis Lease is made between Harbour Estates Ltd (the Landlord) and %s Ltd (the Tenant).\n\n"+
		"The Tenant shall pay rent of £%d per month. The Landlord shall insure the building. Late payments bear interest at %d%% a year. "+
		"No pets may be kept. The keys are returned on the last day.\n", name, rent, 3+tenant%4)
}

// conflictsIn writes out every conflict and timeline with its id, state and places.
func conflictsIn(t *testing.T, w *Workspace) (lines []string) {
	t.Helper()
	reviewSummary(t, w)
	for _, item := range reviewList(t, w, true) {
		line := fmt.Sprint(item.ID, " ", item.Kind, " ", item.Open, " ", item.Message)
		for _, side := range item.Sides {
			for _, cited := range append(side.Also, side.Citation) {
				line += fmt.Sprint(" ", side.State, "@", cited.Source, ":", cited.Start)
			}
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func TestConflictsDependOnTheSourcesAlone(t *testing.T) {
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 11))
		files := repetitiveNotes(random)
		paths := slices.Sorted(maps.Keys(files))
		random.Shuffle(len(paths), func(i, k int) { paths[i], paths[k] = paths[k], paths[i] })
		add := func(w *Workspace, paths []string) {
			for _, path := range paths {
				writeFiles(t, w.Dir(), map[string]string{path: files[path]})
			}
			mustIngest(t, w)
		}
		expect := func(after string, w *Workspace, want []string) {
			if got := conflictsIn(t, w); !slices.Equal(got, want) {
				t.Fatalf("seed %d, after %s: got\n%.300s\nwant\n%.300s", seed, after, onlyIn(got, want), onlyIn(want, got))
			}
		}
		whole, stepwise := newWorkspace(t, Options{}), newWorkspace(t, Options{})
		add(whole, paths)
		third := len(paths) / 3
		add(stepwise, paths[:third])
		ofAThird := conflictsIn(t, stepwise)
		add(stepwise, paths[2*third:])
		add(stepwise, paths[third:2*third])
		expect("three ingests", stepwise, conflictsIn(t, whole))
		samePages(t, stepwise, whole)

		var ids []string
		for _, item := range reviewList(t, whole, false) {
			if item.Kind == "conflict" && random.IntN(3) > 0 {
				ids = append(ids, item.ID)
			}
		}
		if len(ids) < 5 {
			t.Fatalf("seed %d gives only %d conflicts to settle", seed, len(ids))
		}
		must(stepwise.Remove(t.Context(), RemoveOptions{Sources: paths[third:], Force: true}))(t)
		expect("rm", stepwise, ofAThird)

		must(whole.Decide(t.Context(), Decision{Action: "resolve", IDs: ids, Keep: "1"}))(t)
		settled := conflictsIn(t, whole)
		must(whole.Remove(t.Context(), RemoveOptions{Sources: paths[:third], Force: true}))(t)
		add(whole, paths[:third])
		expect("rm and adding again", whole, settled)
		pages := filesUnder(t, whole, "wiki")
		reviewRebuild(t, whole)
		expect("rebuild", whole, settled)
		if !maps.Equal(pages, filesUnder(t, whole, "wiki")) {
			t.Errorf("seed %d: a rebuild changed the pages", seed)
		}
	}
}

func onlyIn(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

func TestACorrectedCopyIsFoundAmongContractsOfOneTemplate(t *testing.T) {
	files := map[string]string{}
	for i := range 40 {
		files[fmt.Sprintf("%d.txt", i)] = templateLease(i, 900+10*i)
	}
	w, docs := reviewWorkspace(t, files)
	reviewExpect(t, w, "")
	mustIngest(t, w, writeFiles(t, docs, map[string]string{"scan.txt": templateLease(7, 975)}))
	if items := reviewList(t, w, false); len(items) != 1 || items[0].Message != "£970 per month against £975 per month" {
		t.Errorf("got %+v", items)
	}
}

func TestTheSameCorrectionToTwoContractsIsListedForEach(t *testing.T) {
	w, _ := reviewWorkspace(t, map[string]string{
		"a.txt": templateLease(0, 900), "b.txt": templateLease(0, 950), "c.txt": templateLease(4, 900), "d.txt": templateLease(4, 950),
	})
	reviewExpect(t, w, "conflict open: disputed disputed; conflict open: disputed disputed")
	reviewResolve(t, w, "2")
	reviewExpect(t, w, "conflict settled: superseded verified; conflict settled: superseded verified")
}

func TestTheNextReviewFinishesAnInterruptedDecision(t *testing.T) {
	for step, interrupted := 1, true; interrupted; step++ {
		w, _ := reviewPair(t)
		decision := Decision{Action: "resolve", IDs: []string{reviewList(t, w, false)[0].ID}, Keep: "2"}
		interrupted = failingFrom(t, step, func() error {
			_, err := w.Decide(t.Context(), decision)
			return err
		}) != ""
		if len(reviewList(t, w, false)) > 0 { // as `review resolve --all` goes about it
			must(w.Decide(t.Context(), decision))(t)
		}
		if open, settled := pagesSaying(t, w, "Open conflict"), pagesSaying(t, w, "Superseded"); len(open) > 0 || len(settled) != 3 {
			t.Errorf("killed at step %d: open on %v, settled on %v", step, open, settled)
		}
	}
}
