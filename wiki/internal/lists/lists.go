// Package lists has the few operations on slices that package slices lacks. None changes its argument.
package lists

import "slices"

// Map converts each item. The result is never nil, so that JSON shows [].
func Map[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// Filter returns the items that pass a test, or nil if none does.
func Filter[T any](list []T, wanted func(T) bool) (kept []T) {
	for _, item := range list {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Sorted returns the strings of some lists in order, each once. The result is never nil.
func Sorted(lists ...[]string) []string {
	all := slices.Concat(lists...)
	if all == nil {
		return []string{}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Set returns the keys of the items, for looking up.
func Set[T any, K comparable](list []T, key func(T) K) map[K]bool {
	set := map[K]bool{}
	for _, item := range list {
		set[key(item)] = true
	}
	return set
}
