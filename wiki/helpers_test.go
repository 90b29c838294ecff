package wiki

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ibid-wiki/ibid/wiki/internal/files"
	"github.com/ibid-wiki/ibid/wiki/internal/lists"
)

const vendors = "../examples/vendors"

// newWorkspace makes an empty workspace. Unless options say otherwise it has
// no embedder and no judge, and it never sees the real environment.
func newWorkspace(t testing.TB, options Options) *Workspace {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "workspace")
	if _, err := Init(dir); err != nil {
		t.Fatal(err)
	}
	return reopen(t, dir, options)
}

func reopen(t testing.TB, dir string, options Options) *Workspace {
	t.Helper()
	if options.Embedder == "" {
		options.Embedder = files.Off
	}
	if options.Reranker == "" {
		options.Reranker = files.Off
	}
	if options.Judge == "" {
		options.Judge = files.Off
	}
	if options.ConfigDir == "" {
		options.ConfigDir = t.TempDir()
	}
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	return openTracked(t, dir, options)
}

// openTracked opens a workspace until the test ends, and remembers its options.
func openTracked(t testing.TB, dir string, options Options) *Workspace {
	w := must(Open(dir, options))(t)
	openedWith.Store(w, options)
	t.Cleanup(func() {
		openedWith.Delete(w)
		_ = w.Close()
	})
	return w
}

var openedWith sync.Map // *Workspace: Options

// optionsOf returns the options that openTracked gave a workspace.
func optionsOf(w *Workspace) Options {
	options, _ := openedWith.Load(w)
	return options.(Options)
}

// must is used as must(f())(t).
func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// writeFiles writes files, by slash path, under dir and returns dir.
func writeFiles(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// docsFolder writes files into a new folder called docs.
func docsFolder(t testing.TB, files map[string]string) string {
	t.Helper()
	return writeFiles(t, filepath.Join(t.TempDir(), "docs"), files)
}

// mustIngest ingests paths and fails the test if any file fails.
func mustIngest(t testing.TB, w *Workspace, paths ...string) *IngestReport {
	t.Helper()
	report := must(w.Ingest(t.Context(), IngestOptions{Paths: paths}))(t)
	if len(report.Failed) > 0 {
		t.Fatalf("failed: %v", report.Failed)
	}
	return report
}

// filesUnder returns the content of each file in a folder of the workspace, by path within the workspace.
func filesUnder(t testing.TB, w *Workspace, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(w.Dir()), folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = string(must(os.ReadFile(w.folder.Path(path)))(t))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// samePages fails the test unless two workspaces hold the same files under wiki/.
func samePages(t testing.TB, got, want *Workspace) {
	t.Helper()
	ours, theirs := filesUnder(t, got, "wiki"), filesUnder(t, want, "wiki")
	for path := range ours {
		if _, ok := theirs[path]; !ok {
			t.Fatalf("%s should not exist", path)
		}
	}
	for path, content := range theirs {
		if ours[path] != content {
			t.Fatalf("%s is\n%s\nwant\n%s", path, ours[path], content)
		}
	}
}

// pagesSaying returns the paths of the pages that contain text.
func pagesSaying(t testing.TB, w *Workspace, text string) (paths []string) {
	t.Helper()
	for path, content := range filesUnder(t, w, "wiki") {
		if strings.Contains(content, text) {
			paths = append(paths, path)
		}
	}
	return lists.Sorted(paths)
}
