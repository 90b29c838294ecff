package gather

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ownFiles are the names that ibid keeps at the top of a workspace.
var ownFiles = []string{"raw", "wiki", ".ibid", "ibid.toml", "log.md", "SCHEMA.md", "AGENTS.md"}

// isOwnFile ignores case because the disk may.
func isOwnFile(name string) bool {
	return slices.ContainsFunc(ownFiles, func(own string) bool { return strings.EqualFold(own, name) })
}

func (w *walker) isWorkspace(dir string, has func(name string) bool) bool {
	if has("ibid.toml") && has(".ibid") {
		return true
	}
	if w.workspace == nil {
		return false
	}
	info, err := os.Stat(dir)
	return err == nil && os.SameFile(info, w.workspace)
}

// refuseOwnFiles fails when the root is something that ibid wrote, in any
// workspace: pages are never evidence. Only raw/ holds sources.
func (w *walker) refuseOwnFiles(given string) error {
	for path := w.root; filepath.Dir(path) != path; path = filepath.Dir(path) {
		dir, name := filepath.Dir(path), filepath.Base(path)
		if !isOwnFile(name) || !w.isWorkspace(dir, holds(dir)) {
			continue
		}
		if strings.EqualFold(name, "raw") {
			return nil
		}
		return fmt.Errorf("%s belongs to the ibid workspace %s, whose pages and records are never evidence; ingest the sources in %s instead",
			given, dir, filepath.Join(dir, "raw"))
	}
	return nil
}
