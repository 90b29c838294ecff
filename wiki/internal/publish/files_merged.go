package publish

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"github.com/ibid-wiki/ibid/wiki/internal/pagefile"
)

// MergedFrom returns, by path, the two files that git failed to merge into each
// conflicted page, as far as nobody had edited them. A merge breaks a page's
// checksum, but git's index has each side whole until the merge is committed.
func (s Site) MergedFrom(ctx context.Context) (map[string]string, error) {
	var paths []string
	var request strings.Builder
	err := s.Each(ctx, func(path, content string) {
		if _, _, conflicted := pagefile.Sides(content); conflicted && !strings.Contains(path, "\n") {
			paths = append(paths, path, path)
			fmt.Fprintf(&request, ":2:./%s\n:3:./%[1]s\n", path)
		}
	})
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "cat-file", "--batch=%(objectsize)")
	git.Dir, git.Stdin = s.Root.Path("."), strings.NewReader(request.String())
	printed, _ := git.Output() // without git's help, more is kept as an edit
	sides, replies := map[string]string{}, bufio.NewReader(bytes.NewReader(printed))
	for _, path := range paths {
		header, _ := replies.ReadString('\n')
		size, missing := strconv.Atoi(strings.TrimSpace(header))
		if missing != nil {
			continue
		}
		side, _ := io.ReadAll(io.LimitReader(replies, int64(size)+1))
		if f := pagefile.Parse(string(side)); f.Key != "" && !f.Edited || f.Key == "" && !pagefile.Broken(string(side), "") {
			sides[path] += string(side)
		}
	}
	return sides, ctx.Err()
}

// ibids returns all that ibid wrote, or is about to write, at a path.
func (s Site) ibids(path, next string) string { return next + "\n" + s.Merged[path] }
