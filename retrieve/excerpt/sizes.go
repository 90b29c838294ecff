package excerpt

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/chunk"
	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/provenance/directory"
)

func ByKey(a, b *directory.Page) int { return strings.Compare(a.Key, b.Key) }

func firstDistinct(claims []provenance.Claim, n int) []provenance.Claim {
	seen := map[provenance.Ref]bool{}
	claims = slices.DeleteFunc(claims, func(claim provenance.Claim) bool {
		repeated := seen[claim.Ref()]
		seen[claim.Ref()] = true
		return repeated
	})
	return claims[:min(len(claims), n)]
}

func FolderOf(s *provenance.Source) string { return path.Dir(s.Path) }

func IsCode(claim provenance.Claim) bool {
	return claim.Kind == chunk.Verbatim || claim.Kind == chunk.Signature
}

// IsShort reports whether a source is quoted whole.
func IsShort(s *provenance.Source) bool { return s.Claims <= ClaimsShown && s.Size <= 8<<10 }

// IsLong reports whether a sentence of a source needs its neighbours to be understood.
func IsLong(s *provenance.Source) bool { return s.Size > 48<<10 }

const (
	ClaimsShown       = 48
	DescriptionLength = 120
)

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func FirstOf(pages iter.Seq[*directory.Page], n int) (first []*directory.Page) {
	for p := range pages {
		if len(first) == n {
			break
		}
		first = append(first, p)
	}
	return first
}
