package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	neturl "net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/ibid-wiki/ibid/chunk/secret"
	"github.com/ibid-wiki/ibid/internal/lazy"
	"github.com/ibid-wiki/ibid/internal/text/lex"
)

// Clone makes dir a shallow checkout of the repository's default branch, or
// brings it up to date, and returns the repository's name and commit. It runs
// the user's git, so their credentials and proxies apply. The address is not
// stored in dir, since it may hold a token. A dir that holds anything but an
// earlier Clone is refused.
func Clone(ctx context.Context, url, dir string) (name, commit string, err error) {
	shown := Redact(url)
	if !IsGitURL(url) && !schemeURL().MatchString(url) {
		return "", "", fmt.Errorf("%s is not the address of a git repository", shown)
	}
	if _, err := exec.LookPath("git"); err != nil {
		return "", "", fmt.Errorf("cloning %s needs git, which is not on the PATH; install it, or download the repository and ingest its folder", shown)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", "", err
	}
	mark := filepath.Join(dir, ".git", "ibid-clone")
	if _, err := os.Stat(mark); err != nil {
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			return "", "", fmt.Errorf("cannot clone %s into %s, which holds other files; move them away", shown, dir)
		}
		if err := os.MkdirAll(mark, 0o777); err != nil {
			return "", "", fmt.Errorf("clone %s: %w", shown, err)
		}
	}
	for _, args := range [][]string{
		{"init", "--quiet"},
		{"fetch", "--quiet", "--depth=1", "--no-tags", "--no-write-fetch-head", "--", remote(url), "+HEAD:refs/ibid/latest"},
		{"checkout", "--quiet", "--force", "--detach", "refs/ibid/latest"},
		{"clean", "--quiet", "-ffdx"},
	} {
		if err := git(ctx, dir, remote(url), args); err != nil {
			return "", "", fmt.Errorf("clone %s: %w", shown, err)
		}
	}
	return repositoryName(url), Commit(dir), nil
}

// BareAddress returns the address from which to clone a folder, if that is a bare repository.
func BareAddress(dir string) (address string, bare bool) {
	abs, err := filepath.Abs(dir)
	if err != nil || !isBare(dir, holds(dir)) {
		return "", false
	}
	// git decodes percent signs, and needs nothing else escaped.
	return "file:///" + strings.ReplaceAll(strings.TrimPrefix(filepath.ToSlash(abs), "/"), "%", "%25"), true
}

// isBare knows a repository's own folder as git does.
func isBare(dir string, has func(name string) bool) bool {
	if !has("HEAD") || !has("objects") || !has("refs") {
		return false
	}
	head := readTrimmed(filepath.Join(dir, "HEAD"))
	return strings.HasPrefix(head, "ref: refs/") || commitID().MatchString(head)
}

// remote spells an address as git wants it.
func remote(url string) string {
	if forgeURL().MatchString(url) && !schemeURL().MatchString(url) {
		return "https://" + url
	}
	return strings.TrimPrefix(url, "git+")
}

func repositoryName(url string) string {
	url, _, _ = strings.Cut(Redact(url), "?")
	url = strings.TrimRight(strings.TrimSuffix(strings.TrimRight(url, "/"), ".git"), "/")
	return safeName(url[strings.LastIndexAny(url, `/\:`)+1:], "repository")
}

// hookVariables are set by git for its hooks, from which ibid may be run. They
// would point our commands at the user's own repository.
var hookVariables = lex.Set(`GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_PREFIX`)

// git runs one step of cloning an address.
func git(ctx context.Context, dir, address string, args []string) error {
	// Files keep the repository's bytes, and a stalled server ends the fetch.
	settings := []string{
		"--git-dir", filepath.Join(dir, ".git"), "--work-tree", dir,
		"-c", "core.autocrlf=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.longpaths=true",
		"-c", "http.lowSpeedLimit=1", "-c", "http.lowSpeedTime=60",
	}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir = dir
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return hookVariables[name]
	}), "GIT_TERMINAL_PROMPT=0", "GIT_LFS_SKIP_SMUDGE=1")
	// An interrupt lets git remove its lock files; a kill follows if it lingers.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 2 * time.Second
	out, err := cmd.CombinedOutput()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("git %s says %q; check that git can clone this address without asking for a password",
		args[0], cmp.Or(gitSays(string(out), address), err.Error()))
}

// gitSays puts git's output on one line, without credentials. The cause may be
// on any of its lines: ssh's warnings come first, and git's summary last.
func gitSays(out, address string) string {
	const mostLines = 30
	out = Redact(out)
	if u, err := neturl.Parse(address); err == nil && u.User != nil && strings.HasPrefix(u.Scheme, "http") {
		credential, set := u.User.Password() // which a server may repeat
		if !set {
			credential = u.User.Username()
		}
		if len(credential) >= 4 {
			out = strings.ReplaceAll(out, credential, redacted)
		}
	}
	var lines []string
	for line := range strings.FieldsFuncSeq(secret.Mask(out, secret.Find("git.log", out)), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(strings.TrimPrefix(line, "fatal: "))
		if strings.ContainsFunc(strings.TrimPrefix(line, "remote:"), unicode.IsLetter) { // not a banner's border
			lines = append(lines, line)
		}
	}
	if len(lines) > mostLines {
		lines = slices.Replace(lines, mostLines/2, len(lines)-mostLines/2, "...")
	}
	return strings.Join(lines, " ")
}

var commitID = lazy.Regexp(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// Commit returns HEAD of the checkout that holds dir, or "". It reads git's
// files itself, so that it works without git and runs nothing that a
// repository's settings name.
func Commit(dir string) string {
	top := repositoryTop(resolve(dir))
	if top == "" {
		return ""
	}
	own, common := gitFolders(top)
	head := readTrimmed(filepath.Join(own, "HEAD"))
	if ref, ok := strings.CutPrefix(head, "ref: "); ok {
		if head = readTrimmed(filepath.Join(common, ref)); head == "" {
			for line := range strings.Lines(readTrimmed(filepath.Join(common, "packed-refs"))) {
				if id, ok := strings.CutSuffix(strings.TrimSpace(line), " "+ref); ok {
					head = id
				}
			}
		}
	}
	if !commitID().MatchString(head) {
		return ""
	}
	return head
}

// repositoryTop returns the nearest folder at or above dir that holds .git, or "".
func repositoryTop(dir string) string {
	for !holds(dir)(".git") {
		if filepath.Dir(dir) == dir {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// gitFolders returns where a checkout keeps its own HEAD, and where it keeps
// what it shares with other worktrees.
func gitFolders(top string) (own, common string) {
	from := func(dir, path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	own = filepath.Join(top, ".git")
	if target, ok := strings.CutPrefix(readTrimmed(own), "gitdir: "); ok {
		own = from(top, target)
	}
	return own, from(own, readTrimmed(filepath.Join(own, "commondir")))
}

func readTrimmed(path string) string { return strings.TrimSpace(string(ReadRegular(path))) }

// ReadRegular returns a regular file's content, or nil. Opening a pipe would hang.
func ReadRegular(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}
