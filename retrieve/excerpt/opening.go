package excerpt

import (
	"slices"
	"strings"

	"github.com/ibid-wiki/ibid/provenance"
	"github.com/ibid-wiki/ibid/retrieve"
)

// FirstSentence returns the first full sentence of a source, passing over letterheads and the like.
func FirstSentence(c *retrieve.Corpus, s *provenance.Source) provenance.Claim {
	const chunksRead = 8 // badges can fill several
	claims := c.Claims.In(s.First, min(s.Last, s.First+2))
	for id := s.First + 2; id < min(s.Last, s.First+chunksRead) && slices.ContainsFunc(c.Claims.In(id-2, id), isDecoration); id++ {
		claims = append(claims, c.Claims.In(id, id+1)...)
	}
	at := slices.IndexFunc(claims, func(claim provenance.Claim) bool {
		text := visible(claim)
		isSentence := len(text) >= 15 && (strings.HasSuffix(text, ".") || strings.HasSuffix(text, "。")) || len(text) >= 60 && text != strings.ToUpper(text) ||
			strings.Contains(text, " is a ") || strings.Contains(text, " is an ")
		return isSentence && !claim.IsCode() && !IsHeading(claim) && !c.Claims.Chunk(claim.Passage.ID).Minor
	})
	if at < 0 {
		at = slices.IndexFunc(claims, func(claim provenance.Claim) bool { return !isDecoration(claim) })
	}
	return claims[max(at, 0)]
}
