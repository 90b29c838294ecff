package gather

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestTrackedFilesOutrankGitIgnore(t *testing.T) {
	dir := t.TempDir()
	commitFiles(t, dir, "d/a.log", "d/b.log", "d/c.log", "d/out/deep/kept.md", "d/.ibidignore=b.log")
	plant(t, dir, ".gitignore=*.log\nout/\n!new.md", "d/new.log", "d/out/new.md", "d/out/deep/new.md", "d/out/other/e.md")
	for _, step := range [][]string{{"status"}, {"update-index", "--index-version", "4"}, {"update-index", "--split-index"}} {
		runGit(t, dir, step...)
		got, reasons := walked(t, filepath.Join(dir, "d"), Options{Exclude: []string{"c.log"}})
		if got != "a.log out/deep/kept.md" || !strings.Contains(reasons["out/other"], ".gitignore (out/)") {
			t.Errorf("after %v: got %q, skipping %q", step, got, reasons)
		}
	}
}

func TestIndexIsReadAsGitListsIt(t *testing.T) {
	dir := t.TempDir()
	commit := commitFiles(t, dir, "a.md", "d/ab.md", "d/abc.md", "测试.md")
	plant(t, dir, "later.md")
	runGit(t, dir, "update-index", "--add", "--cacheinfo", "160000,"+commit+","+strings.Repeat("long/", 900)+"dep")
	for _, step := range [][]string{{"status"}, {"add", "--intent-to-add", "later.md"}, {"update-index", "--index-version", "4"}} {
		runGit(t, dir, step...)
		list := func(data []byte) (listed string) {
			for name, mode := range indexEntries(data) {
				listed += fmt.Sprintf("%o %s\x00", mode, name)
			}
			return listed
		}
		data := ReadRegular(filepath.Join(dir, ".git", "index"))
		want := regexp.MustCompile(`[0-9a-f]{40} 0\t`).ReplaceAllString(runGit(t, dir, "ls-files", "--stage", "-z"), "")
		if got := list(data); got != want {
			t.Errorf("after %v: got %q, want %q", step, got, want)
		}
		for at := range data {
			if got := list(data[:at]); !strings.HasPrefix(want, got) {
				t.Fatalf("after %v, cut at %d: got %q", step, at, got)
			}
			list(slices.Concat(data[:at], bytes.Repeat([]byte{0xff}, 12), data[at:])) // must not panic
		}
	}
}

func TestPointersAndSubmodulesAreNamed(t *testing.T) {
	origin, clone := t.TempDir(), filepath.Join(t.TempDir(), "clone")
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 12345\n"
	commit := commitFiles(t, origin, "report.pdf="+pointer, "lfs.md=A pointer reads:\n"+pointer)
	runGit(t, origin, "update-index", "--add", "--cacheinfo", "160000,"+commit+",lib/dep")
	runGit(t, origin, "commit", "--quiet", "--message", "add a submodule")
	if _, _, err := Clone(t.Context(), fileURL(origin), clone); err != nil {
		t.Fatal(err)
	}
	for checkout, cure := range map[bool]string{false: "git submodule update", true: "its own address"} {
		got, reasons := walked(t, clone, Options{Checkout: checkout})
		if got != "lfs.md" || !strings.Contains(reasons["report.pdf"], "git lfs pull") || !strings.Contains(reasons["lib/dep"], cure) {
			t.Errorf("got %q, skipping %q", got, reasons)
		}
	}
	if got, reasons := walked(t, filepath.Join(origin, "report.pdf"), Options{}); got != "" || !strings.Contains(reasons["."], "git lfs pull") {
		t.Errorf("by itself: got %q, skipping %q", got, reasons)
	}

	archive := plant(t, t.TempDir(), "p/.gitmodules=[submodule \"dep\"]\r\n\tpath = dep\r\n")
	for _, empty := range []string{"p/dep", "p/other"} {
		if err := os.Mkdir(filepath.Join(archive, empty), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	if _, reasons := walked(t, archive, Options{}); len(reasons) != 1 || !strings.Contains(reasons["p/dep"], "submodule") {
		t.Errorf("in an archive: skipping %q", reasons)
	}
}

func TestGitErrorsKeepTheirLines(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the fake git is a shell script")
	}
	bin := t.TempDir()
	script := `#!/bin/sh
case "$*" in *fetch*)
	echo 'warning: redirecting to https://me:opensesame@git.invalid/b.git/'
	echo 'remote: ======'
	echo 'remote: opensesame has expired.'
	echo 'fatal: Authentication failed'
	exit 128
esac`
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin)
	_, _, err := Clone(t.Context(), "https://me:opensesame@git.invalid/a.git", t.TempDir())
	want := `"warning: redirecting to https://git.invalid/b.git/ remote: REDACTED has expired. Authentication failed"`
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
