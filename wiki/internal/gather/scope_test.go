package gather

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestScopedExclusions(t *testing.T) {
	dir := plant(t, t.TempDir(), ".git/HEAD", "a.md", "hr/b.md", "d/.ibidignore=!hr/\n!*.log", "d/a.md", "d/a.log", "d/hr/c.md", "d/hr/c.log", "d/hr/old/e.md")
	tests := []struct{ root, exclusions, want string }{ // each exclusion is folder:pattern
		{".", "d:hr/", "a.md d/a.log d/a.md hr/b.md"},
		{".", "d:/a.md .:*.log .:/hr", "a.md d/hr/c.md d/hr/old/e.md"},
		{"d", "d:hr/ d:*.log", "a.md"},
		{"d", ".:/d/hr/old .:/a.md hr:*", "a.log a.md hr/c.log hr/c.md"},
		{"d", "d/hr:!c.log .:*.log", "a.md hr/c.log hr/c.md hr/old/e.md"},
		{"d/hr", "d:hr/ .:*.log", "c.md old/e.md"},
		{"d/hr/old", "d:hr/**", "e.md"},
	}
	for _, tt := range tests {
		var opt Options
		for exclusion := range strings.FieldsSeq(tt.exclusions) {
			folder, pattern, _ := strings.Cut(exclusion, ":")
			opt.Scoped = append(opt.Scoped, Exclusion{filepath.Join(dir, folder), []string{pattern}})
		}
		if got, _ := walked(t, filepath.Join(dir, tt.root), opt); got != tt.want {
			t.Errorf("%s with %s: got %q, want %q", tt.root, tt.exclusions, got, tt.want)
		}
	}
}
