package gather

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// rule is one line of an ignore file. go-git matches its segments one by one.
// Given the whole line it would also match everything below a match, so that
// "!docs/" brought back docs/a.log against "*.log", which git does not.
type rule struct {
	segments   []gitignore.Pattern // nil stands for "**"; the last is not nil
	base       int                 // depth of the folder that holds the ignore file
	negate     bool
	folderOnly bool
	reason     string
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
		line, r.folderOnly = strings.CutSuffix(line, "/")
		if !strings.Contains(line, "/") {
			line = "**/" + line
		}
		if strings.HasSuffix(line, "/**") {
			line += "/*" // what is inside the folder, not the folder
		}
		for segment := range strings.SplitSeq(strings.TrimPrefix(line, "/"), "/") {
			var pattern gitignore.Pattern
			if segment != "**" { // the "!" keeps one in the name from being read as a negation
				pattern = gitignore.ParsePattern("!"+strings.ReplaceAll(segment, "[!", "[^"), nil)
			}
			r.segments = append(r.segments, pattern)
		}
		rules = append(rules, r)
	}
	return rules
}

func (r *rule) matches(place []string, isDir bool) bool {
	if r.folderOnly && !isDir {
		return false
	}
	// Matching runs from the name upward, since the name rules most rules out.
	s, p := len(r.segments)-1, len(place)-1
	star, resume := -1, 0
	for p >= r.base {
		switch {
		case s == 0 && r.segments[s] == nil:
			return true
		case s >= 0 && r.segments[s] == nil:
			star, resume = s, p
			s--
		case s >= 0 && r.segments[s].Match(place[p:p+1], isDir) != gitignore.NoMatch:
			s, p = s-1, p-1
		case star >= 0:
			resume--
			s, p = star-1, resume
		default:
			return false
		}
	}
	return !slices.ContainsFunc(r.segments[:s+1], func(segment gitignore.Pattern) bool { return segment != nil })
}

// readRules reads an ignore file. Like git, it takes one that is unreadable or
// not a regular file to be empty.
func readRules(path, origin string, base int) []rule {
	return parseRules(strings.Split(strings.TrimPrefix(readRegular(path), "\ufeff"), "\n"), origin, base)
}

// ignoreRules are the rules in force in one folder, strongest list first.
// Within a list the last match decides.
type ignoreRules struct {
	flags     []rule
	scoped    []scope
	ibid, git []rule
	// above is git's rule for a folder that was entered only for the tracked files in it.
	above      *rule
	repository *repository // nil outside one
	submodules []string
}

// match returns the rule that decides about place, or nil, and whether it is git's.
func (rs ignoreRules) match(place []string, isDir bool) (r *rule, gits bool) {
	if r := lastMatch(rs.flags, place, isDir); r != nil {
		return r, false
	}
	for _, scope := range rs.scoped {
		if r := scope.match(place, isDir); r != nil {
			return r, false
		}
	}
	if r := lastMatch(rs.ibid, place, isDir); r != nil {
		return r, false
	}
	if rs.above != nil {
		return rs.above, true
	}
	return lastMatch(rs.git, place, isDir), true
}

func lastMatch(rules []rule, place []string, isDir bool) *rule {
	for i := len(rules) - 1; i >= 0; i-- {
		if rules[i].matches(place, isDir) {
			return &rules[i]
		}
	}
	return nil
}

// judge says which rule ignores place, or "" if none does, and returns the rules
// for what lies below it. As in git, git's rules do not hide what is tracked.
func (rs ignoreRules) judge(place []string, isDir bool) (reason string, below ignoreRules) {
	r, gits := rs.match(place, isDir)
	switch {
	case r == nil || r.negate:
		rs.above = nil
	case gits && rs.repository.mode(place) != filemode.Empty:
		rs.above = r
	default:
		reason = r.reason
	}
	return reason, rs
}

// enter adds the ignore files of dir, which lies at place.
func (rs ignoreRules) enter(dir string, place []string, has func(string) bool, noGit bool) ignoreRules {
	depth := len(place)
	if has(".ibidignore") {
		rs.ibid = slices.Concat(rs.ibid, readRules(filepath.Join(dir, ".ibidignore"), ".ibidignore", depth))
	}
	if noGit {
		return rs
	}
	if has(".git") { // a repository owes nothing to the one around it
		_, common := gitFolders(dir)
		rs.above, rs.repository = nil, &repository{top: dir, depth: depth}
		rs.git = readRules(filepath.Join(common, "info", "exclude"), ".git/info/exclude", depth)
	}
	if has(".gitmodules") {
		rs.submodules = slices.Concat(rs.submodules, readSubmodules(dir, place))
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
		rules = rules.enter(dir, place[:depth], holds(dir), noGit)
		if r, _ := rules.match(place[:depth+1], true); r != nil && !r.negate {
			rules.ibid, rules.git = nil, nil
		}
		dir = filepath.Join(dir, name)
	}
	return rules, place
}
