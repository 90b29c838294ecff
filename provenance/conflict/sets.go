package conflict

import (
	"cmp"
	"slices"
)

// set sorts a list in place and drops its repeats. The other functions here take such sets.
func set[T cmp.Ordered](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}

// without returns the members of a that are not in b.
func without[T cmp.Ordered](a, b []T) (rest []T) {
	for _, member := range a {
		if _, found := slices.BinarySearch(b, member); !found {
			rest = append(rest, member)
		}
	}
	return rest
}

func shareAny[T cmp.Ordered](a, b []T) bool { return len(without(a, b)) < len(a) }

// eachHasOwn reports whether neither set holds the other.
func eachHasOwn[T cmp.Ordered](a, b []T) bool {
	return len(without(a, b)) > 0 && len(without(b, a)) > 0
}

// overlap is the Jaccard index of two sets.
func overlap(a, b []string) float64 {
	only := len(without(a, b))
	return float64(len(a)-only) / float64(len(b)+only)
}
