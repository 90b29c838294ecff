package gather

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// rule is one line of an ignore file. A go-git pattern also matches everything
// below a match, so that "!docs/" would bring back docs/a.log against "*.log",
// which git does not. A rule therefore checks the last name and the depth too.
type rule struct {
	name   gitignore.Pattern // the last segment
	path   gitignore.Pattern // nil when the name alone decides
	length int               // segments in a matching path; 0 for any
	base   int               // depth of the folder that holds the ignore file
	negate bool
	reason string
}

func parseRules(lines []string, origin string, base int) []rule {
	var rules []rule
	for _, line := range lines {
		line = strings.TrimSuffix(line, "\r")
		if !strings.HasSuffix(line, `\ `) {
			line = strings.TrimRight(line, " ")
		}
		if line == "" || line[0] == '#' {
			continue
		}
		r := rule{base: base, reason: "ignored by " + origin + " (" + line + ")"}
		line, r.negate = strings.CutPrefix(line, "!")
		line = strings.ReplaceAll(line, "[!", "[^")
		body := strings.TrimSuffix(line, "/")
		folderOnly := line[len(body):]
		if strings.HasSuffix(body, "/**") {
			body += "/*" // what is inside the folder, not the folder
		}
		segments := strings.Split(strings.TrimPrefix(body, "/"), "/")
		last := segments[len(segments)-1]
		if strings.HasPrefix(last, "!") {
			last = "[!]" + last[1:]
		}
		r.name = gitignore.ParsePattern(last+folderOnly, nil)
		if strings.Contains(body, "/") {
			r.path = gitignore.ParsePattern("/"+body, nil)
			if !slices.Contains(segments, "**") {
				r.length = len(segments)
			}
		}
		rules = append(rules, r)
	}
	return rules
}

func (r *rule) matches(place []string, isDir bool) bool {
	place = place[r.base:]
	return (r.length == 0 || r.length == len(place)) &&
		r.name.Match(place[len(place)-1:], isDir) != gitignore.NoMatch &&
		(r.path == nil || r.path.Match(place, isDir) != gitignore.NoMatch)
}

// readRules reads an ignore file. Like git, it takes one that is unreadable or
// not a regular file to be empty.
func readRules(path, origin string, base int) []rule {
	return parseRules(strings.Split(strings.TrimPrefix(readRegular(path), "\ufeff"), "\n"), origin, base)
}

// ignoreRules are the rules in force in one folder, strongest list first.
// Within a list the last match decides.
type ignoreRules struct{ flags, ibid, git []rule }

// reason says which rule ignores place, or "" if none does.
func (rs ignoreRules) reason(place []string, isDir bool) string {
	for _, list := range [][]rule{rs.flags, rs.ibid, rs.git} {
		for i := len(list) - 1; i >= 0; i-- {
			if r := &list[i]; r.matches(place, isDir) {
				if r.negate {
					return ""
				}
				return r.reason
			}
		}
	}
	return ""
}

// enter adds the ignore files of dir, which lies at the given depth.
func (rs ignoreRules) enter(dir string, depth int, has func(string) bool, noGit bool) ignoreRules {
	if has(".ibidignore") {
		rs.ibid = slices.Concat(rs.ibid, readRules(filepath.Join(dir, ".ibidignore"), ".ibidignore", depth))
	}
	if noGit {
		return rs
	}
	if has(".git") { // a repository owes nothing to the one around it
		_, common := gitFolders(dir)
		rs.git = readRules(filepath.Join(common, "info", "exclude"), ".git/info/exclude", depth)
	}
	if has(".gitignore") {
		rs.git = slices.Concat(rs.git, readRules(filepath.Join(dir, ".gitignore"), ".gitignore", depth))
	}
	return rs
}

// inheritedRules returns the rules that root's parents lay down, and root's
// path below the top of its repository. Rules that would hide root itself are
// dropped, since the user asked for it by name.
func inheritedRules(root string, noGit bool) (ignoreRules, []string) {
	var rules ignoreRules
	dir := repositoryTop(root)
	if dir == "" || dir == root {
		return rules, nil
	}
	rel, _ := below(dir, root)
	place := strings.Split(rel, "/")
	for depth, name := range place {
		rules = rules.enter(dir, depth, holds(dir), noGit)
		if rules.reason(place[:depth+1], true) != "" {
			rules = ignoreRules{}
		}
		dir = filepath.Join(dir, name)
	}
	return rules, place
}
