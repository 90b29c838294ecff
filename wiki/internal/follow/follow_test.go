package follow

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(time.Now().String()), 0o644))
	}
}

// following returns a follower that has reported the files of root.
func following(t *testing.T, root string) *Follower {
	f, err := New(5*time.Millisecond, nil)
	check(t, err)
	t.Cleanup(func() { check(t, f.Close()) })
	f.SetTrees([]Tree{{Root: root}})
	_, _, err = f.Changes(t.Context())
	check(t, err)
	return f
}

// changesUpTo gathers changes, as "kind name", until one of them is last.
func changesUpTo(t *testing.T, f *Follower, last string) (got []string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !slices.Contains(got, last); {
		if time.Now().After(deadline) {
			t.Fatalf("got %q, and never %q", got, last)
		}
		check(t, f.Wait(t.Context()))
		changes, _, err := f.Changes(t.Context())
		check(t, err)
		for _, change := range changes {
			got = append(got, []string{"saved", "deleted", "ignored", "unreadable", "away"}[change.Kind]+" "+filepath.Base(change.Path))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(got)))
}

func TestAFileThatCameAndWentIsNoChange(t *testing.T) {
	root := t.TempDir()
	save(t, root, "a.md")
	f := following(t, root)
	check(t, os.Rename(filepath.Join(root, "a.md"), filepath.Join(root, "a.bak")))
	save(t, root, "4913", "a.md")
	check(t, os.Remove(filepath.Join(root, "4913")))
	check(t, os.Remove(filepath.Join(root, "a.bak")))
	save(t, root, "z.md")
	if got, want := changesUpTo(t, f, "saved z.md"), []string{"saved a.md", "saved z.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIgnoredFoldersTakeNoWatches(t *testing.T) {
	root := t.TempDir()
	save(t, root, "a/a.md", "node_modules/x/y/b.md", ".git/objects/c", ".obsidian/d.md")
	check(t, os.WriteFile(filepath.Join(root, ".gitignore"), []byte("node_modules\n"), 0o644))
	if f := following(t, root); len(f.watched) != 2 {
		t.Errorf("watches %v", f.watched)
	}
}

func TestAnEmptyFolderInARootsPlaceDeletesNothing(t *testing.T) {
	root := filepath.Join(t.TempDir(), "disk")
	save(t, root, "a.md")
	f := following(t, root)
	check(t, os.Rename(root, root+"-unmounted"))
	check(t, os.Mkdir(root, 0o755))
	if got := changesUpTo(t, f, "away disk"); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestLinksLeadToTheSameFolder(t *testing.T) {
	top := t.TempDir()
	save(t, top, "real/a.md", "other/b.md")
	if err := os.Symlink(filepath.Join(top, "real"), filepath.Join(top, "link")); err != nil {
		t.Skip(err)
	}
	check(t, os.Symlink(filepath.Join(top, "other", "b.md"), filepath.Join(top, "lone.md")))
	f := following(t, filepath.Join(top, "link"))
	f.AddFile(filepath.Join(top, "lone.md"))
	changesUpTo(t, f, "saved lone.md")
	save(t, top, "real/a.md")
	changesUpTo(t, f, "saved a.md")
	save(t, top, "other/b.md")
	changesUpTo(t, f, "saved lone.md")
}

func TestLostEventsAreAdmitted(t *testing.T) {
	root := t.TempDir()
	f := following(t, root)
	f.note(fsnotify.Event{}, fsnotify.ErrEventOverflow)
	if _, missed, err := f.Changes(t.Context()); !missed || err != nil {
		t.Fatalf("missed is %v, with %v", missed, err)
	}
	save(t, root, "a.md")
	changesUpTo(t, f, "saved a.md")
}

func TestLimitsSayHowToRaiseThem(t *testing.T) {
	for errno, want := range map[syscall.Errno]string{syscall.ENOSPC: "max_user_watches", syscall.EMFILE: "ulimit -n"} {
		if got := explainLimit(fmt.Errorf("add: %w", errno)); !strings.Contains(got.Error(), want) {
			t.Errorf("%v became %q", errno, got)
		}
	}
}
