package gather

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func runGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "core.excludesFile="}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func commitFiles(t *testing.T, dir string, entries ...string) string {
	t.Helper()
	plant(t, dir, entries...)
	runGit(t, dir, "init", "--quiet")
	runGit(t, dir, "add", "--all")
	runGit(t, dir, "commit", "--quiet", "--message", "change")
	return runGit(t, dir, "rev-parse", "HEAD")
}

func fileURL(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }

func TestCloneAndUpdate(t *testing.T) {
	origin, dir := filepath.Join(t.TempDir(), "my shop; $x.git"), filepath.Join(t.TempDir(), "a", "checkout")
	clone := func(wantCommit, wantFiles string) {
		t.Helper()
		name, commit, err := Clone(t.Context(), fileURL(origin), dir)
		if err != nil || name != "my shop; $x" || commit != wantCommit {
			t.Fatalf("got %q, %q, %v; want commit %s", name, commit, err, wantCommit)
		}
		if got, _ := walked(t, dir, Options{}); got != wantFiles {
			t.Errorf("got %q, want %q", got, wantFiles)
		}
		if depth := runGit(t, dir, "rev-list", "--count", "HEAD"); depth != "1" {
			t.Errorf("%s commits were fetched", depth)
		}
	}
	commitFiles(t, origin, "a.md")
	clone(commitFiles(t, origin, "b.md"), "a.md b.md")
	runGit(t, origin, "rm", "--quiet", "a.md")
	plant(t, dir, "stray.md")
	clone(commitFiles(t, origin, "c.md"), "b.md c.md")
	if config := readTrimmed(filepath.Join(dir, ".git", "config")); strings.Contains(config, "shop") {
		t.Errorf("the address was stored:\n%s", config)
	}
}

func TestCloneFailures(t *testing.T) {
	origin, own, dir := t.TempDir(), t.TempDir(), t.TempDir()
	commitFiles(t, origin, "a.md")
	commitFiles(t, own, "work.md")
	fails := func(url, dir, want string) {
		t.Helper()
		if _, _, err := Clone(t.Context(), url, dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Clone(%s): got %v, want %q", url, err, want)
		}
	}
	fails(fileURL(origin), own, "holds other files")
	fails("--help", dir, "not the address")
	fails(fileURL(origin)+"/gone", dir, "does not appear to be a git repository")
	if _, _, err := Clone(t.Context(), fileURL(origin), dir); err != nil {
		t.Errorf("after a failure: %v", err)
	}
	t.Setenv("PATH", t.TempDir())
	fails(fileURL(origin), dir, "needs git")
}

func TestCommit(t *testing.T) {
	dir, worktree := t.TempDir(), filepath.Join(t.TempDir(), "w")
	runGit(t, dir, "init", "--quiet")
	if got := Commit(dir); got != "" {
		t.Errorf("no commit yet: %q", got)
	}
	want := commitFiles(t, dir, "d/a.md")
	for _, step := range [][]string{{"status"}, {"worktree", "add", "--quiet", worktree}, {"pack-refs", "--all"}, {"checkout", "--quiet", "--detach"}} {
		runGit(t, dir, step...)
		if got := Commit(filepath.Join(dir, "d")); got != want {
			t.Errorf("after %v: %q", step, got)
		}
	}
	if got := Commit(worktree); got != want {
		t.Errorf("worktree: %q", got)
	}
}
