// Package excerpt chooses the sentences that stand for a subject, a topic or a part of a source:
// what a page quotes, and what answers a question too broad for any one passage.
//
// It reads the records and the index that it is given, calls no model and writes nothing.
package excerpt

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
)

const (
	// ClaimsShown is the most sentences that a page quotes from one part of a source.
	ClaimsShown = 48
	// DescriptionLength is the most characters in a page's one-line description.
	DescriptionLength = 120
)

// ByKey orders pages by their keys.
func ByKey(a, b *directory.Page) int { return strings.Compare(a.Key, b.Key) }

// FirstDistinct returns the first n claims, less repeats. It reuses the slice.
func FirstDistinct(claims []provenance.Claim, n int) []provenance.Claim {
	seen := map[provenance.Ref]bool{}
	claims = slices.DeleteFunc(claims, func(claim provenance.Claim) bool {
		repeated := seen[claim.Ref()]
		seen[claim.Ref()] = true
		return repeated
	})
	return claims[:min(len(claims), n)]
}

// FolderOf returns the folder of a source, which for code is its package.
func FolderOf(s *provenance.Source) string { return path.Dir(s.Path) }

// IsShort reports whether a source is quoted whole.
func IsShort(s *provenance.Source) bool { return s.Claims <= ClaimsShown && s.Size <= 8<<10 }

// IsLong reports whether a sentence of a source needs its neighbours to be understood.
func IsLong(s *provenance.Source) bool { return s.Size > 48<<10 }

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// FirstOf returns the first n of some pages.
func FirstOf(pages iter.Seq[*directory.Page], n int) (first []*directory.Page) {
	for p := range pages {
		if len(first) == n {
			break
		}
		first = append(first, p)
	}
	return first
}
