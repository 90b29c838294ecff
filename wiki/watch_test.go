package wiki

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// watched is a workspace under Watch, and what Watch has said.
type watched struct {
	*Workspace
	t *testing.T

	mutex   sync.Mutex
	reports []*IngestReport
	notices []string
	marks   int
}

// startWatch returns once Watch has caught up. It stops with the test.
func startWatch(t *testing.T, like *Workspace, options WatchOptions) *watched {
	t.Helper()
	w := &watched{t: t}
	opened := optionsOf(like)
	opened.Notice = func(message string) { w.locked(func() { w.notices = append(w.notices, message) }) }
	w.Workspace = reopen(t, like.Dir(), opened)
	options.Report = func(r *IngestReport) { w.locked(func() { w.reports = append(w.reports, r) }) }
	options.Settle = 20 * time.Millisecond
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- w.Watch(ctx, options) }()
	t.Cleanup(func() {
		stop()
		if err := <-done; err != nil {
			t.Errorf("Watch ended with %v", err)
		}
	})
	w.until("it has caught up", func() bool { return len(w.told()) > 0 })
	return w
}

func (w *watched) locked(do func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	do()
}

func (w *watched) told() (reports []*IngestReport) {
	w.locked(func() { reports = slices.Clone(w.reports) })
	return reports
}

func (w *watched) noticed(text string) (count int) {
	w.locked(func() { count = strings.Count(strings.Join(w.notices, "\n"), text) })
	return count
}

// until waits for something. Its deadline only keeps a broken watch from hanging the tests.
func (w *watched) until(what string, holds func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.locked(func() { w.t.Errorf("never saw that %s; the notices were %q", what, w.notices) })
			w.t.FailNow()
		}
	}
}

func (w *watched) untilSays(source, text string) {
	w.t.Helper()
	w.until(source+" says "+text, func() bool {
		_, got, err := w.Text(source)
		return err == nil && strings.Contains(got, text)
	})
}

// drain returns once all that happened before it has been dealt with.
func (w *watched) drain() {
	w.t.Helper()
	for range 2 { // the second follows whatever the first round wrote
		w.marks++
		seen := len(w.told())
		writeFiles(w.t, w.Dir(), map[string]string{"raw/mark.md": fmt.Sprintf("This is mark %d.", w.marks)})
		w.until("a mark is reported", func() bool {
			return slices.ContainsFunc(w.told()[seen:], func(r *IngestReport) bool { return slices.Contains(r.Sources, "raw/mark.md") })
		})
	}
}

func (w *watched) wantSources(want ...string) {
	w.t.Helper()
	w.drain()
	var got []string
	for _, s := range must(w.Sources(""))(w.t) {
		if s.Path != "raw/mark.md" {
			got = append(got, s.Path)
		}
	}
	if !slices.Equal(got, want) {
		w.t.Fatalf("the sources are %q, want %q", got, want)
	}
}

func watchDo(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

const (
	watchFerry  = "The Orrin ferry carries 40 cars."
	watchBridge = "The Tarn bridge is 90 metres long."
)

func watchDocs(t *testing.T, options WatchOptions) (*watched, string) {
	t.Helper()
	t.Parallel()
	w, docs := newWorkspace(t, Options{}), docsFolder(t, map[string]string{"ferry.md": watchFerry, "old/bridge.md": watchBridge})
	mustIngest(t, w, docs)
	return startWatch(t, w, options), docs
}

func TestWatchCatchesUpAndFollowsSaves(t *testing.T) {
	t.Parallel()
	first, docs := newWorkspace(t, Options{}), docsFolder(t, map[string]string{"ferry.md": watchFerry})
	mustIngest(t, first, docs)
	writeFiles(t, docs, map[string]string{"before.md": watchBridge})
	unplugged := t.TempDir()
	mustIngest(t, first, unplugged)
	watchDo(t, os.Remove(unplugged))
	w := startWatch(t, first, WatchOptions{})
	if got := w.told()[0]; got.Added != 1 || w.noticed("is missing") != 1 {
		t.Fatalf("caught up with %+v, and missed %d folders", got, w.noticed("is missing"))
	}
	ferry := filepath.Join(docs, "ferry.md")
	for i, save := range []func(text string){
		func(text string) { writeFiles(t, docs, map[string]string{"ferry.md": text}) },
		func(text string) { // by way of a temporary file
			writeFiles(t, docs, map[string]string{"ferry.md.tmp": text})
			watchDo(t, os.Rename(ferry+".tmp", ferry))
		},
		func(text string) { // by way of a backup
			watchDo(t, os.Rename(ferry, ferry+"~"))
			writeFiles(t, docs, map[string]string{"ferry.md": text, ".ferry.md.swp": "swap"})
		},
		func(text string) { // with the same size and time
			was := must(os.Stat(ferry))(t)
			writeFiles(t, docs, map[string]string{"ferry.md": text})
			watchDo(t, os.Chtimes(ferry, was.ModTime(), was.ModTime()))
		},
	} {
		text := fmt.Sprintf("The Orrin ferry carries 5%d cars.", i)
		save(text)
		w.untilSays("raw/docs/ferry.md", text)
	}
	writeFiles(t, docs, map[string]string{"a/b/c/deep.md": "The Lune tunnel opened in 1971."})
	w.untilSays("raw/docs/a/b/c/deep.md", "1971")
	writeFiles(t, docs, map[string]string{"a/b/c/deep.md": "The Lune tunnel opened in 1972."})
	w.wantSources("raw/docs/a/b/c/deep.md", "raw/docs/before.md", "raw/docs/ferry.md")

	fresh := newWorkspace(t, Options{})
	writeFiles(t, fresh.Dir(), map[string]string{"raw/mark.md": filesUnder(t, w.Workspace, "raw")["raw/mark.md"]})
	mustIngest(t, fresh, docs, fresh.folder.Path("raw"))
	samePages(t, w.Workspace, fresh)
}

func TestWatchReadsOnlyWhatChanged(t *testing.T) {
	w, docs := watchDocs(t, WatchOptions{})
	w.drain()
	seen := len(w.told())
	writeFiles(t, docs, map[string]string{"new.md": "The Lune tunnel opened in 1971."})
	w.wantSources("raw/docs/ferry.md", "raw/docs/new.md", "raw/docs/old/bridge.md")
	for _, r := range w.told()[seen:] {
		if r.Unchanged > 1 { // a file that is caught mid-save is read twice
			t.Errorf("a round read other files: %+v", r)
		}
	}
}

func TestWatchFollowsMovedFolders(t *testing.T) {
	w, docs := watchDocs(t, WatchOptions{Prune: true})
	writeFiles(t, docs, map[string]string{"old/sub/lock.md": "The Wray lock has 3 gates."})
	w.untilSays("raw/docs/old/sub/lock.md", "3 gates")
	watchDo(t, os.Rename(filepath.Join(docs, "old"), filepath.Join(docs, "new")))
	w.wantSources("raw/docs/ferry.md", "raw/docs/new/bridge.md", "raw/docs/new/sub/lock.md")
	writeFiles(t, docs, map[string]string{"new/sub/lock.md": "The Wray lock has 4 gates."})
	w.untilSays("raw/docs/new/sub/lock.md", "4 gates")
	for _, r := range w.told() {
		if r.Removed > 0 {
			t.Errorf("a rename withdrew a source: %+v", r)
		}
	}

	watchDo(t, os.Rename(docs, docs+"-unplugged"))
	w.until("the folder is missed", func() bool { return w.noticed("is missing") == 1 })
	w.wantSources("raw/docs/ferry.md", "raw/docs/new/bridge.md", "raw/docs/new/sub/lock.md")
	watchDo(t, os.Remove(filepath.Join(docs+"-unplugged", "ferry.md")), os.Rename(docs+"-unplugged", docs))
	w.wantSources("raw/docs/new/bridge.md", "raw/docs/new/sub/lock.md")
	writeFiles(t, docs, map[string]string{"new/sub/lock.md": "The Wray lock has 5 gates."})
	w.untilSays("raw/docs/new/sub/lock.md", "5 gates")
}

func TestWatchPrunesOnlyWhenAsked(t *testing.T) {
	for prune, want := range map[bool][]string{false: {"raw/docs/ferry.md", "raw/docs/old/bridge.md"}, true: nil} {
		t.Run(fmt.Sprint(prune), func(t *testing.T) {
			w, docs := watchDocs(t, WatchOptions{Prune: prune})
			watchDo(t, os.RemoveAll(filepath.Join(docs, "old")))
			writeFiles(t, docs, map[string]string{".ibidignore": "ferry.md\n"})
			w.wantSources(want...)
			if told := w.noticed("--prune") > 0; told == prune {
				t.Errorf("told of --prune: %v", told)
			}
		})
	}
}

func TestWatchLeavesOutWhatIngestDoes(t *testing.T) {
	t.Parallel()
	docs := docsFolder(t, map[string]string{"ferry.md": watchFerry, ".gitignore": "build/\n", "build/a.md": "Old.", ".git/HEAD": "ref", "watch.txt": "Started."})
	dir := filepath.Join(docs, "ibid-wiki")
	must(Init(dir))(t)
	must(reopen(t, dir, Options{}).Ingest(t.Context(), IngestOptions{Paths: []string{docs}, Exclude: []string{"*.draft.md"}}))(t)
	w := startWatch(t, reopen(t, dir, Options{}), WatchOptions{Outputs: []fs.FileInfo{must(os.Stat(filepath.Join(docs, "watch.txt")))(t)}})
	writeFiles(t, docs, map[string]string{
		"build/b.md": watchBridge, ".git/c.md": watchBridge, "d.draft.md": watchBridge, ".env": "KEY=1", "watch.txt": "Logged.",
		"ferry.md": "The Orrin ferry carries 41 cars.",
	})
	w.wantSources("raw/docs/ferry.md", "raw/docs/watch.txt")
	w.untilSays("raw/docs/watch.txt", "Started.")
	seen := len(w.told())
	w.drain()
	for _, r := range w.told()[seen:] {
		if !slices.Equal(r.Sources, []string{"raw/mark.md"}) {
			t.Errorf("its own writes led to %+v", r)
		}
	}
	writeFiles(t, docs, map[string]string{".gitignore": "a.md\n"})
	w.wantSources("raw/docs/build/b.md", "raw/docs/ferry.md", "raw/docs/watch.txt")
}

func TestWatchBesideOtherWriters(t *testing.T) {
	w, docs := watchDocs(t, WatchOptions{Prune: true})
	other := reopen(t, w.Dir(), Options{})
	elsewhere := writeFiles(t, t.TempDir(), map[string]string{"lone.md": "The Wray lock has 3 gates.", "more/a.md": "The Lune tunnel opened in 1971."})
	mustIngest(t, other, filepath.Join(elsewhere, "lone.md"), filepath.Join(elsewhere, "more"))
	must(other.Remove(t.Context(), RemoveOptions{Sources: []string{"raw/docs/ferry.md"}}))(t)
	writeFiles(t, docs, map[string]string{"ferry.md": "The Orrin ferry carries 41 cars."})
	writeFiles(t, elsewhere, map[string]string{"lone.md": "The Wray lock has 4 gates.", "more/b.md": watchFerry + " It is blue.", "stranger.md": "Never asked for."})
	w.untilSays("raw/lone.md", "4 gates")
	w.wantSources("raw/docs/old/bridge.md", "raw/lone.md", "raw/more/a.md", "raw/more/b.md")

	writeFiles(t, elsewhere, map[string]string{"lone.tmp": "The Wray lock has 5 gates."})
	watchDo(t, os.Rename(filepath.Join(elsewhere, "lone.tmp"), filepath.Join(elsewhere, "lone.md")))
	w.untilSays("raw/lone.md", "5 gates")
	watchDo(t, os.Remove(filepath.Join(elsewhere, "lone.md")))
	w.wantSources("raw/docs/old/bridge.md", "raw/more/a.md", "raw/more/b.md")
}

func TestWatchReportsAFailureOnce(t *testing.T) {
	w, docs := watchDocs(t, WatchOptions{})
	failures := func() (count int) {
		w.drain()
		for _, r := range w.told() {
			count += len(slices.DeleteFunc(slices.Clone(r.Failed), func(p FileProblem) bool { return p.Path == "raw/mark.md" }))
		}
		return count
	}
	// A rename, so that the file is never seen half written and failing for another reason.
	save := func(text string) {
		writeFiles(t, docs, map[string]string{"notes.tmp": text})
		watchDo(t, os.Rename(filepath.Join(docs, "notes.tmp"), filepath.Join(docs, "notes.md")))
	}
	for _, step := range []struct {
		text string
		want int
	}{{"", 1}, {"", 1}, {"The Wray lock has 3 gates.", 1}, {"", 2}} {
		save(step.text)
		if got := failures(); got != step.want {
			t.Fatalf("after saving %q, %d failures are reported, want %d", step.text, got, step.want)
		}
	}
}

func TestWatchWeighsACopyAgainstItsOrigin(t *testing.T) {
	w, docs := watchDocs(t, WatchOptions{Prune: true})
	writeFiles(t, w.Dir(), map[string]string{"raw/docs/ferry.md": "The Orrin ferry carries 41 cars."})
	w.untilSays("raw/docs/ferry.md", "41 cars")
	writeFiles(t, docs, map[string]string{"ferry.md": "The Orrin ferry carries 42 cars."})
	w.drain()
	w.untilSays("raw/docs/ferry.md", "41 cars")
	watchDo(t, os.Remove(w.folder.Path("raw/docs/ferry.md")))
	w.untilSays("raw/docs/ferry.md", "42 cars")
}

func TestWatchOutlivesAFailedIngest(t *testing.T) {
	w, docs := watchDocs(t, WatchOptions{})
	w.drain()
	obstacle := w.folder.Path("log.md")
	watchDo(t, os.Remove(obstacle), os.Mkdir(obstacle, 0o755))
	writeFiles(t, docs, map[string]string{"ferry.md": "The Orrin ferry carries 41 cars."})
	w.until("the failure is told", func() bool { return w.noticed("will try again") > 0 })
	watchDo(t, os.Remove(obstacle))
	w.until("the page is written", func() bool {
		page, err := w.Page("raw/docs/ferry.md")
		return err == nil && strings.Contains(page.Markdown, "41 cars")
	})
}

func TestWatchHoldsWhatAModelWrites(t *testing.T) {
	t.Parallel()
	for _, noHold := range []bool{false, true} {
		withModel, _ := compileWorkspace(t, scriptedRewording("The Orrin ferry carries 40 cars", "The Orrin ferry currently carries 40 cars"))
		w := startWatch(t, withModel, WatchOptions{NoHold: noHold})
		writeFiles(t, w.Dir(), map[string]string{"raw/ferry.md": watchFerry})
		w.drain()
		if waiting := must(w.Status())(t).Owed.Approvals; (waiting == 0) != noHold || (len(pagesSaying(t, w.Workspace, "currently")) > 0) != noHold {
			t.Errorf("with NoHold %v, %d wait for approval and these show it: %v", noHold, waiting, pagesSaying(t, w.Workspace, "currently"))
		}
	}
}
