package gather

import (
	"cmp"
	"slices"
	"strings"
)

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
