package gather

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/ibid-wiki/ibid/internal/lazy"
)

// rule is one line of an ignore file.
type rule struct {
	name       string // the glob for the last name of a path
	path       string // the glob for the path below the ignore file's folder, or "" if the name decides
	base       int    // depth of that folder
	negate     bool
	folderOnly bool
	reason     string
}

func parseRules(lines []string, origin string, base int) []rule {
	var rules []rule
	for _, line := range lines {
		line = strings.TrimSuffix(line, "\r")
		if bare := strings.TrimRight(line, " "); bare != line {
			escaped := (len(bare) - len(strings.TrimRight(bare, `\`))) % 2 // 1 if the first space is
			line = line[:len(bare)+escaped]
		}
		if line == "" || line[0] == '#' {
			continue
		}
		r := rule{base: base, reason: "ignored by " + origin + " (" + line + ")"}
		line, r.negate = strings.CutPrefix(line, "!")
		line, r.folderOnly = strings.CutSuffix(line, "/")
		slash := strings.LastIndexByte(line, '/')
		if r.name = globOf(line[slash+1:]); slash >= 0 {
			r.path = globOf(strings.TrimPrefix(line, "/"))
		}
		if strings.HasSuffix(r.path, "/**") {
			r.path += "/*" // what is inside the folder, not the folder
		}
		rules = append(rules, r)
	}
	return rules
}

// globPart finds an escaped character, a character class, a run of stars or a brace.
var globPart = lazy.Regexp(`\\.|\[[!^]?\]?(?:\\.|[^\]\\])*\]|\*{3,}|[{}]`)

// globOf respells a pattern of git's for doublestar, which would expand braces,
// take "***" for "*", and let a character class match a slash.
func globOf(pattern string) string {
	return globPart().ReplaceAllStringFunc(pattern, func(part string) string {
		switch {
		case part == "{" || part == "}":
			return `\` + part
		case part[0] == '*':
			return "**"
		case part[0] != '[' || !doublestar.MatchUnvalidated(part, "/"):
			return part
		}
		return withoutSlash(part)
	})
}

// withoutSlash narrows a character class that matches a slash. One that cannot
// simply list it, such as [!]] or [+-9], becomes a list of its ASCII members.
func withoutSlash(class string) string {
	if _, err := path.Match("[^"+class[2:], ""); err == nil && (class[1] == '!' || class[1] == '^') {
		return "[!/" + class[2:]
	}
	members := "\x00" // which no name has; a class cannot be empty
	for c := range rune(utf8.RuneSelf) {
		if c != '/' && doublestar.MatchUnvalidated(class, string(c)) {
			members += `\` + string(c)
		}
	}
	return "[" + members + "]"
}

func (r *rule) matches(place []string, isDir bool) bool {
	return (isDir || !r.folderOnly) && len(place) > r.base && doublestar.MatchUnvalidated(r.name, place[len(place)-1]) &&
		(r.path == "" || doublestar.MatchUnvalidated(r.path, strings.Join(place[r.base:], "/")))
}

// readRules reads an ignore file. Like git, it takes one that is unreadable or
// not a regular file to be empty.
func readRules(path, origin string, base int) []rule {
	return parseRules(strings.Split(strings.TrimPrefix(string(ReadRegular(path)), "\ufeff"), "\n"), origin, base)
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
	case gits && rs.repository.mode(place) != 0:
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

// Exclusion holds patterns that apply as an .ibidignore in Folder would, except
// that no file in the tree can undo them. Folder is absolute, and may lie above,
// at or below the root of a walk. A root in an excluded folder is still walked.
type Exclusion struct {
	Folder   string
	Patterns []string
}

// scope is an Exclusion as one walk sees it.
type scope struct {
	rules []rule
	depth int      // of the root in a place
	above []string // the path from its folder down to the root
	below []string // the path from the root down to its folder
}

// scopeRules returns the exclusions that bear on root, the one that decides first.
func scopeRules(exclusions []Exclusion, root string, depth int) []scope {
	names := func(rel string) []string {
		if rel == "." {
			return nil
		}
		return strings.Split(rel, "/")
	}
	var scopes []scope
	for _, exclusion := range slices.Backward(exclusions) {
		folder := resolve(exclusion.Folder)
		s := scope{rules: parseRules(exclusion.Patterns, "--exclude", 0), depth: depth}
		if rel, inside := below(root, folder); inside {
			s.below = names(rel)
		} else if rel, inside := below(folder, root); inside {
			s.above = names(rel)
			s.rules = slices.DeleteFunc(s.rules, s.empties)
		} else {
			continue
		}
		scopes = append(scopes, s)
	}
	slices.SortStableFunc(scopes, func(a, b scope) int { return cmp.Compare(len(b.below)-len(b.above), len(a.below)-len(a.above)) })
	return scopes
}

// empties reports whether a rule such as "hr/**" excludes whatever the root
// holds. The root was asked for by name, so such a rule gives way.
func (s scope) empties(r rule) bool {
	return !r.negate && r.matches(append(slices.Clip(s.above), "\x00"), false)
}

func (s scope) match(place []string, isDir bool) *rule {
	place = place[s.depth:]
	if len(place) <= len(s.below) || !slices.Equal(place[:len(s.below)], s.below) {
		return nil
	}
	return lastMatch(s.rules, slices.Concat(s.above, place[len(s.below):]), isDir)
}
