package journal_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/ibid-wiki/ibid/internal/disk"
	"github.com/ibid-wiki/ibid/internal/disk/disktest"
	"github.com/ibid-wiki/ibid/internal/ledger"
	"github.com/ibid-wiki/ibid/provenance/journal"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func commit(t *testing.T, j journal.Journal, stage func(*disk.Batch)) {
	t.Helper()
	b := j.Root.Batch()
	stage(&b)
	must(t, b.Commit())
}

// noted returns a journal with some notes on the page "a", and its workspace's folder.
func noted(t *testing.T, notes ...string) (j journal.Journal, dir string) {
	dir = t.TempDir()
	j = journal.Journal{Root: disktest.Root(t, dir)}
	commit(t, j, func(b *disk.Batch) {
		for _, text := range notes {
			journal.Notes.Add(b, "a", &journal.Note{Page: "a", Own: journal.Own{Notes: text}})
		}
	})
	return j, dir
}

func readable(j journal.Journal) (notes []string) {
	for record, err := range journal.Notes.All(j) {
		if err == nil {
			notes = append(notes, record.Event.Notes)
		}
	}
	return notes
}

func TestAnEmptyJournalHasNothingAndNoError(t *testing.T) {
	j, _ := noted(t)
	notes, err1 := journal.Notes.About(j, "a")
	files, err2 := j.DecisionFiles()
	mark, err3 := journal.AnswersMark(j)
	history, err4 := j.History()
	must(t, errors.Join(append(j.Damage(), err1, err2, err3, err4)...))
	if len(notes)+len(files)+mark+len(history) > 0 || journal.Notes.Used(j) || journal.Notes.ChangedSince(j, time.Time{}) {
		t.Error("something was found")
	}
}

func TestEventsKeepTheirOrderUntilForgotten(t *testing.T) {
	want := []string{"one", "two", "<three>", "four", "five", "six"}
	j, _ := noted(t, want...)
	must(t, journal.Notes.Forget(j, "b"))
	if got := readable(j); !slices.Equal(got, want) || !journal.Notes.Used(j) || !journal.Notes.ChangedSince(j, time.Time{}) {
		t.Errorf("got %q, want %q", got, want)
	}
	commit(t, j, func(b *disk.Batch) {
		must(t, journal.Notes.Revise(j, b, func(n *journal.Note) bool {
			secret := n.Notes == "two"
			n.Notes = "masked"
			return secret
		}))
	})
	if want[1] = "masked"; !slices.Equal(readable(j), want) {
		t.Errorf("revised to %q, want %q", readable(j), want)
	}
	must(t, journal.Notes.Forget(j, "a"))
	if got := readable(j); len(got) > 0 {
		t.Errorf("%q are not forgotten", got)
	}
}

func TestAnEventCutAtAnyByteIsReportedAndLosesOnlyItself(t *testing.T) {
	j, dir := noted(t, "one", "two", "three")
	records, err := journal.Notes.About(j, "a")
	must(t, err)
	file := filepath.Join(dir, records[1].File)
	data, err := os.ReadFile(file)
	must(t, err)
	for size := range len(data) - 1 { // the last byte is a newline
		must(t, os.WriteFile(file, data[:size], 0o600))
		_, err := journal.Notes.About(j, "a")
		damage, ok := errors.AsType[*journal.DamageError](err)
		if !ok || damage.File != records[1].File || len(j.Damage()) != 1 || !slices.Equal(readable(j), []string{"one", "three"}) {
			t.Fatalf("cut at %d: read %q, with %v", size, readable(j), err)
		}
	}
	for content, newer := range map[string]bool{`{}`: false, `{"format":3,"page":7}`: true} {
		must(t, os.WriteFile(file, []byte(content), 0o600))
		if _, err := journal.Notes.About(j, "a"); err == nil || errors.Is(err, ledger.ErrNewer) != newer {
			t.Errorf("%s: got %v", content, err)
		}
	}
}

func TestTheAnswersMarkChangesWithEachFile(t *testing.T) {
	j, _ := noted(t)
	marks := []int{0}
	for _, key := range []string{"a", "b", "a"} {
		commit(t, j, func(b *disk.Batch) { journal.Answers.Add(b, key, &journal.Answer{}) })
		mark, err := journal.AnswersMark(j)
		if err != nil || slices.Contains(marks, mark) {
			t.Fatalf("got %d after %v, with %v", mark, marks, err)
		}
		marks = append(marks, mark)
	}
	if files := journal.AnswerFiles(j, "a"); len(files) != 2 {
		t.Errorf("got %q", files)
	}
}

func TestLineageFollowsASourceAndNotItsName(t *testing.T) {
	j, _ := noted(t)
	commit(t, j, func(b *disk.Batch) {
		for _, v := range []journal.Version{
			{Copy: journal.Copy{Path: "a", Hash: "added"}},
			{Copy: journal.Copy{Path: "b", Hash: "arrived", RenamedFrom: "a"}},
			{Copy: journal.Copy{Path: "a", Hash: "left"}, MovedTo: "b"},
			{Copy: journal.Copy{Path: "a", Hash: "stranger"}},
			{Copy: journal.Copy{Path: "b", Hash: "edited"}},
		} {
			journal.Versions.Add(b, v.Path, &v)
		}
	})
	history, err := j.History()
	must(t, err)
	for path, want := range map[string][]string{"a": {"stranger"}, "b": {"added", "left", "arrived", "edited"}, "c": nil} {
		got := history.Lineage(path)
		if !slices.EqualFunc(got, want, func(r journal.Record[journal.Version], hash string) bool { return r.Event.Hash == hash }) {
			t.Errorf("%s: got %+v, want %q", path, got, want)
		}
	}
}
